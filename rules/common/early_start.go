package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
)

// NoteEarlyStart says that the post hooks do not wait for the workloads, but for the backends.
func NoteEarlyStart(p *pass.Pass, cause hints.Wait, backends []*object) {
	message, related := "A workload "+cause.How+", so the post hooks do not wait for healthy workloads, as under Helm.",
		[]*object{cause.Workload}
	if cause.Workload == nil {
		message, related = "The post hooks do not wait for healthy workloads, as under Helm.", nil
	}
	if len(backends) == 0 {
		p.Note(cause.Hook, message, related...).Advise("If no workload needs these hooks, use %s.", finding.Wait)
		return
	}
	p.Note(cause.Hook, message+" They still wait for "+backends[0].String()+".", related...).
		Advise("If that too needs them, use %s. If nothing does, use %s.", finding.NoWait, finding.Wait)
}
