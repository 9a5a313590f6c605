// Helm-rehook is rehook with the means to render a chart: the Helm plugin and the Argo CD plugin.
package main

import (
	"os"

	"github.com/rehook/rehook/internal/argoplugin"
	"github.com/rehook/rehook/internal/chart"
	"github.com/rehook/rehook/internal/cli"
)

func main() { os.Exit(cli.Main("helm-rehook", chart.Charts{}, argoplugin.Command())) }
