package scenarios

import (
	"testing"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

// manual runs the commands of a page under docs/, so that the page cannot go stale.
type manual struct {
	t    *testing.T
	bed  *testbed.Bed
	page string
	// dir is where the commands run.
	dir string
	env testbed.Environment
}

// run executes the shell block that follows the comment <!-- step: NAME -->.
func (m manual) run(step string) {
	t := m.t
	t.Helper()
	cmd := m.bed.Command(t.Context(), m.env, "bash", "-e", "-o", "pipefail", "-c",
		must.Get(checkout.Block(m.page, "step: "+step))(t))
	cmd.Dir = m.dir
	must.Get(child.Output(cmd))(t)
}
