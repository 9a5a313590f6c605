package fetch

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/repo"
)

// The tests with git servers and registries are in e2e/scan.

// packages returns a chart repository's folder.
func packages(t *testing.T, versions ...string) string {
	t.Helper()
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	dir := t.TempDir()
	for _, version := range versions {
		if _, err := chartutil.Save(&helmchart.Chart{
			Metadata: &helmchart.Metadata{APIVersion: "v2", Name: "shop", Version: version},
		}, dir); err != nil {
			t.Fatal(err)
		}
	}
	index, err := repo.IndexDirectory(dir, "")
	if err == nil {
		err = index.WriteFile(filepath.Join(dir, "index.yaml"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func versionOf(t *testing.T, f *Fetcher, chart Chart) string {
	t.Helper()
	dir, err := f.Chart(t.Context(), chart)
	if err != nil {
		return err.Error()
	}
	metadata, err := chartutil.LoadChartfile(filepath.Join(dir, "Chart.yaml"))
	if err != nil {
		return err.Error()
	}
	return metadata.Version
}

func TestAChartIsFetchedOnce(t *testing.T) {
	files := http.FileServer(http.Dir(packages(t, "1.0.0", "1.2.0", "2.0.0")))
	var requests atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) { requests.Add(1); files.ServeHTTP(w, r) })
	options := Options{Cache: t.TempDir(), Timeout: time.Minute}
	for _, run := range []struct {
		version, want string
		requests      int32
	}{{"1.x", "1.2.0", 2}, {"1.2.0", "1.2.0", 0}, {"~1.2", "1.2.0", 1}, {"", "2.0.0", 2}} {
		fetcher := New(options)
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				if got := versionOf(t, fetcher, Chart{
					Repository: address, Name: "shop", Version: run.version,
				}); got != run.want {
					t.Errorf("%q: got %s, want %s", run.version, got, run.want)
				}
			})
		}
		all.Wait()
		if got := requests.Swap(0); got != run.requests {
			t.Errorf("%q: %d requests, want %d", run.version, got, run.requests)
		}
	}
}

func TestHelmsCredentialsAreUsed(t *testing.T) {
	files := http.FileServer(http.Dir(packages(t, "1.0.0")))
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		files.ServeHTTP(w, r)
	})
	options, chart := Options{Cache: t.TempDir(), Timeout: time.Minute}, Chart{
		Repository: address, Name: "shop", Version: "1.0.0",
	}
	if got := versionOf(t, New(options), chart); !strings.Contains(got, "401") {
		t.Errorf("without credentials: %s", got)
	}
	entry := "repositories: [{name: ours, url: " + address + "/, username: ci, password: secret}]"
	if err := os.WriteFile(filepath.Join(os.Getenv("HELM_CONFIG_HOME"), "repositories.yaml"), []byte(entry),
		0o600); err != nil {
		t.Fatal(err)
	}
	if got := versionOf(t, New(options), chart); got != "1.0.0" {
		t.Errorf("with credentials: %s", got)
	}
}

func TestAServerThatNeverAnswers(t *testing.T) {
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	address := serve(t, func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
	got := versionOf(t, New(Options{Cache: t.TempDir(), Timeout: 50 * time.Millisecond}), Chart{
		Repository: address, Name: "shop",
	})
	if !strings.Contains(got, "no result after 50ms") {
		t.Error(got)
	}
}

func TestAFolderStandsInForARepository(t *testing.T) {
	const address = "https://charts.invalid"
	fetcher := New(Options{Cache: t.TempDir(), Timeout: time.Minute, Folders: map[string]string{
		address + "/": packages(t, "1.0.0", "1.1.0"),
	}})
	for chart, want := range map[Chart]string{
		{Repository: address, Name: "shop", Version: "1.0.0"}: "1.0.0",
		{Repository: address, Name: "shop", Version: "1.*"}:   "1.1.0",
		{Repository: address, Name: "shop", Version: "2.0.0"}: "neither such an archive",
		{Repository: address, Name: "../shop"}:                "leads out",
		{Repository: "file:///srv", Name: "shop"}:             "only https, http and oci",
	} {
		if got := versionOf(t, fetcher, chart); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", chart, got, want)
		}
	}
}
