package testbed

import (
	"cmp"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"
)

// watched are the resources whose changes show that a release is getting somewhere.
var watched = map[schema.GroupVersion][]string{
	{Version: "v1"}: {
		"configmaps", "persistentvolumeclaims", "pods", "secrets", "serviceaccounts", "services",
	},
	{Group: "apps", Version: "v1"}:                      {"daemonsets", "deployments", "replicasets", "statefulsets"},
	{Group: "batch", Version: "v1"}:                     {"jobs"},
	{Group: "rbac.authorization.k8s.io", Version: "v1"}: {"rolebindings", "roles"},
}

// activity passes changes in the cluster to the waits on their namespace.
type activity struct {
	mu    sync.Mutex
	waits map[*Progress]string
}

func (b *Bed) watchActivity() error {
	b.activity.waits = map[*Progress]string{}
	informers := metadatainformer.NewSharedInformerFactory(b.metadata, 0)
	for version, resources := range watched {
		for _, resource := range resources {
			changed := func(object any) {
				if meta, ok := object.(metav1.Object); ok {
					// The pods of one workload count as one object.
					b.activity.publish(meta.GetNamespace(), resource+"/"+cmp.Or(meta.GetGenerateName(), meta.GetName()))
				}
			}
			if _, err := informers.ForResource(version.WithResource(resource)).Informer().AddEventHandler(
				cache.ResourceEventHandlerFuncs{
					AddFunc: changed, DeleteFunc: changed, UpdateFunc: func(_, object any) { changed(object) },
				}); err != nil {
				return err
			}
		}
	}
	informers.Start(b.life.Done())
	informers.WaitForCacheSync(b.life.Done())
	return nil
}

func (a *activity) publish(namespace, object string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for progress, watching := range a.waits {
		if watching == namespace {
			progress.changed(object)
		}
	}
}

func (a *activity) subscribe(progress *Progress, namespace string) (cancel func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.waits[progress] = namespace
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.waits, progress)
	}
}
