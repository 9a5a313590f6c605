package application

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/rehook/rehook/internal/scan/fetch"
)

// ExternalArtifact is the kind of source that an ArtifactGenerator makes. A [Lookup] answers with the generator.
const ExternalArtifact = "ExternalArtifact"

type artifactGenerator struct {
	Spec struct {
		Sources []struct {
			ObjectID
			Alias string `json:"alias"`
		} `json:"sources"`
		Artifacts []struct {
			Name string `json:"name"`
			Copy []struct {
				From string `json:"from"`
				To   string `json:"to"`
			} `json:"copy"`
		} `json:"artifacts"`
	} `json:"spec"`
}

// behindArtifact returns the source and the folder of which a folder in an artifact is a copy.
// It returns those of any other source as they are.
func behindArtifact(lookup Lookup, id ObjectID, folder string) (ObjectID, string, error) {
	if id.Kind != ExternalArtifact {
		return id, folder, nil
	}
	generator, err := lookUp[artifactGenerator](lookup, id)
	if err != nil {
		return id, "", err
	}
	asFolder := func(name string) string { return strings.TrimSuffix(path.Join("/", name), "/") + "/" }
	folder = asFolder(folder)
	var origins []string
	for _, artifact := range generator.Spec.Artifacts {
		for _, step := range artifact.Copy {
			to := asFolder(strings.TrimPrefix(step.To, "@artifact"))
			from, isTree := strings.CutSuffix(step.From, "/**")
			switch rest, isWithin := strings.CutPrefix(folder, to); {
			case artifact.Name != id.Name:
			case isWithin && isTree:
				origins = append(origins, path.Join(from, rest))
			case isWithin && rest == "", strings.HasPrefix(to, folder):
				origins = append(origins, "")
			}
		}
	}
	for _, source := range generator.Spec.Sources {
		if len(origins) != 1 {
			break
		}
		if alias, rest, _ := strings.Cut(origins[0], "/"); alias == "@"+source.Alias {
			source.Namespace = cmp.Or(source.Namespace, id.Namespace)
			return source.ObjectID, rest, nil
		}
	}
	err = errors.New("scan follows only a folder that the ArtifactGenerator copies whole from one source")
	return id, "", &fetch.Error{What: id.Kind + "/" + id.Name, Err: err}
}
