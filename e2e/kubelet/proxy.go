package kubelet

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
)

// FailRequests answers those requests of a namespace's helpers with an internal error for which fails holds.
// That ends with stop.
func (k *Kubelet) FailRequests(namespace string, fails func(*http.Request) bool) (stop func()) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(k.cluster.CA)
	address := net.JoinHostPort(k.cluster.Host, k.cluster.Port)
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "https", Host: address})
	forward.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	forward.FlushInterval = -1
	// Each watch ends with an error, when its kubectl does.
	forward.ErrorLog = log.New(io.Discard, "", 0)
	proxy := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fails(r) {
			http.Error(w, "etcdserver: leader changed", http.StatusInternalServerError)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	k.locked(func() { k.proxies[namespace] = proxy })
	return func() {
		k.locked(func() { delete(k.proxies, namespace) })
		proxy.CloseClientConnections()
		proxy.Close()
	}
}

// clusterOf returns how the helpers of a namespace reach the API server.
func (k *Kubelet) clusterOf(namespace string) Cluster {
	k.mu.Lock()
	defer k.mu.Unlock()
	cluster := k.cluster
	if proxy := k.proxies[namespace]; proxy != nil {
		cluster.Host, cluster.Port, _ = net.SplitHostPort(proxy.Listener.Addr().String())
		cluster.CA = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})
	}
	return cluster
}
