package main

import (
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/registry"
)

// publish packs a chart into the working directory, and serves it both as a chart repository and as a
// registry: openly at $OPEN, and at $PRIVATE with TLS (ca.pem) for user:secret.
func publish(ts *testscript.TestScript, _ bool, args []string) {
	chart, err := loader.Load(ts.MkAbs(args[0]))
	ts.Check(err)
	location, err := chartutil.Save(chart, ts.MkAbs("."))
	ts.Check(err)
	archive, name, version := ts.ReadFile(location), chart.Name(), chart.Metadata.Version
	metadata, err := json.Marshal(chart.Metadata)
	ts.Check(err)

	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	mux := http.NewServeMux()
	digest := func(body string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(body))) }
	serve := func(path, mediaType, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			w.Header().Set("Docker-Content-Digest", digest(body))
			fmt.Fprint(w, body)
		})
	}
	blob := func(mediaType, body string) string {
		serve("/v2/"+name+"/blobs/"+digest(body), mediaType, body)
		return fmt.Sprintf(`{"mediaType": %q, "digest": %q, "size": %d}`, mediaType, digest(body), len(body))
	}
	manifest := fmt.Sprintf(`{"schemaVersion": 2, "config": %s, "layers": [%s]}`,
		blob(registry.ConfigMediaType, string(metadata)), blob(registry.ChartLayerMediaType, archive))
	serve("/v2/"+name+"/manifests/"+version, manifestType, manifest)
	serve("/v2/"+name+"/manifests/"+digest(manifest), manifestType, manifest)
	serve("/v2/"+name+"/tags/list", "application/json", fmt.Sprintf(`{"tags": [%q]}`, version))
	serve("/"+filepath.Base(location), "application/gzip", archive)
	serve("/index.yaml", "text/yaml", fmt.Sprintf("apiVersion: v1\nentries: {%s: [{name: %[1]s, version: %s, urls: "+
		"[%s]}]}\n", name, version, filepath.Base(location)))

	open := httptest.NewServer(mux)
	ts.Defer(open.Close)
	private := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user == "user" && password == "secret" {
			mux.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	private.Config.ErrorLog = log.New(io.Discard, "", 0)
	private.StartTLS()
	ts.Defer(private.Close)
	ts.Check(os.WriteFile(ts.MkAbs("ca.pem"),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: private.Certificate().Raw}), 0o600))
	ts.Setenv("OPEN", open.Listener.Addr().String())
	ts.Setenv("PRIVATE", private.Listener.Addr().String())
	// A script's own files cannot name a port.
	for _, file := range args[1:] {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}
