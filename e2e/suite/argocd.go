package suite

import (
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/trace"
)

func eachArgoCD(column func(driver.ArgoCD) Column) func(Choices) []Column {
	return func(choices Choices) []Column {
		var columns []Column
		for _, version := range choices.ArgoCD {
			columns = append(columns, column(driver.ArgoCD{Version: version, SyncOptions: choices.SyncOptions}))
		}
		return columns
	}
}

// Alone is Argo CD with the manifests as they are.
func Alone(engine driver.ArgoCD) Column {
	return Column{Title: string(engine.Version) + " alone", Engine: engine, Check: []string{
		"--argocd-version", engine.Version.Minor(),
	}}
}

// WithRehook is Argo CD behind rehook, which must do the same as Helm.
func WithRehook(engine driver.ArgoCD) Column {
	return Column{
		Title:     string(engine.Version) + " rehook",
		Engine:    engine,
		Rehook:    []string{"--argocd-version", engine.Version.Minor()},
		Alone:     new(Alone(engine)),
		Tolerates: func(d trace.Difference) bool { return beyond(engine.Version, d) },
	}
}

const noHelpers = "--exact=false"

// WithoutHelpers is Argo CD behind rehook --exact=false, which may leave only harm that Argo CD does alone too.
func WithoutHelpers(engine driver.ArgoCD) Column {
	return Column{
		Title:      string(engine.Version) + " no-helpers",
		Engine:     engine,
		Rehook:     []string{"--argocd-version", engine.Version.Minor(), noHelpers},
		Alone:      new(Alone(engine)),
		Tolerates:  func(d trace.Difference) bool { return !d.Kind.Harmful() || beyond(engine.Version, d) },
		SharesHarm: true,
	}
}

// beyond reports whether no manifest could avoid the difference: PreDelete came with Argo CD 3.3.
func beyond(version programs.ArgoCDVersion, d trace.Difference) bool {
	return d.Kind == trace.Skipped && d.PreDelete && !version.AtLeast(3, 3)
}
