package testbed

import (
	"context"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"time"

	"k8s.io/client-go/rest"
)

// laggingServer returns a way to the API server on which each event of a watch of all Secrets comes late.
func (b *Bed) laggingServer() (*rest.Config, error) {
	server, err := url.Parse(b.Config.Host)
	if err != nil {
		return nil, err
	}
	forward := httputil.NewSingleHostReverseProxy(server)
	if forward.Transport, err = rest.TransportFor(b.Config); err != nil {
		return nil, err
	}
	forward.FlushInterval, forward.ErrorLog = -1, log.New(io.Discard, "", 0)
	forward.ModifyResponse = func(response *http.Response) error {
		if asked := response.Request.URL; asked.Path == "/api/v1/secrets" && asked.Query().Has("watch") {
			response.Body = lateReader{response.Body, b.Options.SecretLag, b.life.Done()}
		}
		return nil
	}
	proxy := httptest.NewTLSServer(forward)
	context.AfterFunc(b.life, func() {
		proxy.CloseClientConnections()
		proxy.Close()
	})
	config := rest.CopyConfig(b.Config)
	config.Host = proxy.URL
	config.CAData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})
	return config, nil
}

type lateReader struct {
	io.ReadCloser
	lag  time.Duration
	done <-chan struct{}
}

func (r lateReader) Read(buffer []byte) (int, error) {
	n, err := r.ReadCloser.Read(buffer)
	select {
	case <-time.After(r.lag):
	case <-r.done:
	}
	return n, err
}
