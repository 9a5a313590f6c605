package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

const defaultMinTTL = 600

func (o Options) settings() (pass.Settings, error) {
	s := pass.Settings{
		Wait: o.Wait, Exact: Target(o).Supports.Exact && !o.AnnotationsOnly, MinTTL: defaultMinTTL, Accept: o.Accept,
		Disable:     o.Disable,
		ReleaseName: o.ReleaseName, HelperImage: o.HelperImage, Sidecars: o.Sidecars, NoHooks: o.NoHooks,
		Engine: cmp.Or(o.Engine, engine.ArgoCD), KubeVersion: o.facts.KubeVersion,
		Lifecycle: map[string]release.Events{
			"both": release.Install | release.Upgrade, "install": release.Install, "upgrade": release.Upgrade,
		}[cmp.Or(o.Lifecycle, "both")],
	}
	if o.MinTTL != nil {
		s.MinTTL = *o.MinTTL
	}
	var versionErr error
	s.ArgoCD, versionErr = argocd.ParseVersion(o.ArgoCDVersion)
	s.Event, _ = release.ParseEvent(o.Event)
	for _, check := range []struct {
		option string
		err    error
	}{
		{"engine", oneOf(string(o.Engine), EngineNames()...)},
		{"argocdVersion", versionErr},
		{"lifecycle", oneOf(o.Lifecycle, "both", "install", "upgrade")},
		{"event", oneOf(o.Event, "pre-delete", "post-delete", "pre-rollback", "post-rollback", "test")},
		{"noHooks", unless(!o.NoHooks || o.Event == "", "it excludes the option event, which prints only hooks")},
		{"sidecars", oneOf(o.Sidecars, "native", "off")},
		{"namespace", unless(o.Namespace == "" || release.IsDNSLabel(o.Namespace),
			fmt.Sprintf("%q is not valid as a namespace's name", o.Namespace))},
		{"releaseName", unless(o.ReleaseName == "" || release.IsDNSName(o.ReleaseName),
			fmt.Sprintf("%q is not valid as a release's name", o.ReleaseName))},
		{"minTTL", unless(s.MinTTL >= 0 && s.MinTTL < 1<<31,
			fmt.Sprintf("%d is not a number of seconds that a Job accepts", s.MinTTL))},
		{"exact", unless(!o.Exact || Target(o).Supports.Exact, "it works only with the engine argocd")},
		{"accept", checkRules(o.Accept, nil)},
		{"disable", checkRules(nil, o.Disable)},
	} {
		if check.err != nil {
			return s, fmt.Errorf("option %s: %w", check.option, check.err)
		}
	}
	var err error
	if s.Helpers, err = Helpers(o); err != nil {
		return s, err
	}
	for i, override := range o.Overrides {
		parsed, err := override.parse()
		if err != nil {
			return s, fmt.Errorf("override %d: %w", i+1, err)
		}
		s.Overrides = append(s.Overrides, parsed)
	}
	return s, nil
}

// Helpers returns what the options add to helpers.
func Helpers(o Options) (argocd.HelperCustom, error) {
	return argocd.HelperOptions{
		Labels: o.HelperLabels, Annotations: o.HelperAnnotations, Resources: o.HelperResources,
		ContainerPatch: o.HelperContainerPatch, Patch: o.HelperPatch, OpenShift: o.OpenShift != nil && *o.OpenShift,
	}.Parse()
}

// checkRules catches a misspelt ID, which would silently steer nothing.
func checkRules(accept, disable []string) error {
	for i, id := range slices.Concat(accept, disable) {
		switch rule := find(all, id); {
		case finding.EntryOf(id).ID == "":
			return fmt.Errorf("there is no rule %q; `rehook rules` lists them", id)
		case i >= len(accept) && rule != nil && rule.Required:
			return fmt.Errorf("the rule %s cannot be turned off; leave the object alone instead", id)
		}
	}
	return nil
}

func oneOf(value string, allowed ...string) error {
	return unless(value == "" || slices.Contains(allowed, value),
		fmt.Sprintf("%q is not one of %s", value, strings.Join(allowed, ", ")))
}

func unless(ok bool, problem string) error {
	if ok {
		return nil
	}
	return errors.New(problem)
}
