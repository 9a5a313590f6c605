package scan

import (
	"cmp"
	"context"
	"slices"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/host"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/volatile"
)

// judgedSource is one source of an application, with its verdict.
type judgedSource struct {
	check.Release
	source   *application.Release
	options  pipeline.Options
	rendered application.Rendered
	// hasHelpers says that rehook adds objects that are named after the release.
	hasHelpers bool
	// subject is set only if the walk keeps it.
	subject *check.Subject
}

func (w *walk) judge(ctx context.Context, row *Row, release *application.Release) (j judgedSource, err error) {
	j.source = release
	if j.options, err = w.optionsOf(row, release); err != nil {
		return j, err
	}
	subject := row.source()
	if row.Kind == discover.Application {
		subject.Application = w.settingsOf(row, release, j.options)
	}
	if release.Tool != application.Helm {
		if j.rendered, err = release.Render(ctx); err != nil {
			return j, err
		}
		subject.Inputs = inputs(j.rendered)
		return w.decide(row, j, subject)
	}
	chart, err := release.OpenChart(ctx, j.options.Lifecycle == "upgrade")
	if err != nil {
		return j, err
	}
	defer chart.Close()
	if release.Root() == w.root {
		subject.Reference = w.display(release.Dir())
	}
	probed, err := volatile.Probe(ctx, chart, chart.Request)
	if err != nil {
		return j, err
	}
	subject.Chart, j.rendered.Files = &probed, []application.File{
		{Name: application.HelmOutput, Data: probed.Manifests},
	}
	return w.decide(row, j, subject)
}

// optionsOf returns what rehook has, or would have, inside the engine.
func (w *walk) optionsOf(row *Row, release *application.Release) (pipeline.Options, error) {
	options, err := host.Options(release.Rehook, release.ReadFile)
	if release.Rehook != nil && !release.IsPlugin {
		options.Namespace = cmp.Or(options.Namespace, release.HelmNamespace())
	}
	options.Namespace = cmp.Or(options.Namespace, release.Namespace)
	options.ReleaseName = cmp.Or(options.ReleaseName, release.Name)
	options.AllowEmpty = options.AllowEmpty || release.Rehook == nil
	if row.Kind != discover.Application {
		// The releases that it renders get rows of their own.
		options.Engine, options.Accept = row.engine(), []string{finding.RuleNotRendered}
	} else {
		options.ArgoCDVersion, options.Host = cmp.Or(options.ArgoCDVersion, w.platform.Version), finding.HelmParameters
	}
	options = pipeline.WithKubeVersion(options, cmp.Or(release.HelmKubeVersion(), w.options.KubeVersion))
	return pipeline.WithStorageClasses(options, w.platform.WaitsForPod), err
}

// engine returns what applies the row's manifests.
func (r *Row) engine() engine.Engine {
	engines := map[string]engine.Engine{discover.HelmRelease: engine.Helm, discover.Kustomization: engine.Flux}
	return cmp.Or(engines[r.Kind], engine.ArgoCD)
}

func (w *walk) settingsOf(row *Row, release *application.Release, options pipeline.Options) *predict.Application {
	spec := row.app.Spec
	version, _ := argocd.ParseVersion(options.ArgoCDVersion) // the run reports a bad one
	settings := &predict.Application{
		Name: row.app.Metadata.Name, Tracking: w.platform.Tracking,
		Rehook: release.Rehook != nil, Automated: spec.IsAutomated(),
		Generated:   row.item.set != nil || row.item.Owner != "",
		SyncOptions: spec.SyncPolicy.SyncOptions, Finalizers: row.app.Metadata.Finalizers,
		ServerSideDiff: version.DiffsOnServer(w.platform.DiffsOnServer, row.app.Metadata.Annotations,
			spec.SyncPolicy.SyncOptions),
	}
	settings.IgnoreDifferences = slices.Clone(w.platform.Ignored)
	if settings.Automated {
		settings.Prune, settings.SelfHeal = spec.SyncPolicy.Automated.Prune, spec.SyncPolicy.Automated.SelfHeal
	}
	for _, entry := range spec.IgnoreDifferences {
		settings.IgnoreDifferences = append(settings.IgnoreDifferences, finding.IgnoredFields{
			Group: entry.Group, Kind: entry.Kind, Namespace: entry.Namespace, Name: entry.Name,
			JSONPointers: pointersOf(entry),
		})
	}
	return settings
}
