package finding

import "slices"

// Entry describes one rule ID. docs/rules.md is generated from these.
type Entry struct {
	ID string
	// Summary says what rehook does or reports, and Reason why.
	Summary, Reason string
	// Remedy is for the user, and Chart for the chart's author. Either is empty if there is nothing to do.
	Remedy Words
	Chart  string
	// Example is a diff of what the rule changes.
	Example string
	// ReportedFor is set for an ID under which nothing is changed or refused.
	// It lists the engines, or the flags, that report it.
	ReportedFor []string
}

// OnlyReports reports whether no rule has the ID.
func (e Entry) OnlyReports() bool { return len(e.ReportedFor) > 0 }

// Topic is the entries for one of the user's problems.
type Topic struct {
	Title   string
	Entries []Entry
}

// Catalogue describes every ID.
var Catalogue = []Topic{
	{"Data is deleted or overwritten", dataEntries},
	{"A sync hangs or fails", syncEntries},
	{"The application never comes to rest", restEntries},
	{"What Helm forgives, and an engine does not", fieldEntries},
	{"A hook runs at the wrong time, or never", timeEntries},
	{"Deletion hangs, or leaves objects behind", deletionEntries},
	{"Sidecars and Workflows", sidecarEntries},
	{"Flux and kubectl apply", stageEntries},
	{"Helm as the engine", helmEntries},
	{"Your own options and files", optionEntries},
}

// EntryOf returns the zero Entry for an unknown ID.
func EntryOf(id string) Entry {
	for _, topic := range Catalogue {
		if i := slices.IndexFunc(topic.Entries, func(e Entry) bool { return e.ID == id }); i >= 0 {
			return topic.Entries[i]
		}
	}
	return Entry{}
}

// IDs lists the catalogue's IDs.
func IDs() []string {
	var ids []string
	for _, topic := range Catalogue {
		for _, entry := range topic.Entries {
			ids = append(ids, entry.ID)
		}
	}
	return ids
}

// Where an ID is reported.
var (
	forArgoCD     = []string{"argocd"}
	forFlux       = []string{"flux"}
	forPlain      = []string{"plain"}
	forStages     = []string{"flux", "plain"}
	forAllButHelm = []string{"argocd", "flux", "plain"}
	forAll        = []string{"argocd", "helm", "flux", "plain"}
)

// Changes to a chart that several IDs call for.
const (
	repeatable = "Make it a hook of both install and upgrade, and let it exit with 0 where there is nothing to do."
	oneJob     = "Give each Job a weight of its own, or do these steps in one Job, as init containers in their order."
	noHooks    = "Make it an ordinary Job whose name ends in a checksum of its spec, and let what needs its result " +
		"wait in an init container."
	ownNeeds = "Give it its own account, rights, Secrets and ConfigMaps, with the same `helm.sh/hook` and a lower " +
		"`helm.sh/hook-weight`."
	ordinary   = "Remove its hook annotations, and add `helm.sh/resource-policy: keep`."
	fromValues = "Take the value from `values.yaml`, or the name of an existing Secret."
	narrower   = "Bind a narrow Role to the hook's own ServiceAccount."
)
