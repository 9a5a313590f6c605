// Package kubelet simulates the test bed's one node. It runs no containers: it moves pods
// through their phases, binds claims, hands out addresses, and records what ran.
// Only the kubectl steps of rehook's helpers are really executed.
package kubelet

import (
	"context"
	"fmt"
	"net/http/httptest"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// Cluster is how the kubelet and its helper steps reach the API server.
type Cluster struct {
	Client kubernetes.Interface
	// Host and Port are the API server's address, and CA its certificate.
	Host, Port string
	CA         []byte
	Kubectl    string
	// Dir is for the files of helper pods.
	Dir string
}

// Kubelet is a running simulation.
type Kubelet struct {
	cluster Cluster
	cache   informers.SharedInformerFactory
	workers sync.WaitGroup

	mu         sync.Mutex
	pods       map[types.UID]*podWorker
	jobs       map[types.UID]job
	behaviours map[string]Behaviour
	outcomes   map[types.NamespacedName]Outcome
	proxies    map[string]*httptest.Server
	runs       []*Run
}

// Start runs the kubelet until ctx ends.
func Start(ctx context.Context, cluster Cluster) (*Kubelet, error) {
	k := &Kubelet{
		cluster:    cluster,
		cache:      informers.NewSharedInformerFactory(cluster.Client, 0),
		pods:       map[types.UID]*podWorker{},
		jobs:       map[types.UID]job{},
		behaviours: map[string]Behaviour{},
		proxies:    map[string]*httptest.Server{},
		outcomes:   map[types.NamespacedName]Outcome{},
	}
	// DaemonSets make pods only for nodes. No pod is ever bound to it, so a deleted pod goes at once.
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "stand-in", Labels: map[string]string{
		corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64", corev1.LabelHostname: "stand-in",
	}}}
	if _, err := cluster.Client.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{}); err != nil {
		return nil, fmt.Errorf("creating the node: %w", err)
	}
	core := k.cache.Core().V1()
	core.Secrets().Informer()
	core.ConfigMaps().Informer()
	for informer, handler := range map[cache.SharedIndexInformer]cache.ResourceEventHandler{
		core.Pods().Informer(): handle(func(p *corev1.Pod) {
			k.podChanged(ctx, p)
		}, k.podGone),
		core.PersistentVolumeClaims().Informer(): handle(func(c *corev1.PersistentVolumeClaim) {
			k.claimChanged(ctx, c)
		}, nil),
		k.cache.Batch().V1().Jobs().Informer(): handle(k.jobChanged, nil),
		core.Services().Informer(): handle(func(s *corev1.Service) {
			k.addressService(ctx, s)
		}, nil),
		k.cache.Networking().V1().Ingresses().Informer(): handle(func(i *networkingv1.Ingress) {
			k.addressIngress(ctx, i)
		}, nil),
	} {
		if _, err := informer.AddEventHandler(handler); err != nil {
			return nil, err
		}
	}
	k.cache.Start(ctx.Done())
	k.cache.WaitForCacheSync(ctx.Done())
	return k, ctx.Err()
}

// Wait returns once the kubelet has stopped, after its context has ended.
func (k *Kubelet) Wait() {
	k.cache.Shutdown()
	k.workers.Wait()
}

func handle[T metav1.Object](changed, gone func(T)) cache.ResourceEventHandler {
	call := func(f func(T), object any) {
		if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
			object = tombstone.Obj
		}
		if typed, ok := object.(T); ok && f != nil {
			f(typed)
		}
	}
	return cache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { call(changed, object) },
		UpdateFunc: func(_, object any) { call(changed, object) },
		DeleteFunc: func(object any) { call(gone, object) },
	}
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
