package application

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

// Kustomization is the part of Flux's Kustomization that decides what is built.
type Kustomization struct {
	Metadata struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
	Spec struct {
		fluxEdits
		SourceRef               ObjectID        `json:"sourceRef"`
		Path                    string          `json:"path"`
		TargetNamespace         string          `json:"targetNamespace"`
		NamePrefix              string          `json:"namePrefix"`
		NameSuffix              string          `json:"nameSuffix"`
		Components              []string        `json:"components"`
		IgnoreMissingComponents bool            `json:"ignoreMissingComponents"`
		CommonMetadata          *commonMetadata `json:"commonMetadata"`
		PostBuild               struct {
			Substitute         map[string]string `json:"substitute"`
			SubstituteFrom     []valuesFrom      `json:"substituteFrom"`
			SubstituteStrategy string            `json:"substituteStrategy"`
		} `json:"postBuild"`
	} `json:"spec"`
}

// BootstrapSource is the name that flux bootstrap gives the repository which it is pointed at.
const BootstrapSource = "flux-system"

// fluxBuild is what kustomize-controller adds to kustomize.
type fluxBuild struct {
	Kustomization
	variables map[string]string
	// unread is why a ConfigMap or a Secret of variables is not known.
	unread error
}

// OpenKustomization fetches the source of a Flux Kustomization, and gathers its variables.
// own is the scanned repository, whose source object is often made at installation and kept in no file.
func (r *Renderer) OpenKustomization(
	ctx context.Context, given Kustomization, lookup Lookup, own Folder,
) (*Release, error) {
	spec, id := given.Spec, given.Spec.SourceRef
	release := &Release{
		Folder: own, Tool: Kustomize, Name: given.Metadata.Name, Namespace: spec.TargetNamespace,
		renderer: r, env: r.environment(nil), flux: &fluxBuild{Kustomization: given, variables: map[string]string{}},
	}
	id.Namespace = cmp.Or(id.Namespace, given.Metadata.Namespace)
	id, dir, err := behindArtifact(lookup, id, spec.Path)
	if err != nil {
		return nil, err
	}
	source, err := lookUpSource(lookup, id)
	_, missing := own.Sub(dir)
	switch {
	case errors.Is(err, ErrNotFound) && id.Name == BootstrapSource:
		err = nil
	case errors.Is(err, ErrNotFound) && missing == nil && filepath.Join("/", dir) != string(filepath.Separator):
		release.Notes, err = []string{fmt.Sprintf("%s/%s was taken to be this repository.", id.Kind, id.Name)}, nil
	case err != nil:
	case id.Kind == "GitRepository":
		err = release.fetchFluxRepository(ctx, source)
	default:
		mapped, isMapped := r.Fetcher.Folder(source.URL)
		if err = unfetched(id); isMapped {
			release.Folder, err = OpenFolder(mapped, r.Edits)
		}
	}
	if err != nil {
		return nil, err
	}
	if release.Folder, err = release.Sub(dir); err != nil {
		return nil, fmt.Errorf("the path %w", err)
	}
	return release, release.flux.readVariables(lookup, r.Variables)
}

func (b *fluxBuild) readVariables(lookup Lookup, users map[string]string) error {
	for _, from := range b.Spec.PostBuild.SubstituteFrom {
		data, err := Data(lookup, ObjectID{from.Kind, b.Metadata.Namespace, from.Name})
		switch {
		case errors.Is(err, ErrNotFound) && from.Optional:
		case errors.Is(err, ErrNotFound) || errors.Is(err, ErrEncrypted):
			b.unread = err
		case err != nil:
			return fmt.Errorf("substituteFrom: %w", err)
		}
		maps.Copy(b.variables, data)
	}
	if len(b.Spec.PostBuild.SubstituteFrom) > 0 {
		maps.Copy(b.variables, users)
	}
	maps.Copy(b.variables, b.Spec.PostBuild.Substitute)
	return nil
}

// generated returns the kustomization that Flux writes for a folder without one.
// It passes over hidden files and other YAML, which a source leaves out or is told to.
func (r Folder) generated() (*types.Kustomization, error) {
	k := &types.Kustomization{}
	k.FixKustomization()
	err := filepath.WalkDir(r.source, func(location string, entry fs.DirEntry, err error) error {
		if err != nil || location == r.source {
			return err
		}
		name := "./" + filepath.ToSlash(location[len(r.source)+1:])
		isHidden, extension := strings.HasPrefix(entry.Name(), "."), filepath.Ext(name)
		switch {
		case entry.IsDir() && isHidden:
			return filepath.SkipDir
		case entry.IsDir() && (Folder{source: location}).IsKustomization():
			k.Resources = append(k.Resources, name)
			return filepath.SkipDir
		case entry.IsDir() || isHidden || extension != ".yaml" && extension != ".yml":
			return nil
		}
		data, err := r.ReadFile(name)
		if err == nil && !isOtherYAML(data) && !Mentions(data, "RehookConfig") {
			k.Resources = append(k.Resources, name)
		}
		return err
	})
	return k, err
}

func (b *fluxBuild) override(k *types.Kustomization, folder Folder) {
	spec := b.Spec
	k.Namespace = cmp.Or(spec.TargetNamespace, k.Namespace)
	k.NamePrefix, k.NameSuffix = cmp.Or(spec.NamePrefix, k.NamePrefix), cmp.Or(spec.NameSuffix, k.NameSuffix)
	spec.addTo(k)
	for _, component := range spec.Components {
		if !spec.IgnoreMissingComponents || folder.Has(component) {
			k.Components = append(k.Components, component)
		}
	}
}

// finish fills in the variables and adds the common metadata. It returns the variables whose values it had to guess.
func (b *fluxBuild) finish(built resmap.ResMap) (guessed []string, err error) {
	const key = "kustomize.toolkit.fluxcd.io/substitute"
	isOn := len(b.variables) > 0 || b.unread != nil || b.Spec.PostBuild.SubstituteStrategy == "Always"
	for _, object := range built.Resources() {
		if isOn && object.GetLabels()[key] != "disabled" && object.GetAnnotations()[key] != "disabled" {
			own, err := b.substitute(object)
			if err != nil { // its text may quote a Secret
				return nil, fmt.Errorf("postBuild: %s/%s has a malformed variable, or is no YAML with its values",
					object.GetKind(), object.GetName())
			}
			guessed = append(guessed, own...)
		}
		if err := b.Spec.CommonMetadata.addTo(&object.RNode); err != nil {
			return nil, err
		}
	}
	slices.Sort(guessed)
	return slices.Compact(guessed), nil
}

func (b *fluxBuild) substitute(object *resource.Resource) (guessed []string, err error) {
	data, err := object.AsYAML()
	if err != nil || !strings.Contains(string(data), "$") {
		return nil, err
	}
	text, err := envsubst.Eval(string(data), func(name string) (string, bool) {
		value, isKnown := b.variables[name]
		if isKnown || b.unread == nil {
			return strings.ReplaceAll(value, "\n", ""), true
		}
		guessed = append(guessed, name)
		if regexp.MustCompile(`\$\{` + regexp.QuoteMeta(name) + `:?[=-]`).Match(data) {
			return "", true // it has a default
		}
		return normalName(name), true
	})
	if err == nil {
		data, err = yaml.YAMLToJSON([]byte(text))
	}
	if err == nil {
		err = object.UnmarshalJSON(data)
	}
	return guessed, err
}

// normalName is a stand-in value that fits a name and a host.
func normalName(variable string) string {
	return strings.Trim(strings.ReplaceAll(strings.ToLower(variable), "_", "-"), "-")
}
