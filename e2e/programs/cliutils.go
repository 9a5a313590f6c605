package programs

// CLIUtilsVersion is the release of sigs.k8s.io/cli-utils that has a module in this folder.
const CLIUtilsVersion = "0.37.2"

// CLIUtils holds the executable kapply, the command around the applier that kpt and Config Sync use.
var CLIUtils = GoModule{
	Name: "cli-utils-" + CLIUtilsVersion, Binary: "kapply", Package: "sigs.k8s.io/cli-utils/cmd",
}.Program()
