// Command argocd holds the Argo CD 2.13.3 components that the suite runs, one subcommand each.
package main

import (
	"os"

	"github.com/spf13/cobra"

	controller "github.com/argoproj/argo-cd/v2/cmd/argocd-application-controller/commands"
	applicationset "github.com/argoproj/argo-cd/v2/cmd/argocd-applicationset-controller/commands"
	cmpserver "github.com/argoproj/argo-cd/v2/cmd/argocd-cmp-server/commands"
	reposerver "github.com/argoproj/argo-cd/v2/cmd/argocd-repo-server/commands"
	"github.com/argoproj/argo-cd/v2/common"
)

func main() {
	root := &cobra.Command{Use: "argocd", Version: common.GetVersion().Version}
	for name, component := range map[string]*cobra.Command{
		"application-controller":    controller.NewCommand(),
		"applicationset-controller": applicationset.NewCommand(),
		"cmp-server":                cmpserver.NewCommand(),
		"repo-server":               reposerver.NewCommand(),
	} {
		component.Use = name
		root.AddCommand(component)
	}
	if root.Execute() != nil {
		os.Exit(1)
	}
}
