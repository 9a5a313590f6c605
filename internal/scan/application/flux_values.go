package application

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"
)

type valuesFrom struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	ValuesKey  string `json:"valuesKey"`
	TargetPath string `json:"targetPath"`
	Literal    bool   `json:"literal"`
	Optional   bool   `json:"optional"`
}

// addValues merges valuesFrom and values in helm-controller's order.
func (r *Release) addValues(given HelmRelease, lookup Lookup) error {
	inline, err := common.ReadValues(given.Spec.Values)
	if err != nil {
		return errors.New("spec.values must be a map")
	}
	merged := common.Values{}
	for _, from := range given.Spec.ValuesFrom {
		data, err := Data(lookup, ObjectID{from.Kind, given.Metadata.Namespace, from.Name})
		key := cmp.Or(from.ValuesKey, "values.yaml")
		text, hasKey := data[key]
		switch {
		case from.Optional && (errors.Is(err, ErrNotFound) || err == nil && !hasKey):
			continue
		case err != nil:
			return fmt.Errorf("valuesFrom: %w", err)
		case !hasKey:
			return fmt.Errorf("valuesFrom: %s/%s has no key %s", from.Kind, from.Name, key)
		case from.TargetPath != "":
			merged = loader.MergeMaps(merged, inline)
			err = from.set(merged, text)
		default:
			var values common.Values
			values, err = common.ReadValues([]byte(text))
			merged = loader.MergeMaps(merged, values)
		}
		if err != nil { // its text may quote a Secret
			return fmt.Errorf("valuesFrom: Helm cannot read the key %s of %s/%s as values", key, from.Kind, from.Name)
		}
	}
	merged = loader.MergeMaps(merged, inline)
	text, err := json.Marshal(merged)
	r.helm.Values, r.helm.rawSet = string(text), integers("", merged)
	return err
}

var pathEscapes = strings.NewReplacer(
	`\`, `\\`, ",", `\,`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, ".", `\.`, "=", `\=`,
)

func (from valuesFrom) set(values common.Values, text string) error {
	isIn := func(quote string) bool { return strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) }
	switch {
	case from.Literal:
		return strvals.ParseIntoString(from.TargetPath+"="+pathEscapes.Replace(text), values)
	case isIn(`"`) || isIn("'"):
		return strvals.ParseIntoString(from.TargetPath+"="+strings.Trim(text, `"'`), values)
	}
	return strvals.ParseInto(from.TargetPath+"="+text, values)
}

// integers returns assignments for what a targetPath has set to a number. A values file would make floats of those.
func integers(prefix string, values common.Values) (assignments []string) {
	for key, value := range values {
		switch name := prefix + pathEscapes.Replace(key); value := value.(type) {
		case int64:
			assignments = append(assignments, fmt.Sprint(name, "=", value))
		case map[string]any:
			assignments = append(assignments, integers(name+".", value)...)
		}
	}
	return assignments
}
