package cli

import "github.com/spf13/cobra"

func markerCommand() *cobra.Command { return &cobra.Command{Use: "marker", Hidden: true} }
