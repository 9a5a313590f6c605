package scan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
)

// valuesSet is the values files of one render of an app-of-apps chart, by their locations.
type valuesSet struct {
	// chart is empty for files that are for every such chart.
	chart string
	files []string
}

// parseValuesSet reads [CHART=]FILE[,FILE]. Without a chart, files are for the one whose folder holds the last.
func parseValuesSet(text string, locate func(string) (string, error)) (set valuesSet, err error) {
	isChart := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "Chart.yaml"))
		return err == nil
	}
	chart, names, hasChart := strings.Cut(text, "=")
	if !hasChart {
		names = text
	} else if set.chart, err = locate(chart); err != nil {
		return set, err
	} else if !isChart(set.chart) {
		return set, fmt.Errorf("%s has no Chart.yaml", chart)
	}
	for name := range strings.SplitSeq(names, ",") {
		file, err := locate(strings.TrimSpace(name))
		if err != nil {
			return set, err
		}
		set.files = append(set.files, file)
	}
	for dir := set.files[len(set.files)-1]; set.chart == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isChart(dir) {
			set.chart = dir
		}
	}
	return set, nil
}

// appOfApps is a chart with what it makes of each set of values.
type appOfApps struct {
	discover.Chart
	sets []valuesSet
	// made has an entry for each of sets.
	made [][]discover.Object
	// isChosen says that the user has named the sets.
	isChosen bool
	// err is why it is not known whether the chart makes Applications.
	err error
}

func (w *walk) isNamed(location string) bool {
	_, is := w.named.Load(location)
	return is
}

// charts follows the Applications that charts make with values which no Application gives them.
// Charts that need a dependency for that come last, when most of them have been named and need no look.
func (w *walk) charts(ctx context.Context, all []discover.Chart) (rows []*Row) {
	var unknown []*appOfApps
	for _, isOwn := range []bool{true, false} {
		var pending []*appOfApps
		for _, chart := range all {
			if chart.IsAppOfApps == isOwn {
				pending = append(pending, &appOfApps{Chart: chart})
			}
		}
		w.each(len(pending), func(i int) { w.chooseValues(ctx, pending[i]) })
		pending = slices.DeleteFunc(pending, func(c *appOfApps) bool {
			if c.err != nil {
				unknown = append(unknown, c)
			}
			return len(c.sets) == 0
		})
		for _, c := range pending {
			c.made = make([][]discover.Object, len(c.sets))
			w.each(len(c.sets), func(i int) {
				c.made[i] = w.Build(ctx, c.Folder, application.Helm, c.sets[i].files...)
			})
		}
		for len(pending) > 0 {
			i := outermost(pending)
			rows = append(rows, w.followChart(ctx, pending[i])...)
			pending = slices.Delete(pending, i, i+1)
		}
	}
	for _, c := range unknown {
		if !w.isNamed(c.Dir()) {
			err := fmt.Errorf("its dependencies may make Applications: %w", c.err)
			rows = append(rows, w.follow(ctx, items([]discover.Object{discover.UnreadChart(c.Folder, err)}))...)
		}
	}
	return rows
}

// chooseValues takes the user's sets, or else the defaults and each values file that the repository has for the chart.
func (w *walk) chooseValues(ctx context.Context, c *appOfApps) {
	for _, set := range w.options.values {
		if set.chart == c.Dir() {
			c.sets, c.isChosen = append(c.sets, set), true
		}
	}
	if c.isChosen || w.isNamed(c.Dir()) && !c.IsAppOfApps && !c.HasOtherFiles() {
		return
	}
	var makes bool
	if makes, c.err = w.MakesReleases(ctx, c.Chart); !makes {
		return
	}
	c.sets = slices.DeleteFunc(slices.Clone(w.options.values), func(set valuesSet) bool { return set.chart != "" })
	if c.isChosen = len(c.sets) > 0; c.isChosen {
		return
	}
	if !w.isNamed(c.Dir()) {
		c.sets = []valuesSet{{}}
	}
	for _, file := range slices.DeleteFunc(w.ValuesFiles(c.Chart), w.isNamed) {
		c.sets = append(c.sets, valuesSet{files: []string{file}})
	}
}

// outermost returns the first chart that no Application of the others may name.
func outermost(charts []*appOfApps) int {
	return max(0, slices.IndexFunc(charts, func(c *appOfApps) bool {
		names := func(o discover.Object) bool { return bytes.Contains(o.Text, []byte(c.Name())) }
		return !slices.ContainsFunc(charts, func(other *appOfApps) bool {
			return other != c && slices.ContainsFunc(slices.Concat(other.made...), names)
		})
	}))
}

var errMakesNone = errors.New("it has templates for Applications, but makes none with the values that were found; " +
	"--values names others")

func (w *walk) followChart(ctx context.Context, c *appOfApps) []*Row {
	var defaults, others []discover.Object
	for i, set := range c.sets {
		switch {
		case len(set.files) == 0 && !w.isNamed(c.Dir()):
			defaults = c.made[i]
		case len(set.files) > 0 && (c.isChosen || !w.isNamed(set.files[0])):
			others = append(others, c.made[i]...)
		}
	}
	if len(defaults)+len(others) == 0 && (c.isChosen || c.IsAppOfApps && !w.isNamed(c.Dir())) {
		defaults = []discover.Object{discover.UnreadChart(c.Folder, errMakesNone)}
	}
	if len(others) == 0 {
		return w.follow(ctx, items(defaults))
	}
	// The defaults alone may be an environment, or a base that is not meant to work by itself. So where
	// a values file makes the same Application otherwise, the defaults' one counts only if it can be judged.
	texts, ids := map[string]bool{}, map[application.ObjectID]bool{}
	for _, o := range others {
		texts[string(o.Text)], ids[o.ObjectID] = true, true
	}
	var sure, unsure []discover.Object
	for _, o := range defaults {
		if o.Err != nil || ids[o.ObjectID] && !texts[string(o.Text)] {
			unsure = append(unsure, o)
		} else {
			sure = append(sure, o)
		}
	}
	rows := w.follow(ctx, items(append(sure, others...)))
	isUnjudged := func(row *Row) bool { return row.Error != "" }
	return append(rows, slices.DeleteFunc(w.follow(ctx, items(unsure)), isUnjudged)...)
}

// opaque builds the kustomizations that no application has built, for the Applications that they may bring in.
func (w *walk) opaque(ctx context.Context, folders []application.Folder) []*Row {
	isBuilt := func(folder application.Folder) bool {
		_, file, _ := folder.Kustomization() // it has been read
		_, is := w.built.Load(filepath.Join(folder.Dir(), file))
		return is || w.isNamed(folder.Dir())
	}
	folders = slices.DeleteFunc(folders, isBuilt)
	built := make([][]discover.Object, len(folders))
	w.each(len(folders), func(i int) { built[i] = w.Build(ctx, folders[i], application.Kustomize) })
	failed := map[string]application.Folder{}
	var objects, failures []discover.Object
	for i, made := range built {
		if len(made) == 1 && made[0].Err != nil && made[0].Text == nil {
			made[0].Err = fmt.Errorf("its charts or remote bases may hold Applications: %w", made[0].Err)
			failures, failed[made[0].From] = append(failures, made[0]), folders[i]
		} else {
			objects = append(objects, made...)
		}
	}
	rows := w.follow(ctx, items(objects))
	failures = slices.DeleteFunc(failures, func(o discover.Object) bool { return isBuilt(failed[o.From]) })
	return append(rows, w.follow(ctx, items(failures))...)
}

// withChosen adds the charts that the user has named values for.
func (w *walk) withChosen(charts []discover.Chart) []discover.Chart {
	for _, set := range w.options.values {
		isListed := slices.ContainsFunc(charts, func(c discover.Chart) bool { return c.Dir() == set.chart })
		if !isListed && set.chart != "" && w.isFolder && contains(w.target, set.chart) {
			folder, _ := w.Repository.Sub(set.chart[len(w.root):]) // it was located
			charts = append(charts, discover.Chart{Folder: folder})
		}
	}
	return charts
}
