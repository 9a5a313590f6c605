package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/pipeline"
)

func rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "rules [RULE]...",
		Short:     "List the rules, or say why one exists and what to do about its findings",
		Example:   "  rehook rules\n  rehook rules standing-rights",
		ValidArgs: pipeline.RuleIDs(),
		RunE: func(cmd *cobra.Command, ids []string) error {
			if len(ids) == 0 {
				return ruleList(cmd.OutOrStdout(), pipeline.Describe())
			}
			for _, id := range ids {
				if !slices.Contains(cmd.ValidArgs, id) {
					return fmt.Errorf("there is no rule %q", id)
				}
			}
			return ruleDetails(cmd.OutOrStdout(), slices.DeleteFunc(pipeline.Describe(), func(rule pipeline.Description) bool {
				return !slices.Contains(ids, rule.ID)
			}))
		},
	}
}
