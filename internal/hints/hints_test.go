package hints

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	y "github.com/rehook/rehook/internal/yaml/yamltest"
)

func load(t *testing.T, objects ...string) *release.Release {
	t.Helper()
	stream, err := yaml.Read(yaml.ParseAll, yaml.Input{Name: "in", Data: []byte(strings.Join(objects, ""))})
	if err != nil {
		t.Fatal(err)
	}
	r, err := release.Load(stream, "shop")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func names(objects []*object) (all []string) {
	for _, o := range objects {
		all = append(all, o.Name)
	}
	return all
}

func postJob(name, command string) string { return y.Job(name, y.Hook("post-install"), command, "") }

func TestPurpose(t *testing.T) {
	type purpose struct{ initialises, backsUp, onlyChecks bool }
	for command, want := range map[string]purpose{
		"flyway migrate":          {initialises: true},
		"cockroach init":          {initialises: true},
		"pg_dump shop":            {backsUp: true},
		"check api --wait=1m":     {onlyChecks: true},
		"wait-for db && createdb": {},
		"check-schema":            {initialises: true},
		"notify":                  {},
	} {
		job := load(t, postJob("job", command)).Objects()[0]
		if got := (purpose{Initialises(job), BacksUp(job), OnlyChecks(job)}); got != want {
			t.Errorf("%s: got %+v, want %+v", command, got, want)
		}
	}
}

func TestWaits(t *testing.T) {
	type wait struct{ found, certain bool }
	waiting := func(script string) string {
		return y.Workload("Deployment", "web", "shop", "", "initContainers: [{name: first, args: ["+script+"]}]")
	}
	members := func(service string) string {
		return y.Workload("StatefulSet", "db", "db", "serviceName: db", "") + y.Service("db", service)
	}
	const early = "publishNotReadyAddresses: true"
	for name, test := range map[string]struct {
		objects []string
		want    wait
	}{
		"names the Job": {
			[]string{waiting("wait, job/shop-setup"), postJob("shop-setup", "run")}, wait{true, true},
		},
		"shares its topic":   {[]string{waiting("wait-for-schema"), postJob("job", "migrate")}, wait{true, false}},
		"waits for another":  {[]string{waiting("wait-for-redis"), postJob("job", "migrate")}, wait{}},
		"first member":       {[]string{members(early), postJob("job", "call db-0")}, wait{true, false}},
		"another member":     {[]string{members(early), postJob("job", "call db-2.db:7000")}, wait{true, false}},
		"members in a loop":  {[]string{members(early), postJob("job", "call db-${i}.db.shop.svc")}, wait{true, false}},
		"only ready members": {[]string{members(""), postJob("job", "call db-2.db:7000")}, wait{}},
		"the Service's name": {[]string{members(early), postJob("job", "call db:7000")}, wait{}},
		"members of another": {[]string{members(early), postJob("job", "call cache-1.cache")}, wait{}},
	} {
		waits := FindWaits(load(t, test.objects...))
		if got := (wait{len(waits) > 0, len(waits) > 0 && waits[0].Certain}); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestEarlyStart(t *testing.T) {
	web := y.Workload("Deployment", "web", "shop", "", "") + y.Service("web", "")
	database := y.Workload("StatefulSet", "db", "postgres", "", "") + y.Service("db", "")
	for name, test := range map[string]struct {
		objects  []string
		isEarly  bool
		backends []string
	}{
		"migrates":                  {[]string{web, postJob("job", "migrate")}, true, nil},
		"migrates its database":     {[]string{web, database, postJob("job", "migrate db:5432")}, true, []string{"db"}},
		"sets the application up":   {[]string{web, postJob("job", "setup http://web")}, false, nil},
		"does something unrelated":  {[]string{web, postJob("job", "notify")}, false, nil},
		"has only its own database": {[]string{database, postJob("job", "migrate db:5432")}, false, nil},
	} {
		r := load(t, test.objects...)
		start := FindEarlyStart(r, r.RunnablesAt(release.Post), nil, false)
		if isEarly := len(start.Hooks) > 0; isEarly != test.isEarly ||
			!slices.Equal(names(start.Backends), test.backends) {
			t.Errorf("%s: starts early: %t, after %v", name, isEarly, names(start.Backends))
		}
	}
}

func TestUnneededClaims(t *testing.T) {
	const template = "volumeClaimTemplates: [{metadata: {name: data}}]"
	for name, test := range map[string]struct {
		user       string
		isUnneeded bool
	}{
		"no user": {"", true},
		"mounted": {y.Workload("Deployment", "web", "shop", "", y.Mounts("data-shop-2")), false},
		"mounted by no pod": {
			y.Workload("Deployment", "web", "shop", "replicas: 0", y.Mounts("data-shop-2")), true,
		},
		"named in a script":     {postJob("job", "label pvc/data-shop-2"), false},
		"a StatefulSet's":       {y.Workload("StatefulSet", "shop", "shop", template, ""), false},
		"another StatefulSet's": {y.Workload("StatefulSet", "cart", "shop", template, ""), true},
	} {
		r := load(t, y.Claim("data-shop-2", "", ""), test.user)
		if got := len(Unneeded(r, r.Objects()[:1])) > 0; got != test.isUnneeded {
			t.Errorf("%s: unneeded is %t", name, got)
		}
	}
}
