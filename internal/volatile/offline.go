package volatile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/rehook/rehook/internal/release"
)

var (
	apiLine = release.Pattern(`(?im)^.*apiVersions.*$`)
	apiName = release.Pattern(`"(([a-z][-a-z0-9.]*)/v\d+((?:alpha|beta)\d+)?(?:/\w+)?)"`)
)

// unanswered returns the APIs that the templates ask the cluster about, and that the render was not given.
func unanswered(rendered Rendered) []string {
	apis := map[string]bool{}
	for _, text := range rendered.Templates {
		if !bytes.Contains(text, []byte("APIVersions")) && !bytes.Contains(text, []byte("apiVersions.")) {
			continue
		}
		for _, line := range apiLine().FindAll(text, -1) {
			for _, match := range apiName().FindAllStringSubmatch(string(line), -1) {
				// Kubernetes has stopped serving the early versions of its own APIs.
				isGone := match[3] != "" && !release.Key{Group: match[2]}.IsCustom()
				if !isGone && !slices.Contains(rendered.APIVersions, match[1]) {
					apis[match[1]] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(apis))
}

// MissingAPIs returns what the chart would render otherwise if the cluster had an API that it asks
// about. It is for output that is applied as it is: helm install and Argo CD tell a chart the cluster's APIs.
func (p Probed) MissingAPIs() (all []release.MissingAPI) {
	apis := unanswered(p.Rendered)
	if len(apis) == 0 {
		return nil
	}
	render := func(apis ...string) []byte {
		request := p.prober.request
		request.APIVersions, request.Pinned = apis, p.Varies
		// A chart may refuse an API, which then is not the one that it lacks.
		rendered, _ := p.prober.renderer.Render(p.prober.ctx, request)
		return rendered.Manifests
	}
	base := p.Manifests
	if p.Varies {
		base = render()
	}
	if base == nil || len(apis) > 1 && bytes.Equal(base, render(apis...)) {
		return nil
	}
	for _, api := range apis {
		other := render(api)
		objects, others, err := loadApart(base, other, p.prober.request.Namespace)
		if other == nil || err != nil {
			continue
		}
		missing := release.MissingAPI{Name: api}
		partners, added := Pair(objects, others)
		for _, o := range added {
			missing.Adds = append(missing.Adds, o.String())
		}
		for _, o := range objects {
			if partner := partners[o]; partner == nil || partner.Origin().APIVersion != o.Origin().APIVersion {
				missing.Replaces = append(missing.Replaces, o.String())
			} else if len(Differences(o.Get(), partner.Get())) > 0 {
				missing.Alters = append(missing.Alters, o.String())
			}
		}
		if len(missing.Adds)+len(missing.Replaces)+len(missing.Alters) > 0 {
			all = append(all, missing)
		}
	}
	return all
}

// Explain adds to the error of a render what the chart wanted of a cluster, if that is why it failed.
// It tells by rendering again with each thing that the failed render asked for.
func Explain(
	ctx context.Context, render func(context.Context, Request) (Rendered, error),
	request Request, failed Rendered, failure error,
) error {
	const mostLookups = 10
	var partly error
	missed := slices.CompactFunc(slices.Clone(failed.Missed), func(a, b Object) bool {
		return a.String() == b.String()
	})
	for _, o := range slices.Backward(missed[max(0, len(missed)-mostLookups):]) {
		explained := fmt.Errorf("%w\nThe chart calls lookup for %s. "+
			"Without a cluster, as in every render by a GitOps engine, lookup finds nothing. "+
			"Set the chart's values so that it does not need the object", failure, o)
		o.Name = cmp.Or(o.Name, "any")
		o.JSON = fmt.Appendf(nil,
			`{"metadata": {"name": %q, "labels": {}, "annotations": {}}, "data": {}, "spec": {}}`, o.Name)
		again := request
		again.Cluster = append(slices.Clip(request.Cluster), o)
		if _, err := render(ctx, again); err == nil {
			return explained
		} else if partly == nil && err.Error() != failure.Error() {
			partly = explained
		}
	}
	for _, api := range unanswered(failed) {
		again := request
		again.APIVersions = []string{api}
		if _, err := render(ctx, again); err == nil {
			return fmt.Errorf("%w\nThe chart asks whether the cluster has %s. "+
				"If it does, give --api-versions %[2]s", failure, api)
		}
	}
	return cmp.Or(partly, failure)
}

// String names what a lookup asks for.
func (o Object) String() string {
	if o.Name == "" {
		return "a list of the kind " + o.Kind
	}
	return o.Kind + " " + path.Join(o.Namespace, o.Name)
}
