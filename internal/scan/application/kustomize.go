package application

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

// KustomizeOutput names a built kustomization in messages.
const KustomizeOutput = "kustomize build"

// IsKustomization says whether the folder holds a kustomization.
func (r Folder) IsKustomization() bool {
	return slices.ContainsFunc(konfig.RecognizedKustomizationFileNames(), r.Has)
}

// building guards kustomize's OpenAPI schema, which is a variable that each build sets.
var building sync.Mutex

func build(disk filesys.FileSystem, dir string, restrictions types.LoadRestrictions) (resmap.ResMap, error) {
	building.Lock()
	defer building.Unlock()
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = restrictions
	built, err := krusty.MakeKustomizer(options).Run(disk, dir)
	if err != nil {
		return nil, fmt.Errorf("kustomize: %w", err)
	}
	return built, nil
}

// confinedDisk keeps kustomize in the repository: by itself it takes a base from anywhere.
type confinedDisk struct {
	filesys.FileSystem
	// repositories are the application's own, then those of its remote bases.
	repositories []Folder
}

func (d *confinedDisk) confine(name string) (Folder, string, error) {
	location, err := filepath.Abs(name)
	holder := d.repositories[0]
	for _, repository := range d.repositories {
		if repository.contains(location) {
			holder = repository
		}
	}
	if err == nil {
		location, err = holder.confine(location)
	}
	if err != nil {
		return holder, "", fmt.Errorf("%s: %w", holder.name(name), err)
	}
	return holder, location, nil
}

func (d *confinedDisk) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	_, location, err := d.confine(name)
	if err != nil {
		return "", "", err
	}
	return d.FileSystem.CleanedAbs(location)
}

func (d *confinedDisk) ReadFile(name string) ([]byte, error) {
	holder, location, err := d.confine(name)
	if err != nil {
		return nil, err
	}
	return holder.read(location)
}
