package application

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"path"

	"github.com/rehook/rehook/internal/scan/fetch"
)

type fluxChart struct {
	Chart                    string   `json:"chart"`
	Version                  string   `json:"version"`
	SourceRef                ObjectID `json:"sourceRef"`
	ValuesFiles              []string `json:"valuesFiles"`
	IgnoreMissingValuesFiles bool     `json:"ignoreMissingValuesFiles"`
}

// fluxSource is the spec of a HelmRepository, a GitRepository, an OCIRepository or a HelmChart.
type fluxSource struct {
	fluxChart
	URL             string `json:"url"`
	PassCredentials bool   `json:"passCredentials"`
	Ref             struct {
		Branch string `json:"branch"`
		Tag    string `json:"tag"`
		SemVer string `json:"semver"`
		Name   string `json:"name"`
		Commit string `json:"commit"`
		Digest string `json:"digest"`
	} `json:"ref"`
}

// A [Lookup]'s errors for what only the cluster has.
var (
	ErrNotFound  = errors.New("no file of the repository holds it; --cluster FILE can give it")
	ErrEncrypted = errors.New("it is encrypted; --cluster FILE can give it")
)

// Lookup returns the YAML of an object that another refers to.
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

func lookUpSource(lookup Lookup, id ObjectID) (fluxSource, error) {
	source, err := lookUp[struct {
		Spec fluxSource `json:"spec"`
	}](lookup, id)
	return source.Spec, err
}

// Data returns the keys of a ConfigMap or a Secret, decoded.
func Data(lookup Lookup, id ObjectID) (map[string]string, error) {
	holder, err := lookUp[struct {
		Data       map[string]string `json:"data"`
		StringData map[string]string `json:"stringData"`
	}](lookup, id)
	if err != nil || id.Kind != "Secret" {
		return holder.Data, err
	}
	data := map[string]string{}
	for key, value := range holder.Data {
		decoded, err := base64.StdEncoding.DecodeString(value)
		if err != nil {
			return nil, fmt.Errorf("%s/%s: the key %s is not base64", id.Kind, id.Name, key)
		}
		data[key] = string(decoded)
	}
	maps.Copy(data, holder.StringData)
	return data, nil
}

func (r *Release) fetchFluxRepository(ctx context.Context, source fluxSource) (err error) {
	ref := source.Ref
	revision := cmp.Or(ref.Commit, ref.Name, ref.SemVer, ref.Tag, ref.Branch, "master")
	r.Folder, _, err = r.repository(ctx, source.URL, revision)
	return err
}

func (r *Release) fetchFluxChart(ctx context.Context, chart fluxChart, namespace string, lookup Lookup) error {
	id := chart.SourceRef
	id.Namespace = cmp.Or(id.Namespace, namespace)
	id, dir, err := behindArtifact(lookup, id, chart.Chart)
	if err != nil {
		return err
	}
	source, err := lookUpSource(lookup, id)
	if err != nil {
		return err
	}
	switch ref := source.Ref; id.Kind {
	case "HelmChart":
		if source.SourceRef.Kind == id.Kind {
			return fmt.Errorf("%s/%s has a HelmChart as its source", id.Kind, id.Name)
		}
		return r.fetchFluxChart(ctx, source.fluxChart, id.Namespace, lookup)
	case "HelmRepository":
		r.Folder, err = r.renderer.packaged(ctx, fetch.Chart{
			Repository: source.URL, Name: chart.Chart, Version: chart.Version, PassCredentials: source.PassCredentials,
		})
	case "OCIRepository":
		version := cmp.Or(ref.Digest, ref.SemVer, ref.Tag, "latest")
		r.Folder, err = r.renderer.packaged(ctx, fetch.Chart{Repository: source.URL, Version: version})
	case "GitRepository":
		if err = r.fetchFluxRepository(ctx, source); err == nil {
			r.Folder, err = r.Sub(dir)
		}
	default:
		err = unfetched(id)
	}
	for _, name := range chart.ValuesFiles {
		r.helm.ValueFiles = append(r.helm.ValueFiles, path.Clean("/"+name))
	}
	r.helm.IgnoreMissingValueFiles, r.noDefaults = chart.IgnoreMissingValuesFiles, len(chart.ValuesFiles) > 0
	return err
}

func unfetched(id ObjectID) error {
	return &fetch.Error{What: id.Kind + "/" + id.Name, Err: errors.New("scan does not read this kind of source")}
}
