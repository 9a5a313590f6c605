package application

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/internal/scan/fetch"
)

// HelmRelease is the part of Flux's HelmRelease that decides what is rendered.
type HelmRelease struct {
	Metadata struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
	Spec struct {
		Chart *struct {
			Spec fluxChart `json:"spec"`
		} `json:"chart"`
		ChartRef        *ObjectID       `json:"chartRef"`
		ReleaseName     string          `json:"releaseName"`
		TargetNamespace string          `json:"targetNamespace"`
		Values          json.RawMessage `json:"values"`
		ValuesFrom      []valuesFrom    `json:"valuesFrom"`
		Install         struct {
			CRDs                    string `json:"crds"`
			SkipCRDs                bool   `json:"skipCRDs"`
			DisableSchemaValidation bool   `json:"disableSchemaValidation"`
		} `json:"install"`
		PostRenderers []struct {
			Kustomize struct {
				Patches []types.Patch `json:"patches"`
				Images  []types.Image `json:"images"`
			} `json:"kustomize"`
		} `json:"postRenderers"`
	} `json:"spec"`
}

type fluxChart struct {
	Chart                    string   `json:"chart"`
	Version                  string   `json:"version"`
	SourceRef                ObjectID `json:"sourceRef"`
	ValuesFiles              []string `json:"valuesFiles"`
	IgnoreMissingValuesFiles bool     `json:"ignoreMissingValuesFiles"`
}

type valuesFrom struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	ValuesKey  string `json:"valuesKey"`
	TargetPath string `json:"targetPath"`
	Optional   bool   `json:"optional"`
}

// fluxSource is a HelmRepository, a GitRepository, an OCIRepository or a HelmChart.
type fluxSource struct {
	Spec struct {
		fluxChart
		URL             string                                                     `json:"url"`
		PassCredentials bool                                                       `json:"passCredentials"`
		Ref             struct{ Branch, Tag, SemVer, Name, Commit, Digest string } `json:"ref"`
	} `json:"spec"`
}

// ErrNotFound is a [Lookup]'s error for an object that no file holds.
var ErrNotFound = errors.New("no file of the repository holds it")

// Lookup returns the YAML of an object that a HelmRelease refers to.
type Lookup func(ObjectID) ([]byte, error)

func lookUp[T any](lookup Lookup, id ObjectID) (value T, err error) {
	text, err := lookup(id)
	if err == nil {
		value, err = Decode[T](text)
	}
	if err != nil {
		err = fmt.Errorf("%s/%s: %w", id.Kind, id.Name, err)
	}
	return value, err
}

// OpenHelmRelease fetches the chart of a HelmRelease, and gathers its values.
func (r *Renderer) OpenHelmRelease(ctx context.Context, given HelmRelease, lookup Lookup) (*Release, error) {
	spec, namespace := given.Spec, given.Metadata.Namespace
	release := &Release{Tool: Helm, Name: given.releaseName(), Namespace: cmp.Or(spec.TargetNamespace, namespace), renderer: r}
	release.env = r.environment(map[string]string{"NAMESPACE": cmp.Or(release.Namespace, "default")})
	release.helm = HelmOptions{
		Values: string(spec.Values), SkipSchemaValidation: spec.Install.DisableSchemaValidation,
		SkipCRDs: spec.Install.SkipCRDs || spec.Install.CRDs == "Skip",
	}
	var chart fluxChart
	switch {
	case spec.ChartRef != nil:
		chart.SourceRef = *spec.ChartRef
	case spec.Chart != nil:
		chart = spec.Chart.Spec
	default:
		return nil, errors.New("it has neither spec.chart nor spec.chartRef")
	}
	if err := release.fetchFluxChart(ctx, chart, namespace, lookup); err != nil {
		return nil, err
	}
	for _, from := range spec.ValuesFrom {
		if err := release.addValuesFrom(from, namespace, lookup); err != nil {
			return nil, fmt.Errorf("valuesFrom: %w", err)
		}
	}
	if len(spec.PostRenderers) > 0 {
		release.helm.postRender = given.postRender
	}
	return release, nil
}

// releaseName shortens a name that Helm would refuse, as helm-controller does.
func (h HelmRelease) releaseName() string {
	const longest, digits = 53, 12
	name := cmp.Or(h.Spec.ReleaseName, strings.TrimPrefix(h.Spec.TargetNamespace+"-"+h.Metadata.Name, "-"))
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%x", name[:longest-digits-1], sha256.Sum256([]byte(name)))[:longest]
}

func (r *Release) fetchFluxChart(ctx context.Context, chart fluxChart, namespace string, lookup Lookup) error {
	id := chart.SourceRef
	id.Namespace = cmp.Or(id.Namespace, namespace)
	source, err := lookUp[fluxSource](lookup, id)
	if err != nil {
		return err
	}
	switch ref := source.Spec.Ref; id.Kind {
	case "HelmChart":
		if source.Spec.SourceRef.Kind == id.Kind {
			return fmt.Errorf("%s/%s has a HelmChart as its source", id.Kind, id.Name)
		}
		return r.fetchFluxChart(ctx, source.Spec.fluxChart, id.Namespace, lookup)
	case "HelmRepository":
		r.Folder, err = r.renderer.packaged(ctx, fetch.Chart{Repository: source.Spec.URL, Name: chart.Chart, Version: chart.Version, PassCredentials: source.Spec.PassCredentials})
	case "OCIRepository":
		r.Folder, err = r.renderer.packaged(ctx, fetch.Chart{Repository: source.Spec.URL, Version: cmp.Or(ref.Digest, ref.SemVer, ref.Tag, "latest")})
	case "GitRepository":
		if r.Folder, _, err = r.renderer.Repository(ctx, source.Spec.URL, cmp.Or(ref.Commit, ref.Name, ref.SemVer, ref.Tag, ref.Branch, "master")); err == nil {
			r.Folder, err = r.Sub(chart.Chart)
		}
	default:
		err = fmt.Errorf("a %s is not fetched", id.Kind)
	}
	for _, name := range chart.ValuesFiles {
		r.helm.ValueFiles = append(r.helm.ValueFiles, path.Clean("/"+name))
	}
	r.helm.IgnoreMissingValueFiles, r.noDefaults = chart.IgnoreMissingValuesFiles, len(chart.ValuesFiles) > 0
	return err
}

func (r *Release) addValuesFrom(from valuesFrom, namespace string, lookup Lookup) error {
	value, err := readValue(lookup, ObjectID{from.Kind, namespace, from.Name}, cmp.Or(from.ValuesKey, "values.yaml"))
	switch {
	case errors.Is(err, ErrNotFound) && from.Optional:
	case err != nil:
		return err
	case from.TargetPath == "":
		r.helm.inline = append(r.helm.inline, value)
	case len(value) > 1 && strings.ContainsAny(value[:1], `"'`) && value[0] == value[len(value)-1]:
		r.helm.rawSetString = append(r.helm.rawSetString, from.TargetPath+"="+strings.Trim(value, `"'`))
	default:
		r.helm.rawSet = append(r.helm.rawSet, from.TargetPath+"="+value)
	}
	return nil
}

func readValue(lookup Lookup, id ObjectID, key string) (string, error) {
	holder, err := lookUp[struct {
		Data       map[string]string `json:"data"`
		StringData map[string]string `json:"stringData"`
		SOPS       *struct{}         `json:"sops"`
	}](lookup, id)
	if err != nil {
		return "", err
	}
	if holder.SOPS != nil {
		return "", fmt.Errorf("%s/%s is encrypted", id.Kind, id.Name)
	}
	if value, ok := holder.StringData[key]; ok {
		return value, nil
	}
	value, ok := holder.Data[key]
	if !ok {
		return "", fmt.Errorf("%s/%s has no key %s", id.Kind, id.Name, key)
	}
	if id.Kind != "Secret" {
		return value, nil
	}
	decoded, err := base64.StdEncoding.DecodeString(value)
	if err != nil {
		return "", fmt.Errorf("%s/%s: the key %s is not base64", id.Kind, id.Name, key)
	}
	return string(decoded), nil
}

// postRender applies spec.postRenderers, to the hooks too.
func (h HelmRelease) postRender(manifests []byte) ([]byte, error) {
	for _, renderer := range h.Spec.PostRenderers {
		for i := range renderer.Kustomize.Patches {
			renderer.Kustomize.Patches[i].Path = "" // Flux has no such field, and kustomize would fetch a URL
		}
		kustomization, err := yaml.Marshal(types.Kustomization{Resources: []string{"all.yaml"}, Patches: renderer.Kustomize.Patches, Images: renderer.Kustomize.Images})
		disk := filesys.MakeFsInMemory()
		if err := errors.Join(err, disk.WriteFile("/kustomization.yaml", kustomization), disk.WriteFile("/all.yaml", manifests)); err != nil {
			return nil, err
		}
		built, err := build(disk, "/")
		if err == nil {
			manifests, err = built.AsYaml()
		}
		if err != nil {
			return nil, fmt.Errorf("postRenderers: %w", err)
		}
	}
	return manifests, nil
}
