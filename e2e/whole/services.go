package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/cert"
)

// services stands in for the pods that the API server calls. It is the proxy through which the API server reaches
// every Service, and admits every request, but only while a pod behind that Service is ready.
type services struct {
	client kubernetes.Interface

	mu sync.Mutex
	// own holds the certificate that a Service's pods make for themselves, by the Service's DNS name.
	own map[string]keyPair
}

type keyPair struct{ certificate, key []byte }

func (s *services) serve(ctx context.Context, listener net.Listener) {
	for {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		go s.tunnel(ctx, connection)
	}
}

func (s *services) tunnel(ctx context.Context, connection net.Conn) {
	request, err := http.ReadRequest(bufio.NewReader(connection))
	if err != nil {
		_ = connection.Close()
		return
	}
	certificate, err := s.certificateAt(ctx, request.URL.Hostname())
	if err != nil {
		_, _ = fmt.Fprintf(connection, "HTTP/1.1 503 %s\r\n\r\n", err)
		_ = connection.Close()
		return
	}
	_, _ = io.WriteString(connection, "HTTP/1.1 200 OK\r\n\r\n")
	server := http.Server{Handler: http.HandlerFunc(admit), ErrorLog: log.New(io.Discard, "", 0)}
	// Each request makes a new connection, and so meets the pods and the certificate of that moment.
	server.SetKeepAlivesEnabled(false)
	_ = server.Serve(&oneConnection{tls.Server(connection, &tls.Config{Certificates: []tls.Certificate{certificate}})})
}

func admit(response http.ResponseWriter, request *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(request.Body).Decode(&review); err != nil || review.Request == nil {
		http.Error(response, "the stand-in answers only admission reviews", http.StatusBadRequest)
		return
	}
	review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
	response.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(response).Encode(review)
}

// certificateAt returns what a ready pod behind the cluster IP serves: that of a Secret it mounts, or else its own.
func (s *services) certificateAt(ctx context.Context, address string) (tls.Certificate, error) {
	core := s.client.CoreV1()
	all, err := core.Services("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return tls.Certificate{}, err
	}
	at := slices.IndexFunc(all.Items, func(s corev1.Service) bool { return s.Spec.ClusterIP == address })
	if at < 0 {
		return tls.Certificate{}, errors.New("no Service has this address")
	}
	service := all.Items[at]
	pods, err := readyPods(ctx, s.client, service.Namespace, service.Spec.Selector)
	if err != nil || len(pods) == 0 {
		return tls.Certificate{}, errors.Join(err, errors.New("no pod is ready behind Service "+service.Name))
	}
	for _, volume := range pods[0].Spec.Volumes {
		if volume.Secret == nil {
			continue
		}
		secret, err := core.Secrets(service.Namespace).Get(ctx, volume.Secret.SecretName, metav1.GetOptions{})
		if err == nil && len(secret.Data[corev1.TLSCertKey]) > 0 {
			return tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
		}
	}
	pair, err := s.ownCertificate(service.Namespace, service.Name)
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(pair.certificate, pair.key)
}

// ownCertificate comes with its authority, so it also serves as a caBundle.
func (s *services) ownCertificate(namespace, service string) (pair keyPair, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	host := service + "." + namespace + ".svc"
	if pair = s.own[host]; pair.key == nil {
		pair.certificate, pair.key, err = cert.GenerateSelfSignedCertKey(host, nil, nil)
		s.own[host] = pair
	}
	return pair, err
}

func readyPods(
	ctx context.Context, client kubernetes.Interface, namespace string, selector labels.Set,
) ([]corev1.Pod, error) {
	pods, err := client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: selector.String()})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil
	}), nil
}

// oneConnection lets an HTTP server take a connection that is already open.
type oneConnection struct{ waiting net.Conn }

func (l *oneConnection) Accept() (net.Conn, error) {
	connection := l.waiting
	if l.waiting = nil; connection == nil {
		return nil, net.ErrClosed
	}
	return connection, nil
}

func (*oneConnection) Close() error { return nil }

func (*oneConnection) Addr() net.Addr { return &net.UnixAddr{} }
