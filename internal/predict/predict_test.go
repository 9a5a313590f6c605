package predict

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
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

// alone plays a release with no rehook, under Argo CD unless the setup says otherwise.
func alone(t *testing.T, r *release.Release, setup Setup) []difference {
	t.Helper()
	if setup.Steps = finding.Syncs | finding.Delete; setup.Simulator == nil {
		setup.Simulator = ArgoCD
	}
	r.Mark(setup.Changes)
	prediction, err := Read(r).Predict(setup, r)
	if err != nil {
		t.Fatal(err)
	}
	return prediction.Differences
}

// seen is what a table says of a difference. It is zero if there is none of that cause.
type seen struct {
	Object string
	Steps  finding.Steps
	Grade  finding.Grade
	Guess  bool
}

func find(differences []difference, why *cause) seen {
	i := slices.IndexFunc(differences, func(d difference) bool { return d.Cause == why && !d.Prevented })
	if i < 0 {
		return seen{}
	}
	return seen{differences[i].Object.Name, differences[i].Steps, differences[i].Grade, differences[i].Guess}
}

func version(major, minor int) Setup {
	return Setup{Version: argocd.Version{Major: major, Minor: minor}}
}

func TestCauses(t *testing.T) {
	const pre, post = "pre-install,pre-upgrade", "post-install,post-upgrade"
	const install, upgrade, deletion, syncs = finding.Install, finding.Upgrade, finding.Delete, finding.Syncs
	const noted, differs, risk, harm = finding.Noted, finding.Differs, finding.Risk, finding.Harm
	web, account := y.Workload("Deployment", "web", "shop", "", ""), y.Object("v1", "ServiceAccount", "shop", "", "")
	job := func(events string, policies ...string) string {
		return y.Job("job", y.Hook(events, policies...), "run", "")
	}
	withAccount := func(events string) string { return y.Job("job", y.Hook(events), "run", "serviceAccountName: shop") }
	withTTL := func(job string) string {
		return strings.Replace(job, "spec: {", "spec: {ttlSecondsAfterFinished: 0, ", 1)
	}
	ordinary := withTTL(y.Job("seed", "", "run", ""))
	waiting := func(script string) string {
		return y.Workload("Deployment", "web", "shop", "", "initContainers: [{name: wait, args: ["+script+"]}]")
	}
	migrate := y.Job("shop-migrate", y.Hook(post), "run", "")
	claim := y.Claim("data-db-2", "", "")
	members := y.Workload("StatefulSet", "db", "db", "volumeClaimTemplates: [{metadata: {name: data}}]", "")
	classes := func(waits bool) Setup { return Setup{Facts: Facts{WaitsForPod: map[string]bool{"": waits}}} }
	application := func(a Application) Setup { return Setup{Facts: Facts{Application: &a}} }

	for name, test := range map[string]struct {
		objects []string
		setup   Setup
		cause   *cause
		want    seen
	}{
		"install-only claim": {[]string{web, y.Claim("data", y.Hook("pre-install"), "")}, Setup{}, recreated,
			seen{"data", upgrade, harm, false}},
		"claim that Helm renews": {
			[]string{web, y.Claim("data", y.Hook(pre), "")}, Setup{}, recreated, seen{"data", upgrade, risk, false},
		},
		"account after its Job": {
			[]string{account, withAccount(pre)}, Setup{}, lateNeed, seen{"job", install, harm, false},
		},
		"account before its Job": {[]string{account, withAccount(post)}, Setup{}, lateNeed, seen{}},
		"account gone at deletion": {
			[]string{account, withAccount("post-delete")}, Setup{}, goneNeed, seen{"job", deletion, harm, false},
		},
		"TTL with no finalizer": {
			[]string{web, withTTL(job(pre))}, version(2, 13), vanishingHook, seen{"job", syncs, harm, false},
		},
		"TTL with a finalizer": {[]string{web, withTTL(job(pre))}, version(3, 6), vanishingHook, seen{}},
		"finalizer race": {
			[]string{web, job(pre, "hook-succeeded")}, version(3, 1), earlyDeletion, seen{"job", syncs, risk, false},
		},
		"finalizer race mended": {[]string{web, job(pre, "hook-succeeded")}, version(3, 4), earlyDeletion, seen{}},
		"awaited Job with a TTL": {
			[]string{ordinary, job(post)}, Setup{}, vanishingJob, seen{"seed", syncs, risk, false},
		},
		"last Job with a TTL": {[]string{ordinary, job(pre)}, Setup{}, vanishingJob, seen{}},
		"TTL under self-heal": {[]string{ordinary}, application(Application{
			Automated: true, SelfHeal: true,
		}), endlessJob, seen{"seed", syncs, risk, false}},
		"TTL with manual sync": {[]string{ordinary}, application(Application{}), endlessJob, seen{}},
		"no pre-delete": {
			[]string{web, job("pre-delete")}, version(3, 2), noPreDelete, seen{"job", deletion, harm, false},
		},
		"pre-delete": {[]string{web, job("pre-delete")}, version(3, 3), noPreDelete, seen{}},
		"only hooks": {[]string{job(pre)}, Setup{}, hooksOnly, seen{"job", syncs, harm, false}},
		"install-only Job": {
			[]string{web, job("post-install")}, Setup{}, repeatedInstallHook, seen{"job", upgrade, risk, true},
		},
		"install-only check": {[]string{web, y.Job("job", y.Hook("post-install"), "check api", "")}, Setup{},
			repeatedInstallHook, seen{"job", upgrade, differs, false}},
		"wait by name": {[]string{waiting("wait, job/shop-migrate"),
			migrate}, Setup{}, deadlock, seen{"shop-migrate", install, harm, false}},
		"wait by a word": {[]string{waiting("wait-for-migrations"),
			migrate}, Setup{}, deadlock, seen{"shop-migrate", install, harm, true}},
		"no sign of a wait": {
			[]string{web, job(post)}, Setup{}, unknownWait, seen{"job", install, noted, true},
		},
		"claim of an unknown class": {
			[]string{claim, job(post)}, Setup{}, pendingClaim, seen{"data-db-2", syncs, harm, true},
		},
		"claim that waits": {
			[]string{claim, job(post)}, classes(true), pendingClaim, seen{"data-db-2", syncs, harm, false},
		},
		"claim that binds at once": {[]string{claim, job(post)}, classes(false), pendingClaim, seen{}},
		"claim of a StatefulSet":   {[]string{claim, members, job(post)}, Setup{}, pendingClaim, seen{}},
		"delete hook under Flux": {
			[]string{web, job("pre-delete")}, Setup{Simulator: Flux}, noDeleteStep, seen{"job", deletion, harm, false},
		},
		"finished Job for kubectl": {
			[]string{web, job(pre)}, Setup{Simulator: Plain}, finishedJob, seen{"job", upgrade, harm, false},
		},
		"finished Job for Helm": {[]string{web, job(pre, "hook-failed")}, Setup{Simulator: Helm}, leftoverJob,
			seen{"job", upgrade, harm, false}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := find(alone(t, load(t, test.objects...), test.setup), test.cause); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestValues(t *testing.T) {
	secret := func(annotations, data string) string {
		return y.Object("v1", "Secret", "db", annotations, "data: {"+data+"}")
	}
	const ignored = `argocd.argoproj.io/ignore-differences: "jsonPointers: [/data/password]"`
	kept, renewed := &release.ChangingField{Path: []string{"data", "password"}, Once: true}, &release.ChangingField{
		Path: []string{"data", "password"},
	}
	for name, test := range map[string]struct {
		object string
		field  *release.ChangingField // nil if the template calls lookup instead
		setup  Setup
		cause  *cause
		want   seen
	}{
		"kept by Helm": {secret("", "password: eA=="), kept, version(3, 6), overwrittenValue, seen{"db",
			finding.Syncs, finding.Harm, false}},
		"kept, under Flux": {secret("", "password: eA=="), kept, Setup{Simulator: Flux}, overwrittenValue,
			seen{"db", finding.Syncs, finding.Harm, false}},
		"kept, under Helm": {secret("", "password: eA=="), kept, Setup{Simulator: Helm}, overwrittenValue, seen{}},
		"renewed by Helm": {secret("", "password: eA=="), renewed, version(3, 6), rotatedSecret, seen{"db",
			finding.Syncs, finding.Harm, false}},
		"ignored": {secret(ignored, "password: eA=="), renewed, version(3, 6), rotatedSecret, seen{}},
		"ignored, but not yet": {secret(ignored, "password: eA=="), renewed, version(3, 5), rotatedSecret, seen{"db",
			finding.Syncs, finding.Harm, false}},
		"empty password": {secret("", `user: eA==, password: ""`), nil, Setup{}, emptySecret, seen{"db",
			finding.Syncs, finding.Risk, false}},
		"empty setting": {secret("", `user: eA==, ldap: ""`), nil, Setup{}, emptySecret, seen{"db",
			finding.Syncs, finding.Risk, true}},
		"nothing empty": {secret("", "password: eA=="), nil, Setup{}, emptySecret, seen{}},
	} {
		t.Run(name, func(t *testing.T) {
			r := load(t, test.object)
			id := r.Objects()[0].Identity()
			if test.setup.Changes = (&release.Changes{
				LooksUp: map[release.Identity]bool{id: true},
			}); test.field != nil {
				test.setup.Changes.Fields = map[release.Identity][]release.ChangingField{id: {*test.field}}
			}
			if got := find(alone(t, r, test.setup), test.cause); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
