package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/previous"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// renderChart renders a chart, with the values of the previous output: the one that the config names, or else the one
// that this run replaces.
// The options that it returns know the chart's changing fields.
func renderChart(
	ctx context.Context, renderer volatile.Renderer, request volatile.Request, c pipeline.Config,
) (yaml.Input, pipeline.Options, error) {
	probed, err := volatile.Probe(ctx, renderer, request)
	var last *previous.Output
	if err == nil || probed.LooksUp {
		var readErr error
		if last, readErr = readPrevious(&c, probed); readErr != nil {
			return yaml.Input{}, c.Options, readErr
		}
	}
	manifests, changes := probed.Manifests, probed.Changes
	if last != nil {
		printed := func(probed volatile.Probed) (map[int]bool, error) { return printedLines(c.Options, probed) }
		carrier := previous.Carrier{
			Renderer: renderer, Request: request, Previous: last, Target: target(c), Printed: printed,
		}
		manifests, changes, err = carrier.Carry(ctx, probed, err)
	}
	if err != nil {
		return yaml.Input{}, c.Options, err
	}
	if last == nil && c.Previous != "" {
		changes.Carried = true
		mayBeInUse := c.MayBeRunning && makesOnce(changes)
		changes.Said = append(changes.Said, previous.Absent(c.Previous, target(c), mayBeInUse))
	}
	changes.MissingAPIs = probed.MissingAPIs()
	changes.Committed = cmp.Or(c.Previous, target(c)) != ""
	return yaml.Input{Name: "chart", Data: manifests}, pipeline.WithChanges(c.Options, changes), nil
}

// readPrevious notes in the config which output it has read. It returns nil if there is none.
func readPrevious(c *pipeline.Config, probed volatile.Probed) (*previous.Output, error) {
	if c.Previous != "" {
		last, err := previous.Read(c.Previous, probed.Namespace)
		if err != nil {
			return nil, fmt.Errorf("--previous: %w", err)
		}
		return last, nil
	}
	if c.Event != "" || c.Patches || !previous.HoldsObjects(target(*c)) {
		return nil, nil
	}
	last, err := previous.Read(target(*c), probed.Namespace)
	if err == nil {
		c.Previous = target(*c)
	} else if probed.Changes == nil || len(probed.Changes.Fields) > 0 {
		return nil, fmt.Errorf("%w\nThe output that this run would replace may hold generated values that are in use. "+
			"Mend it, or delete it to get new values", err)
	}
	return last, nil
}

// makesOnce reports whether the chart generates a value that Helm would never replace.
func makesOnce(changes *release.Changes) bool {
	for _, fields := range changes.Fields {
		if slices.ContainsFunc(fields, func(f release.ChangingField) bool { return f.Once && f.IsData() }) {
			return true
		}
	}
	return false
}

// printedLines returns where those objects start that the rules leave in. The others were not in the previous
// output either, and are no news.
func printedLines(options pipeline.Options, probed volatile.Probed) (map[int]bool, error) {
	options.AllowEmpty = true // objects may yet be carried over
	input := yaml.Input{Name: "chart", Data: probed.Manifests}
	result, err := pipeline.Run(pipeline.WithChanges(options, probed.Changes), input)
	if err != nil && !errors.Is(err, pipeline.ErrFindings) {
		return nil, err
	}
	lines := map[int]bool{}
	for _, m := range result.Manifests() {
		lines[m.Place.Line] = true
	}
	return lines, nil
}
