package sdk

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/rehook/rehook/internal/volatile"
)

// Charts implements [source.Charts].
type Charts struct{}

// AddFlags adds the flags of helm template that decide what is rendered.
func (Charts) AddFlags(flags *pflag.FlagSet) volatile.Renderer {
	r := NewRenderer()
	flags.StringSliceVarP(&r.Values.ValueFiles, "values", "f", nil, "read values from this `FILE` or URL (repeatable)")
	flags.StringArrayVar(&r.Values.Values, "set", nil, "set a value, as `KEY=VALUE` (repeatable, like the four below)")
	flags.StringArrayVar(&r.Values.StringValues, "set-string", nil, "set a string, as `KEY=VALUE`")
	flags.StringArrayVar(&r.Values.FileValues, "set-file", nil, "set a file's content, as `KEY=FILE`")
	flags.StringArrayVar(&r.Values.JSONValues, "set-json", nil, "set a JSON value, as `KEY=JSON`")
	flags.StringArrayVar(&r.Values.LiteralValues, "set-literal", nil, "set a string with no escapes, as `KEY=TEXT`")

	r.Helm = majorOfParent()
	flags.Var(&r.Helm, "helm-version",
		"render as Helm of this `MAJOR` version, 3 or 4; by default the one that runs the plugin")
	flags.StringVar(&r.KubeVersion, "kube-version", "", "the Kubernetes `VERSION` that templates see")
	flags.StringSliceVarP(&r.APIVersions, "api-versions", "a", nil, "one more `API` that templates see (repeatable)")
	flags.BoolVar(&r.IncludeCRDs, "include-crds", false, "include the chart's crds folder")
	flags.BoolVar(&r.SkipTests, "skip-tests", false, "leave out test hooks")
	flags.BoolVar(&r.isUpgrade, "is-upgrade", false, "set .Release.IsUpgrade instead of .Release.IsInstall")
	flags.BoolVar(&r.SkipSchemaValidation, "skip-schema-validation", false,
		"do not check values against the chart's schema")
	flags.BoolVar(&r.enableDNS, "enable-dns", false, "let templates look up host names")
	flags.BoolVar(&r.dependencyUpdate, "dependency-update", false,
		"resolve missing dependencies afresh, not from Chart.lock")

	flags.StringVar(&r.source.Version, "version", "", "the chart's `VERSION`, or a range (default: the latest)")
	flags.BoolVar(&r.devel, "devel", false, "consider pre-releases too")
	flags.StringVar(&r.source.RepoURL, "repo", "", "find the chart in the repository at this `URL`")
	flags.StringVar(&r.source.Username, "username", "", "the user's `NAME` at the repository")
	flags.StringVar(&r.source.Password, "password", "", "the `PASSWORD` at the repository")
	flags.BoolVar(&r.source.PassCredentialsAll, "pass-credentials", false, "send the credentials to other hosts too")
	flags.StringVar(&r.source.CaFile, "ca-file", "", "trust the authorities in this `FILE`")
	flags.StringVar(&r.source.CertFile, "cert-file", "", "the client certificate's `FILE`")
	flags.StringVar(&r.source.KeyFile, "key-file", "", "the client key's `FILE`")
	flags.BoolVar(&r.source.InsecureSkipTLSverify, "insecure-skip-tls-verify", false,
		"do not check the server's certificate")
	flags.BoolVar(&r.source.PlainHTTP, "plain-http", false, "reach a registry without TLS")
	flags.BoolVar(&r.source.Verify, "verify", false, "check the package's signature")
	flags.StringVar(&r.source.Keyring, "keyring", "",
		"the `FILE` of public keys for --verify (default: GnuPG's pubring.gpg)")
	home, _ := os.UserHomeDir()
	r.source.Keyring = filepath.Join(cmp.Or(os.Getenv("GNUPGHOME"), filepath.Join(home, ".gnupg")), "pubring.gpg")

	flags.StringVar(&r.settings.RegistryConfig, "registry-config", r.settings.RegistryConfig, "")
	flags.StringVar(&r.settings.RepositoryConfig, "repository-config", r.settings.RepositoryConfig, "")
	flags.StringVar(&r.settings.RepositoryCache, "repository-cache", r.settings.RepositoryCache, "")
	for _, name := range []string{"registry-config", "repository-config", "repository-cache"} {
		flags.Lookup(name).Hidden = true
	}
	return r
}

// SwallowedNamespace returns the -n that Helm took off a plugin's command line. Helm always passes a
// namespace on, so it counts as given only where it is not the kubeconfig's.
func (Charts) SwallowedNamespace() string {
	passed := os.Getenv("HELM_NAMESPACE")
	if passed == "" || os.Getenv("HELM_PLUGIN_NAME") == "" {
		return ""
	}
	overrides := &clientcmd.ConfigOverrides{CurrentContext: os.Getenv("HELM_KUBECONTEXT")}
	usual, _, _ := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(
		clientcmd.NewDefaultClientConfigLoadingRules(), overrides).Namespace()
	if passed == cmp.Or(usual, "default") {
		return ""
	}
	return passed
}
