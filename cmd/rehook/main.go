// Rehook rewrites rendered Helm manifests so that a GitOps engine does what Helm would have done.
package main

import (
	"os"

	"github.com/rehook/rehook/internal/cli"
)

func main() { os.Exit(cli.Main("rehook", nil)) }
