package scan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	k8syaml "sigs.k8s.io/yaml"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
	"github.com/rehook/rehook/internal/yaml"
)

// Show returns what the application of that name gives its engine to apply, or an ApplicationSet's Applications.
func (s *Scanner) Show(ctx context.Context, name string) ([]byte, error) {
	w, found, err := s.start(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer w.Renderer.Close()
	it, err := w.find(ctx, found, name)
	if err != nil {
		return nil, fmt.Errorf("--show: %w", err)
	}
	documents, err := w.documents(ctx, it)
	if err != nil {
		return nil, errors.New(w.reason(err))
	}
	return bytes.Join(documents, []byte("---\n")), nil
}

// find returns the one object of that name.
func (w *walk) find(ctx context.Context, found discover.Found, name string) (item, error) {
	isOther := func(it item) bool {
		return it.IsCluster || w.excludes(it) ||
			!slices.Contains([]string{it.Name, it.Namespace + "/" + it.Name, it.Kind + "/" + it.Name}, name)
	}
	named := slices.DeleteFunc(items(found.Objects), isOther)
	// A Flux Kustomization may change what a file says.
	isFlux := func(o discover.Object) bool { return o.Kind == discover.Kustomization }
	if len(named) == 0 || slices.ContainsFunc(found.Objects, isFlux) {
		named = slices.DeleteFunc(named, func(it item) bool { return it.Kind != discover.ApplicationSet })

		for _, row := range w.all(ctx, found) {
			if !isOther(row.item) && (row.Kind != discover.ApplicationSet || len(named) == 0) {
				named = append(named, row.item)
			}
		}
	}
	if len(named) != 1 {
		return item{}, fmt.Errorf("%d applications are called %s; write KIND/NAME or NAMESPACE/NAME, "+
			"or choose one by its file or with --values", len(named), name)
	}
	return named[0], nil
}

func (w *walk) documents(ctx context.Context, it item) (documents [][]byte, err error) {
	var texts []yaml.Input
	if it.Kind == discover.ApplicationSet {
		made, err := w.expand(ctx, it)
		for _, generated := range made {
			text, failed := k8syaml.JSONToYAML(generated.Text)
			documents, err = append(documents, text), errors.Join(err, failed)
		}
		return documents, err
	}
	_, releases, err := w.open(ctx, it)
	if err != nil {
		return nil, err
	}
	for _, release := range releases {
		applied, err := fetch.Within(ctx, w.Timeout, func(ctx context.Context) ([]yaml.Input, error) {
			return w.applied(ctx, w.newRow(it), release)
		})
		if err != nil {
			return nil, err
		}
		texts = append(texts, applied...)
	}
	all, err := yaml.Read(yaml.ParseOnDemand, texts...)
	if err != nil {
		return nil, err
	}
	pieces, err := all.Pieces()
	return [][]byte{bytes.Join(pieces, nil)}, err
}

func inputs(rendered application.Rendered) []yaml.Input {
	all := make([]yaml.Input, len(rendered.Files))
	for i, file := range rendered.Files {
		all[i] = yaml.Input{Name: file.Name, Data: file.Data}
	}
	return all
}
