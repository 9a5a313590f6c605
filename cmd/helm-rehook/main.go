// Helm-rehook is rehook with the means to render a chart: the Helm plugin and the Argo CD plugin.
package main

import (
	"os"
	_ "time/tzdata" // for templates that call dateInZone: the image has no time zones

	"github.com/rehook/rehook/internal/cli"
	"github.com/rehook/rehook/internal/host/cmp"
	"github.com/rehook/rehook/internal/render/sdk"
)

func main() {
	os.Exit(cli.Main("helm-rehook", sdk.Charts{}, cmp.Command(), scanCommand(), workCommand()))
}
