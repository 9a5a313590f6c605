package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// ScanCommand returns scan as the slim program has it, which only says where the real one is.
// Package scancmd completes it.
func ScanCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "scan [DIR|FILE|-]",
		Short: "Find the Applications of a repository that need rehook, and mend them (helm-rehook)",
		Long: "Finds the Applications, ApplicationSets, HelmReleases and Flux Kustomizations of a repository,\n" +
			"renders each as its engine would, and says what it needs. It never contacts a cluster.\n\n" +
			"Exit codes: 0 passed; 1 a finding meets --fail-on, or something was not checked; 2 bad input or usage.",
		Example: "  helm rehook scan --argocd-version 2.13\n" +
			"  helm rehook scan apps --fix\n" +
			"  helm rehook scan --since origin/main --format markdown\n" +
			"  kubectl get applications -A -o yaml | helm rehook scan -",
		DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			return errors.New(
				"scan renders charts, so the program helm-rehook has it: run helm rehook scan, or helm-rehook scan")
		},
	}
}

// AddChoice adds a flag that takes one of a few words. The first is its default.
func AddChoice(cmd *cobra.Command, name, usage string, words ...string) fmt.Stringer {
	return addChoice(cmd, name, usage, words...)
}
