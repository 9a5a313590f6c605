package application

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"
)

// sourceDisk shows kustomize the kustomizations as Argo CD has edited them, and with all that they
// would fetch or render already in place: kustomize itself would run git and helm.
type sourceDisk struct {
	*confinedDisk
	release *Release
	// files exist only here.
	files map[string][]byte
	// keepsOrigins says that the kustomization itself asks for the origin annotations.
	keepsOrigins bool
	read         []string
}

func (d *sourceDisk) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	if _, ok := d.files[name]; ok {
		return filesys.ConfirmedDir(filepath.Dir(name)), filepath.Base(name), nil
	}
	return d.confinedDisk.CleanedAbs(name)
}

func (d *sourceDisk) ReadFile(name string) ([]byte, error) {
	d.read = append(d.read, name)
	if data, ok := d.files[name]; ok {
		return data, nil
	}
	return d.confinedDisk.ReadFile(name)
}

func (r *Release) kustomize(ctx context.Context) (Rendered, error) {
	disk := &sourceDisk{
		confinedDisk: &confinedDisk{filesys.MakeFsOnDisk(), []Folder{r.Folder}}, release: r, files: map[string][]byte{},
	}
	if err := disk.prepare(ctx, r.Folder, true); err != nil {
		return Rendered{}, err
	}
	restrictions := types.LoadRestrictionsRootOnly
	if r.flux != nil {
		restrictions = types.LoadRestrictionsNone // the disk still keeps it in the repository
	}
	built, err := build(disk, r.Dir(), restrictions)
	if err != nil {
		return Rendered{}, err
	}
	rendered := Rendered{Origins: map[ObjectID]string{}, Read: disk.read}
	if r.flux != nil {
		guessed, err := r.flux.finish(built)
		if err != nil {
			return Rendered{}, err
		} else if len(guessed) > 0 {
			rendered.Unknown = fmt.Errorf("the values of %s were guessed, for want of %w, and so can scan.variables "+
				"in rehook.yaml", strings.Join(guessed, ", "), r.flux.unread)
		}
	}
	for _, object := range built.Resources() {
		if origin, err := object.GetOrigin(); err == nil && origin != nil && origin.Path != "" {
			rendered.Origins[ObjectID{
				object.GetKind(), object.GetNamespace(), object.GetName(),
			}] = filepath.Join(r.Dir(), origin.Path)
		}
	}
	if !disk.keepsOrigins {
		if err := built.RemoveOriginAnnotations(); err != nil {
			return Rendered{}, err
		}
	}
	text, err := built.AsYaml()
	rendered.Files = []File{{Name: KustomizeOutput, Data: text}}
	return rendered, err
}

// Kustomization reads the folder's kustomization, and returns the name of its file.
func (r Folder) Kustomization() (*types.Kustomization, string, error) {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if !r.Has(name) {
			continue
		}
		var k types.Kustomization
		data, err := r.ReadFile(name)
		if err == nil {
			err = k.Unmarshal(data)
		}
		if err != nil {
			return nil, name, fmt.Errorf("%s: %w", r.name(filepath.Join(r.source, name)), err)
		}
		k.FixKustomization()
		return &k, name, nil
	}
	return nil, "", errors.New("the folder has no kustomization.yaml")
}

// prepare rewrites a kustomization, and those that it includes.
func (d *sourceDisk) prepare(ctx context.Context, folder Folder, isTop bool) error {
	k, name, err := folder.Kustomization()
	if isTop && d.release.flux != nil && !folder.IsKustomization() {
		name = konfig.DefaultKustomizationFileName()
		k, err = folder.generated()
	}
	if err != nil {
		return err
	}
	file := filepath.Join(folder.source, name)
	if _, seen := d.files[file]; seen {
		return nil
	}
	d.files[file] = nil
	if isTop {
		d.release.override(k)
		d.keepsOrigins = slices.Contains(k.BuildMetadata, types.OriginAnnotations)
		k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	}
	// kustomize would warn of this older field on stderr, at each build.
	if labels := k.CommonLabels; len(labels) > 0 { //nolint:staticcheck // users still write it
		k.Labels = append(k.Labels, types.Label{Pairs: labels, IncludeSelectors: true})
		k.CommonLabels = nil //nolint:staticcheck // as above
	}
	for _, list := range [][]string{k.Resources, k.Components, k.Generators, k.Transformers, k.Validators} {
		for i, entry := range list {
			if list[i], err = d.include(ctx, folder, entry); err != nil {
				return fmt.Errorf("%s: %w", folder.name(file), err)
			}
		}
	}
	for _, chart := range k.HelmCharts {
		manifests, err := d.release.inflate(ctx, folder, chart, k)
		if err != nil {
			return fmt.Errorf("%s: the chart %s: %w", folder.name(file), chart.Name, err)
		}
		k.Resources = append(k.Resources, d.add(folder, manifests))
	}
	k.HelmCharts, k.HelmGlobals = nil, nil
	d.files[file], err = yaml.Marshal(k)
	return err
}

// add makes a file in a folder, and returns its name.
func (d *sourceDisk) add(folder Folder, data []byte) string {
	name := fmt.Sprintf(".rehook-%d.yaml", len(d.files))
	d.files[filepath.Join(folder.source, name)] = data
	return name
}

// include returns the local name of a kustomization's entry.
func (d *sourceDisk) include(ctx context.Context, folder Folder, entry string) (string, error) {
	if strings.Contains(entry, "\n") {
		if strings.Contains(entry, "apiVersion") && !IsRemote(strings.TrimSpace(entry)) {
			return entry, nil // a plugin's configuration, written in place
		}
		return "", fmt.Errorf("%q is not a path", entry)
	}
	if !IsRemote(entry) {
		if sub, err := folder.Sub(entry); err == nil {
			return entry, d.prepare(ctx, sub, false)
		}
		_, err := folder.resolve(entry)
		return entry, err
	}
	base, isGit := parseRemoteBase(entry)
	if !isGit {
		data, err := d.release.renderer.Fetcher.URL(ctx, entry)
		if err != nil {
			return "", err
		}
		return d.add(folder, data), nil
	}
	root, err := d.release.renderer.Repository(ctx, base.repository, base.revision)
	if err != nil {
		return "", err
	}
	sub, err := root.Sub(base.path)
	if err != nil {
		return "", err
	}
	d.repositories = append(d.repositories, root)
	if err := d.prepare(ctx, sub, false); err != nil {
		return "", err
	}
	relative, err := filepath.Rel(folder.source, sub.source)
	return "./" + relative, err
}

// override makes the edits of spec.source.kustomize, or of a Flux Kustomization.
func (r *Release) override(k *types.Kustomization) {
	if r.flux != nil {
		r.flux.override(k, r.Folder)
	}
	given := r.source.Kustomize
	if given == nil {
		return
	}
	k.NamePrefix, k.NameSuffix = cmp.Or(given.NamePrefix, k.NamePrefix), cmp.Or(given.NameSuffix, k.NameSuffix)
	k.Namespace = cmp.Or(given.Namespace, k.Namespace)
	for _, text := range given.Images {
		image := parseImage(r.env.expand(text))
		k.Images = append(slices.DeleteFunc(k.Images, func(i types.Image) bool { return i.Name == image.Name }), image)
	}
	for _, replicas := range given.Replicas {
		k.Replicas = append(k.Replicas, types.Replica{Name: replicas.Name, Count: int64(replicas.Count.IntValue())})
	}
	expanded := func(pairs map[string]string, expand bool) map[string]string {
		pairs = maps.Clone(pairs)
		for key, value := range pairs {
			if expand {
				pairs[key] = r.env.expand(value)
			}
		}
		return pairs
	}
	if len(given.CommonLabels) > 0 {
		k.Labels = append(k.Labels, types.Label{
			Pairs: expanded(given.CommonLabels, true), IncludeSelectors: !given.LabelWithoutSelector,
			IncludeTemplates: given.LabelIncludeTemplates,
		})
	}
	if k.CommonAnnotations == nil {
		k.CommonAnnotations = map[string]string{}
	}
	maps.Copy(k.CommonAnnotations, expanded(given.CommonAnnotations, given.CommonAnnotationsEnvsubst))
	k.Patches = append(k.Patches, given.Patches...)
	for _, component := range given.Components {
		sub, err := r.Sub(component)
		if !slices.Contains(k.Components, component) &&
			(!given.IgnoreMissingComponents || err == nil && sub.IsKustomization()) {
			k.Components = append(k.Components, component)
		}
	}
}

// parseImage reads [NAME=]NEW-NAME[:TAG][@DIGEST], as kustomize edit set image does.
func parseImage(text string) (image types.Image) {
	name, rest, renames := strings.Cut(text, "=")
	if !renames {
		rest = name
	}
	rest, image.Digest, _ = strings.Cut(rest, "@")
	if colon := strings.LastIndex(rest, ":"); colon > strings.LastIndex(rest, "/") {
		rest, image.NewTag = rest[:colon], rest[colon+1:]
	}
	if image.Name = rest; renames {
		image.Name, image.NewName = name, rest
	}
	return image
}
