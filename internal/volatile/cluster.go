package volatile

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"strconv"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Installed returns what lookup finds once Helm has installed a render.
func Installed(rendered Rendered, namespace string) []Object {
	r, err := Load(rendered.Manifests, namespace)
	if err != nil {
		return nil // whoever reads the manifests next reports it
	}
	return Cluster(r, r.Select(isLeftByHelm), rendered.Templates)
}

func isLeftByHelm(o *object) bool {
	return !o.Helm().Declared || o.Helm().Events.Has(release.Sync) && o.IsLeftInPlace()
}

// Cluster returns the objects as an API server would hold them, of those kinds that the templates may look up.
func Cluster(r *release.Release, objects []*object, templates map[string][]byte) []Object {
	var lookers []byte
	for _, text := range templates {
		if bytes.Contains(text, []byte("lookup")) {
			lookers = append(lookers, text...)
		}
	}
	wanted := map[string]bool{"Secret": true, "ConfigMap": true}
	var cluster []Object
	for _, o := range objects {
		if _, known := wanted[o.Kind]; !known {
			wanted[o.Kind] = bytes.Contains(lookers, []byte(strconv.Quote(o.Kind)))
		}
		if !wanted[o.Kind] || o.Name == "" {
			continue
		}
		root, namespace := yaml.Clone(o.Get()), ""
		if !r.IsClusterScoped(o) {
			namespace = cmp.Or(o.Namespace, "default")
			yaml.Set(yaml.Ensure(root, "metadata"), "namespace", yaml.String(namespace))
		}
		if o.IsSecret() {
			for key, value := range yaml.Fields(root, "stringData") {
				yaml.Set(yaml.Ensure(root, "data"), key,
					yaml.String(base64.StdEncoding.EncodeToString([]byte(yaml.Text(value)))))
			}
			yaml.Delete(root, "stringData")
		}
		yaml.Walk(root, quoteOtherScalars)
		cluster = append(cluster, Object{APIVersion: o.Origin().
			APIVersion, Kind: o.Kind, Namespace: namespace, Name: o.Name, JSON: yaml.Canonical(nil, root)})
	}
	return cluster
}

// quoteOtherScalars makes text of a scalar that JSON does not have, such as a date.
func quoteOtherScalars(n *yaml.Node) {
	if yaml.IsScalar(n) && !json.Valid(yaml.Canonical(nil, n)) {
		*n = *yaml.String(n.Value)
	}
}
