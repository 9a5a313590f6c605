package cli

import "github.com/spf13/cobra"

// inspectCommands are the commands that read manifests and print a report.
func inspectCommands(Charts) []*cobra.Command { return nil }
