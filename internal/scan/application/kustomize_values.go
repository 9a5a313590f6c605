package application

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"
	"sigs.k8s.io/yaml"
)

// valuesOf returns the values files that kustomize gives Helm for an entry of helmCharts.
func (p HelmOptions) valuesOf(given types.HelmChart, folder, chart Folder) (files []string, err error) {
	var first []byte
	switch {
	case given.ValuesMerge == "replace" && len(given.ValuesInline) > 0:
	case given.ValuesFile != "":
		first, err = p.read(folder, given.ValuesFile)
	default:
		// The chart's own file then counts as the user's, which matters to a null and to valuesMerge.
		if first, err = chart.ReadFile("values.yaml"); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	if err != nil {
		return nil, err
	}
	if len(given.ValuesInline) > 0 {
		if first, err = withInlineValues(first, given); err != nil {
			return nil, fmt.Errorf("merging valuesInline with %s: %w",
				cmp.Or(given.ValuesFile, "values.yaml of "+given.Name), err)
		}
	}
	files = []string{string(first)}
	for _, name := range given.AdditionalValuesFiles {
		data, err := p.read(folder, name)
		if err != nil {
			return nil, err
		}
		files = append(files, string(data))
	}
	return files, nil
}

// withInlineValues merges as kustomize does, and not as Helm: a null of the winner only takes the key out of the file.
func withInlineValues(file []byte, given types.HelmChart) ([]byte, error) {
	loser, err := kyaml.Parse(string(file))
	if errors.Is(err, io.EOF) {
		return yaml.Marshal(given.ValuesInline)
	} else if err != nil {
		return nil, err
	}
	winner, err := kyaml.FromMap(given.ValuesInline)
	if err != nil {
		return nil, err
	}
	if given.ValuesMerge == "merge" {
		winner, loser = loser, winner
	}
	// The errors of Merge and of RNode.Map print the values, which may be passwords.
	merged, err := merge2.Merge(winner, loser, kyaml.MergeOptions{})
	if err != nil {
		return nil, errors.New("one has a map or a list where the other has another kind of value")
	}
	given.ValuesInline = nil
	if err := merged.YNode().Decode(&given.ValuesInline); err != nil {
		return nil, err
	}
	return yaml.Marshal(given.ValuesInline)
}

func (p HelmOptions) read(folder Folder, name string) ([]byte, error) {
	if strings.Contains(name, "://") {
		return p.download(name)
	}
	return folder.ReadFile(name)
}
