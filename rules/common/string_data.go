package common

import (
	"encoding/base64"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// ConvertStringData moves a Secret's stringData to data, the only one of the two that Argo CD can be told to keep.
func ConvertStringData(o *object) error {
	plain := o.Get("stringData")
	if !yaml.IsMap(plain) {
		return nil
	}
	root := o.Edit()
	for i := 1; i < len(plain.Content); i += 2 {
		key, value := plain.Content[i-1].Value, plain.Content[i]
		encoded := base64.StdEncoding.EncodeToString([]byte(yaml.Text(value)))
		switch {
		case yaml.IsMap(value) || yaml.IsList(value):
			return o.Place.Errorf("%s: stringData.%s is a map or a list, and a Secret holds only text; quote it, or "+
				"start it with |", o, key)
		case value.ShortTag() == "!!binary":
			encoded = strings.Join(strings.Fields(value.Value), "")
			if _, err := base64.StdEncoding.DecodeString(encoded); err != nil {
				return o.Place.Errorf("%s: stringData.%s is marked !!binary, and is not base64", o, key)
			}
		}
		text := yaml.String(encoded)
		text.LineComment, plain.Content[i] = value.LineComment, text
	}
	if data := yaml.Get(root, "data"); yaml.IsMap(data) {
		for key, value := range yaml.Fields(plain) {
			yaml.Set(data, key, yaml.Detach(value))
		}
		yaml.Delete(root, "stringData")
	} else {
		yaml.Delete(root, "data")
		yaml.RenameKey(root, "stringData", "data")
	}
	return nil
}
