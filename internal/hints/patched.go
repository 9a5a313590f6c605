package hints

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Patched is an ordinary object that a post hook's role lets it change, and that the role or the hook names.
type Patched struct {
	Object, Hook *object
	// Fields are the rendered ones to which the hook's command gives another value. There are none for a webhook
	// that is shipped open, if the command does not say what becomes of it.
	Fields []release.Field
}

// FindPatched finds them. [FindFilled] has what is written into Secrets and ConfigMaps.
func FindPatched(r *release.Release) []Patched {
	hooks := r.Select(func(o *object) bool {
		return o.IsRunnable() && !o.NeverApplied && !o.IsHelper() && runsAfterApply(o)
	})
	if len(hooks) == 0 {
		return nil
	}
	byName := map[string][]*object{}
	for _, o := range r.Select(func(o *object) bool { return o.IsOrdinary() && !o.IsRunnable() }) {
		byName[o.Name] = append(byName[o.Name], o)
	}
	rights, scalars := newGrants(r), release.Memo((*object).Scalars)
	var found []Patched
	for _, hook := range hooks {
		account, _ := hook.Account()
		if !r.HasBindings(account) {
			continue
		}
		script := ScriptsOf(hook.Containers())
		names := nameWord().FindAllString(script, -1)
		names = slices.Compact(slices.Sorted(slices.Values(append(names, rights.of(account).names...))))
		assigned := assignments(script)
		for _, name := range names {
			for _, o := range byName[name] {
				if o.IsCRD() && !strings.Contains(script, "conversion") || !rights.mayChange(account, o, "") {
					continue
				}
				p := Patched{Object: o, Hook: hook}
				isOpen := false
				for _, f := range scalars(o) {
					if assigned.changes(f, script) && (!o.IsConfig() || !IsPlaceholder(yaml.Text(f.Value))) {
						p.Fields = append(p.Fields, f)
					}
					isOpen = isOpen || o.IsWebhook() && f.Key() == "failurePolicy" && yaml.Text(f.Value) == "Ignore"
				}
				if len(p.Fields) > 0 || isOpen && assigned["failurepolicy"] == nil {
					found = append(found, p)
				}
			}
		}
	}
	return found
}

var (
	nameWord = release.Pattern(`[a-z0-9]([-a-z0-9.]*[a-z0-9])?`)
	// assignment matches --some-key=value, key: value and "key":"value", with or without escaped quotes.
	assignment = release.Pattern(`([A-Za-z][-\w./]*)\\?["']?[ \t]*[=:][ \t]*\\?["']?([-\w./:]*)`)
	flagValue  = release.Pattern(`--([A-Za-z][-\w]*) +["']?(\w[-\w./:]*)`)
)

// assigned holds the values that a script gives to keys, by the key in lower case and without dashes.
type assigned map[string][]string

func assignments(script string) assigned {
	a := assigned{}
	// The keys of a nested patch follow one another, so a match may not swallow the next key.
	script = strings.ReplaceAll(script, "{", "{ ")
	matches := assignment().FindAllStringSubmatch(script, -1)
	for _, match := range append(matches, flagValue().FindAllStringSubmatch(script, -1)...) {
		key := plainKey(match[1])
		a[key] = append(a[key], match[2])
		// A flag may say what it does first, as --patch-failure-policy does.
		for _, verb := range []string{"patch", "set", "webhook"} {
			if rest, found := strings.CutPrefix(key, verb); found {
				a[rest] = append(a[rest], match[2])
			}
		}
	}
	return a
}

var separators = strings.NewReplacer("-", "", "_", "")

func plainKey(key string) string { return strings.ToLower(separators.Replace(key)) }

// identifying keys say which object a command is about, or how it is to run.
var identifying = strings.Fields("name namespace kind apiversion path port value op key timeout app")

func (a assigned) changes(f release.Field, script string) bool {
	if pointer := argocd.Pointer(f.Path...); len(f.Path) > 1 && strings.Contains(script, pointer+`"`) ||
		strings.Contains(script, pointer+`\"`) {
		return true
	}
	key := plainKey(f.Key())
	values := slices.DeleteFunc(slices.Clone(a[key]), func(value string) bool {
		return value == "" || key == "type" && slices.Contains([]string{"json", "merge", "strategic"}, value)
	})
	return len(values) > 0 && !slices.Contains(values, yaml.Text(f.Value)) && !slices.Contains(identifying, key)
}

func runsAfterApply(o *object) bool {
	return (o.Events | o.Hook.Events | argocd.HookOf(o).Phases).Has(release.Post | release.Apply)
}
