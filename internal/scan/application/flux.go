package application

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rehook/rehook/internal/render/sdk"
)

// HelmRelease is the part of Flux's HelmRelease that decides what is rendered.
type HelmRelease struct {
	APIVersion string `json:"apiVersion"`
	Metadata   struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
	Spec struct {
		Chart *struct {
			Spec fluxChart `json:"spec"`
		} `json:"chart"`
		ChartRef        *ObjectID       `json:"chartRef"`
		ReleaseName     string          `json:"releaseName"`
		TargetNamespace string          `json:"targetNamespace"`
		Values          json.RawMessage `json:"values"`
		ValuesFrom      []valuesFrom    `json:"valuesFrom"`
		Install         struct {
			CRDs                    string `json:"crds"`
			SkipCRDs                bool   `json:"skipCRDs"`
			DisableSchemaValidation bool   `json:"disableSchemaValidation"`
			fluxAction
		} `json:"install"`
		Upgrade            fluxAction      `json:"upgrade"`
		Rollback           fluxAction      `json:"rollback"`
		Uninstall          fluxAction      `json:"uninstall"`
		CommonMetadata     *commonMetadata `json:"commonMetadata"`
		PostRenderStrategy string          `json:"postRenderStrategy"`
		PostRenderers      []struct {
			Kustomize fluxEdits `json:"kustomize"`
		} `json:"postRenderers"`
	} `json:"spec"`
}

type fluxAction struct {
	DisableHooks bool `json:"disableHooks"`
}

// isBeta holds for a version of the API that only a helm-controller with Helm 3 serves.
func (h HelmRelease) isBeta() bool { return strings.Contains(h.APIVersion, "beta") }

// OpenHelmRelease fetches the chart of a HelmRelease, and gathers its values.
func (r *Renderer) OpenHelmRelease(ctx context.Context, given HelmRelease, lookup Lookup) (*Release, error) {
	spec, namespace := given.Spec, given.Metadata.Namespace
	release := &Release{
		Tool: Helm, Name: given.releaseName(), Namespace: cmp.Or(spec.TargetNamespace, namespace), renderer: r,
	}
	release.env = r.environment(map[string]string{"NAMESPACE": cmp.Or(release.Namespace, "default")})
	release.helm = HelmOptions{
		Major: sdk.Helm4, SkipSchemaValidation: spec.Install.DisableSchemaValidation,
		SkipCRDs:   spec.Install.SkipCRDs || spec.Install.CRDs == "Skip",
		plainFiles: true, postRender: given.postRender,
	}
	if given.isBeta() {
		release.helm.Major = sdk.Helm3
	}
	var chart fluxChart
	switch {
	case spec.ChartRef != nil:
		chart.SourceRef = *spec.ChartRef
	case spec.Chart != nil:
		chart = spec.Chart.Spec
	default:
		return nil, errors.New("it has neither spec.chart nor spec.chartRef")
	}
	if err := release.fetchFluxChart(ctx, chart, namespace, lookup); err != nil {
		return nil, err
	}
	return release, release.addValues(given, lookup)
}

// releaseName shortens a name that Helm would refuse, as helm-controller does.
func (h HelmRelease) releaseName() string {
	const longest, digits = 53, 12
	name := cmp.Or(h.Spec.ReleaseName, strings.TrimPrefix(h.Spec.TargetNamespace+"-"+h.Metadata.Name, "-"))
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%x", name[:longest-digits-1], sha256.Sum256([]byte(name)))[:longest]
}
