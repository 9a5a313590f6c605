// Package cmp is the host for Argo CD's config management plugin server.
package cmp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/host"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// Command returns the command that the plugin server runs.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cmp",
		Short: "Render and transform an application's source, as an Argo CD plugin",
		Long: "Renders the chart, kustomization or plain manifests in the working directory and transforms them.\n" +
			"Argo CD's plugin server passes the application and its parameters in the environment.",
		Example: "  ARGOCD_APP_NAME=shop ARGOCD_APP_NAMESPACE=shop \\\n" +
			`    ARGOCD_APP_PARAMETERS='[{"name":"valueFiles","array":["prod.yaml"]}]' helm-rehook cmp`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return generate(cmd) },
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "parameters",
		Short:   "Announce the plugin's parameters to Argo CD's UI",
		Example: "  helm-rehook cmp parameters",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(announcements())
		},
	})
	return cmd
}

func generate(cmd *cobra.Command) error {
	defer host.UseScratch()()
	given, err := parseParameters(os.Getenv("ARGOCD_APP_PARAMETERS"))
	if err != nil {
		return err
	}
	repository, err := application.WorkingFolder(os.Getenv("ARGOCD_APP_SOURCE_PATH"))
	if err != nil {
		return err
	}
	options, err := host.Options(given.rehook, repository.ReadFile)
	if err != nil {
		return err
	}
	options.Namespace = cmp.Or(options.Namespace, os.Getenv("ARGOCD_APP_NAMESPACE"))
	options = pipeline.WithKubeVersion(options, cmp.Or(given.helm.KubeVersion, os.Getenv("KUBE_VERSION")))
	host.InArgoCD(&options, strings.Split(os.Getenv("KUBE_API_VERSIONS"), ","))
	options.ReleaseName = cmp.Or(options.ReleaseName, given.release())

	var files []application.File
	switch {
	case repository.Has("Chart.yaml"):
		if given.recurse {
			return fmt.Errorf("the parameter %s is for plain manifests, and the source is a chart", recurseParameter)
		}
		given.helm.ReleaseName, given.helm.Major = given.release(), sdk.HelmOfArgoCD(options.ArgoCDVersion)
		renderer, err := repository.Chart(given.helm, os.Getenv, options.Lifecycle == "upgrade")
		if err != nil {
			return err
		}
		defer renderer.Close()
		probed, err := volatile.Probe(cmd.Context(), renderer, renderer.Request)
		if err != nil {
			return err
		}
		options, files = pipeline.WithChanges(options, probed.Changes), []application.File{
			{Name: "chart", Data: probed.Manifests},
		}
	case given.forCharts != "":
		return fmt.Errorf("the parameter %s is for charts, and the source has no Chart.yaml", given.forCharts)
	case repository.IsKustomization():
		options, files, err = kustomize(cmd.Context(), repository, options)
	default:
		files, err = repository.Directory(given.recurse, given.rehook[host.ConfigFileKey])
	}
	if err != nil {
		return err
	}
	var inputs []yaml.Input
	for _, file := range files {
		inputs = append(inputs, yaml.Input{Name: file.Name, Data: file.Data})
	}
	return host.TransformForArgoCD(options, cmd.OutOrStdout(), cmd.ErrOrStderr(), inputs...)
}

// kustomize builds a kustomization. The options that it returns know the changing fields of its helmCharts.
func kustomize(
	ctx context.Context, repository application.Folder, options pipeline.Options,
) (pipeline.Options, []application.File, error) {
	build, err := repository.Kustomize(os.Getenv, sdk.HelmOfArgoCD(options.ArgoCDVersion))
	if err != nil {
		return options, nil, err
	}
	defer build.Close()
	probed, err := volatile.Probe(ctx, build, volatile.Request{
		Namespace: options.Namespace, IsUpgrade: options.Lifecycle == "upgrade",
	})
	if len(probed.Templates) > 0 {
		options = pipeline.WithChanges(options, probed.Changes)
	}
	return options, []application.File{{Name: application.KustomizeOutput, Data: probed.Manifests}}, err
}
