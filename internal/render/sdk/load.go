package sdk

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/action"
	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/registry"
)

// chartLocks holds a *sync.Mutex for each chart folder and each name in Helm's cache, which renderers share.
var chartLocks sync.Map

func lockChart(reference string) (unlock func()) {
	// Helm caches a download under its name and version, whichever repository it is from.
	key, _, _ := strings.Cut(path.Base(reference), ":")
	if folder, err := filepath.Abs(reference); err == nil && isFolder(folder) {
		key = folder
	}
	stored, _ := chartLocks.LoadOrStore(key, new(sync.Mutex))
	lock := stored.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}

// load finds a chart by any reference that Helm takes, and builds its dependencies if some are missing.
func (r *Renderer) load(reference string) (loaded, error) {
	defer lockChart(reference)()
	location, err := r.locate(reference)
	if err != nil {
		return nil, fmt.Errorf("chart %s: %w", reference, err)
	}
	chart, err := r.read(location)
	if err == nil && checkDependencies(chart.outline()) != nil && isFolder(location) {
		if err := r.buildDependencies(location, chart.outline()); err != nil {
			return nil, fmt.Errorf("building the dependencies of %s: %w", reference, err)
		}
		chart, err = r.read(location)
	}
	if err == nil {
		err = checkDependencies(chart.outline())
	}
	if err != nil {
		return nil, fmt.Errorf("chart %s: %w", reference, err)
	}
	return chart, nil
}

func checkDependencies(chart *helmchart.Chart) error {
	return action.CheckDependencies(chart, chart.Metadata.Dependencies)
}

func (r *Renderer) read(location string) (loaded, error) {
	load := loadAsHelm3
	if r.Helm == Helm4 {
		load = loadAsHelm4
	}
	chart, err := load(location)
	if err != nil {
		return nil, err
	}
	switch outline := chart.outline(); {
	case outline.Metadata.Type != "" && outline.Metadata.Type != "application":
		return nil, fmt.Errorf("a %s chart cannot be rendered by itself", outline.Metadata.Type)
	case r.Vet != nil:
		return chart, r.Vet(outline)
	}
	return chart, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r *Renderer) locate(reference string) (string, error) {
	// Only an install action can give the options their registry client.
	install := action.NewInstall(&action.Configuration{})
	install.ChartPathOptions = r.source
	if r.devel && install.Version == "" {
		install.Version = ">0.0.0-0"
	}
	if !isFolder(reference) {
		client, err := r.registryClient()
		if err != nil {
			return "", err
		}
		install.SetRegistryClient(client)
	}
	return install.LocateChart(reference, r.settings)
}

func (r *Renderer) registryClient() (*registry.Client, error) {
	options := []registry.ClientOption{
		registry.ClientOptEnableCache(true),
		registry.ClientOptCredentialsFile(r.settings.RegistryConfig),
		registry.ClientOptBasicAuth(r.source.Username, r.source.Password),
	}
	if r.source.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	if r.source.CaFile != "" || r.source.CertFile != "" || r.source.InsecureSkipTLSverify {
		config, err := r.tlsConfig()
		if err != nil {
			return nil, err
		}
		transport := &http.Transport{TLSClientConfig: config, Proxy: http.ProxyFromEnvironment}
		options = append(options, registry.ClientOptHTTPClient(&http.Client{Transport: transport}))
	}
	return registry.NewClient(options...)
}

func (r *Renderer) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: r.source.InsecureSkipTLSverify}
	if r.source.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(r.source.CertFile, r.source.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("--cert-file and --key-file: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	if r.source.CaFile != "" {
		authorities, err := os.ReadFile(r.source.CaFile)
		if err != nil {
			return nil, err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no certificate", r.source.CaFile)
		}
	}
	return config, nil
}
