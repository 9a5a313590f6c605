package volatile

import (
	"context"
	"crypto/sha256"

	"github.com/spf13/pflag"
)

// Charts gives the command line the means to render a chart. Only helm-rehook
// has it, so that the filter does not link the Helm SDK.
type Charts interface {
	// AddFlags adds helm template's flags to a command, and returns a renderer that obeys them.
	AddFlags(flags *pflag.FlagSet) Renderer
	// SwallowedNamespace returns the -n that Helm took off its plugin's command line, if any.
	SwallowedNamespace() string
}

// Renderer renders a chart as helm template does. It may be called several times, and from several goroutines.
type Renderer interface {
	Render(ctx context.Context, request Request) (Rendered, error)
}

// Request is what differs between the renders of one command.
type Request struct {
	Name, Chart, Namespace string
	IsUpgrade              bool
	Revision               int // 0 means 1
	// IsInstall asks for the install even if the renderer was told to render upgrades.
	IsInstall bool
	// APIVersions are those that the cluster has beyond the renderer's own.
	APIVersions []string
	// Cluster is what lookup finds.
	Cluster []Object
	// Pinned gives the clock and the random functions fixed results. Such a render must never be applied.
	Pinned bool
	// Replay gives the results of an earlier render's calls, in their order.
	// A call is made afresh if it has no values, or if its arguments are no longer the same.
	Replay []Call
}

// Object is an object in a cluster. Namespace is empty for a cluster-scoped one.
type Object struct {
	APIVersion, Kind, Namespace, Name string
	JSON                              []byte
}

// Call is a template's call of the clock or of a random function.
type Call struct {
	Function string
	// Arguments stands for them.
	Arguments [sha256.Size]byte
	// Values holds the result as text: one value, or a certificate and its key.
	Values []string
}

// Answers reports whether the call's result can serve as that of another.
func (c Call) Answers(other Call) bool {
	return c.Values != nil && c.Function == other.Function && c.Arguments == other.Arguments
}

// Rendered is a rendered chart.
type Rendered struct {
	Manifests []byte
	// Namespace is the one that the templates saw, if the renderer knows it.
	Namespace string
	IsUpgrade bool
	// Templates holds the source of the chart's and its dependencies' templates, by their "# Source:" names.
	Templates map[string][]byte
	parsed    *Templates
	// Varies says that the render used the clock or a random function, or may have. LooksUp says so of lookup.
	Varies, LooksUp bool
	// APIVersions are those that the templates were told of, and Missed what lookup did not find.
	// Both are empty where the renderer cannot tell.
	APIVersions []string
	Missed      []Object
	// PartlyPinned says that a pinned render may have made calls that could not be pinned.
	PartlyPinned bool
	// Calls is empty where the renderer cannot watch them.
	Calls []Call
}

// SetParsed spares a second parse of templates that the renderer has read under other names, if it has.
// names maps each "# Source:" name to such a name.
func (r *Rendered) SetParsed(t *Templates, names map[string]string) {
	if t != nil {
		r.parsed = &Templates{byName: t.byName, resolved: t.resolved, aliases: names}
	}
}
