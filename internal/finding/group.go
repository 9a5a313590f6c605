package finding

import "strings"

// Group is the findings that say the same of several objects. Its own fields are those of the first.
type Group struct {
	Finding
	Members []Finding
}

// Groups joins equal findings, and keeps the order.
func Groups(findings []Finding) []Group {
	type key struct {
		rule, title, message, remedy, flags, snippet string
		severity                                     Severity
		fix                                          Fix
		accepted, breaks                             bool
	}
	var groups []Group
	index := map[key]int{}
	for _, f := range findings {
		k := key{f.Rule, f.Title, f.Message, f.Remedy, strings.Join(f.FixFlags,
			" "), "", f.Severity, f.Fix, f.Accepted, f.Breaks}
		if f.Settings.IsZero() {
			k.snippet = f.Snippet
		}
		i, known := index[k]
		if !known {
			i, index[k], groups = len(groups), len(groups), append(groups, Group{Finding: f})
		}
		groups[i].Members = append(groups[i].Members, f)
	}
	return groups
}

// Names returns KIND/NAME of the members' objects, each once.
func (g Group) Names() []string {
	return g.names(func(f Finding) []Object { return []Object{f.Object} })
}

// RelatedNames is Names for the related objects.
func (g Group) RelatedNames() []string {
	return g.names(func(f Finding) []Object { return f.Related })
}

func (g Group) names(objectsOf func(Finding) []Object) []string {
	var names []string
	seen := map[string]bool{Object{}.String(): true}
	for _, f := range g.Members {
		for _, o := range objectsOf(f) {
			if name := o.String(); !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return names
}
