package application

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"
)

const hookAnnotation = "helm.sh/hook"

func isHook(o *kyaml.RNode) bool { return len(o.GetAnnotations(hookAnnotation)) > 0 }

// fluxEdits is what both a post-renderer and a Kustomization hand to kustomize. The last two are older forms.
type fluxEdits struct {
	Patches []struct {
		Patch  string          `json:"patch"`
		Target *types.Selector `json:"target"`
	} `json:"patches"`
	Images                []types.Image     `json:"images"`
	PatchesStrategicMerge []json.RawMessage `json:"patchesStrategicMerge"`
	PatchesJSON6902       []struct {
		Patch  json.RawMessage `json:"patch"`
		Target *types.Selector `json:"target"`
	} `json:"patchesJson6902"`
}

func (e fluxEdits) addTo(k *types.Kustomization) {
	for _, patch := range e.PatchesStrategicMerge {
		k.Patches = append(k.Patches, types.Patch{Patch: string(patch)})
	}
	for _, patch := range e.Patches {
		k.Patches = append(k.Patches, types.Patch{Patch: patch.Patch, Target: patch.Target})
	}
	for _, patch := range e.PatchesJSON6902 {
		k.Patches = append(k.Patches, types.Patch{Patch: string(patch.Patch), Target: patch.Target})
	}
	for _, image := range e.Images {
		i := slices.IndexFunc(k.Images, func(other types.Image) bool { return other.Name == image.Name })
		if i < 0 {
			k.Images = append(k.Images, image)
			continue
		}
		k.Images[i].NewName = cmp.Or(image.NewName, k.Images[i].NewName)
		if image.NewTag != "" || image.Digest != "" {
			k.Images[i].NewTag, k.Images[i].Digest = image.NewTag, image.Digest
		}
	}
}

type commonMetadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

func (m *commonMetadata) addTo(object *kyaml.RNode) error {
	if m == nil {
		return nil
	}
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	maps.Copy(labels, m.Labels)
	maps.Copy(annotations, m.Annotations)
	return errors.Join(object.SetLabels(labels), object.SetAnnotations(annotations))
}

// postRender does to a render what helm-controller and Helm do before they apply it.
func (h HelmRelease) postRender(manifests []byte) ([]byte, error) {
	disabled := h.disabledEvents()
	if len(h.Spec.PostRenderers) == 0 && h.Spec.CommonMetadata == nil && len(disabled) == 0 {
		return manifests, nil
	}
	all, err := kio.FromBytes(manifests)
	if err != nil {
		return nil, err
	}
	var hooks []*kyaml.RNode
	if h.strategy() != "combined" {
		hooks = slices.DeleteFunc(slices.Clone(all), func(o *kyaml.RNode) bool { return !isHook(o) })
		all = slices.DeleteFunc(all, isHook)
	}
	if all, err = h.edit(all); err == nil && h.strategy() == "separate" {
		hooks, err = h.edit(hooks)
	}
	if err != nil {
		return nil, fmt.Errorf("postRenderers: %w", err)
	}
	if all, err = withoutEvents(append(all, hooks...), disabled); err != nil {
		return nil, err
	}
	text, err := kio.StringAll(all)
	return []byte(text), err
}

// strategy says how hooks reach the post-renderers.
func (h HelmRelease) strategy() string {
	if h.isBeta() {
		return "nohooks"
	}
	return cmp.Or(h.Spec.PostRenderStrategy, "combined")
}

func (h HelmRelease) edit(objects []*kyaml.RNode) ([]*kyaml.RNode, error) {
	for _, renderer := range h.Spec.PostRenderers {
		if len(objects) == 0 {
			break
		}
		k := types.Kustomization{Resources: []string{"all.yaml"}}
		renderer.Kustomize.addTo(&k)
		kustomization, err := yaml.Marshal(k)
		text, failed := kio.StringAll(objects)
		disk := filesys.MakeFsInMemory()
		err = errors.Join(err, failed,
			disk.WriteFile("/kustomization.yaml", kustomization), disk.WriteFile("/all.yaml", []byte(text)))
		if err != nil {
			return nil, err
		}
		built, err := build(disk, "/", types.LoadRestrictionsRootOnly)
		if err != nil {
			return nil, err
		}
		objects = built.ToRNodeSlice()
	}
	for _, object := range objects {
		if err := h.Spec.CommonMetadata.addTo(object); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func (h HelmRelease) disabledEvents() (events []string) {
	for action, isDisabled := range map[string]bool{
		"install": h.Spec.Install.DisableHooks, "upgrade": h.Spec.Upgrade.DisableHooks,
		"rollback": h.Spec.Rollback.DisableHooks, "delete": h.Spec.Uninstall.DisableHooks,
	} {
		if isDisabled {
			events = append(events, "pre-"+action, "post-"+action)
		}
	}
	return events
}

// withoutEvents takes the events off each hook, and leaves out a hook that has no other.
func withoutEvents(objects []*kyaml.RNode, disabled []string) (kept []*kyaml.RNode, err error) {
	for _, object := range objects {
		events := strings.Split(object.GetAnnotations(hookAnnotation)[hookAnnotation], ",")
		left := slices.DeleteFunc(slices.Clone(events), func(event string) bool {
			return slices.Contains(disabled, strings.ToLower(strings.TrimSpace(event)))
		})
		if len(left) == 0 {
			continue
		}
		if len(left) < len(events) {
			err = errors.Join(err, object.PipeE(kyaml.SetAnnotation(hookAnnotation, strings.Join(left, ","))))
		}
		kept = append(kept, object)
	}
	return kept, err
}
