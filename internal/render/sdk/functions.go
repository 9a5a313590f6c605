package sdk

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"

	"github.com/rehook/rehook/internal/volatile"
)

var (
	sprigFunctions = sync.OnceValue(sprig.TxtFuncMap)
	pinnedResults  = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(sprigFunctions()).Parse(volatile.Definitions()))
	})
)

// watch replaces lookup, the clock and the random functions with ones that obey the request, and note their calls in
// rendered.
func watch(functions template.FuncMap, request volatile.Request, rendered *volatile.Rendered) {
	functions["lookup"] = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		rendered.LooksUp = true
		found := map[string]any{}
		err := json.Unmarshal(volatile.Lookup(request.Cluster, apiVersion, kind, namespace, name), &found)
		if len(found) == 0 {
			missed := volatile.Object{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}
			rendered.Missed = append(rendered.Missed, missed)
		}
		return found, err
	}
	for name := range volatile.Functions {
		// Reflection keeps each signature, and so sprig's conversions and its unexported certificate type.
		original := reflect.ValueOf(sprigFunctions()[name])
		functions[name] = reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
			call := volatile.Call{Function: name, Arguments: sha256.Sum256(fmt.Appendf(nil, "%q", interfaces(args)))}
			var results []reflect.Value
			switch n := len(rendered.Calls); {
			case request.Pinned:
				results = resultsOf(original.Type(), pinned(name, args))
			case n < len(request.Replay) && request.Replay[n].Answers(call):
				results = resultsOf(original.Type(), request.Replay[n].Values)
			default:
				results = original.Call(args)
			}
			call.Values = valuesOf(results[0])
			rendered.Varies, rendered.Calls = true, append(rendered.Calls, call)
			return results
		}).Interface()
	}
	functions["keys"], functions["values"] = sortedKeys, sortedValues
	if request.Pinned {
		functions["date"] = pinnedDate
	}
}

// sortedKeys and sortedValues always give one of the orders that sprig's keys and values give at random.
func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, m := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(m))...)
	}
	return keys
}

func sortedValues(m map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(m) {
		values = append(values, m[key])
	}
	return values
}

// pinnedDate keeps the machine's time zone out of a pinned render, and so out of digests.
func pinnedDate(layout string, date any) string {
	if t, ok := date.(time.Time); ok && t.Location() == time.UTC && t.Year() < volatile.PinnedBefore {
		return t.Format(layout)
	}
	return sprigFunctions()["date"].(func(string, any) string)(layout, date)
}

// pinned panics on arguments that the function cannot take. The template reports that as the call's error.
func pinned(function string, args []reflect.Value) []string {
	var text strings.Builder
	if err := pinnedResults().ExecuteTemplate(&text, volatile.Definition(function), interfaces(args)); err != nil {
		panic(err)
	}
	var certificate struct{ Cert, Key string }
	if volatile.Functions[function].Result == volatile.Certificate &&
		json.Unmarshal([]byte(text.String()), &certificate) == nil {
		return []string{certificate.Cert, certificate.Key}
	}
	return []string{text.String()}
}

func interfaces(args []reflect.Value) []any {
	list := make([]any, len(args))
	for i, arg := range args {
		list[i] = arg.Interface()
	}
	return list
}

func valuesOf(result reflect.Value) []string {
	if t, ok := result.Interface().(time.Time); ok {
		return []string{t.Format(time.RFC3339Nano)}
	}
	if result.Kind() == reflect.Struct {
		return []string{result.FieldByName("Cert").String(), result.FieldByName("Key").String()}
	}
	return []string{fmt.Sprint(result.Interface())}
}

// resultsOf is the reverse of valuesOf, with a nil error where the function returns one.
func resultsOf(function reflect.Type, values []string) []reflect.Value {
	var results []reflect.Value
	for out := range function.Outs() {
		results = append(results, reflect.New(out).Elem())
	}
	switch result := results[0]; {
	case result.Type() == reflect.TypeFor[time.Time]():
		t, _ := time.Parse(time.RFC3339Nano, values[0])
		result.Set(reflect.ValueOf(t))
	case result.Kind() == reflect.Struct:
		result.FieldByName("Cert").SetString(values[0])
		result.FieldByName("Key").SetString(values[1])
	case result.Kind() == reflect.Int:
		number, _ := strconv.ParseInt(values[0], 10, 64)
		result.SetInt(number)
	default:
		result.SetString(values[0])
	}
	return results
}
