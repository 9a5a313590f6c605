package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/rehook/rehook/e2e/manifest"
)

const (
	operatorFinalizer = "e2e.rehook/operator"
	// cleanUpTime is how long an operator takes to clear what a deleted resource stands for.
	cleanUpTime = 3 * time.Second
	// patchAnnotation on a Job says what its container does: a kind, a name and a JSON patch.
	patchAnnotation = "e2e.rehook/patch"
)

// writers stand in for the others who write to a release's objects: a CA injector, an autoscaler, an operator and
// the Jobs that patch. Like controllers, they drop an error and try again in the next pass.
type writers struct {
	*site
	namespace string
	render    manifest.Stream

	mu sync.Mutex
	// written holds the objects that had to be written since the last call of settle.
	written map[manifest.ID]bool
	patched map[types.UID]bool
}

func (w *writers) run(ctx context.Context) {
	for ctx.Err() == nil {
		w.pass(ctx)
		time.Sleep(500 * time.Millisecond)
	}
}

// settle brings every object up to date, and returns those that had to be written since its last call.
func (w *writers) settle(ctx context.Context) []manifest.ID {
	w.pass(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	defer clear(w.written)
	return slices.Collect(maps.Keys(w.written))
}

func (w *writers) pass(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, o := range w.render {
		switch kind := o.ID.Kind; {
		case strings.HasSuffix(kind, "WebhookConfiguration"), kind == "APIService",
			kind == "CustomResourceDefinition" && strings.Contains(o.Text, "strategy: Webhook"):
			w.inject(ctx, o)
		case kind == "HorizontalPodAutoscaler":
			w.scale(ctx, o)
		case o.Annotations[patchAnnotation] != "":
			w.patch(ctx, o)
		case o.ID.IsCustom() && kind != "List":
			w.operate(ctx, o)
		}
	}
}

func resourceOf(apiVersion, kind string) schema.GroupVersionResource {
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersion, kind))
	return resource
}

func (w *writers) clientOf(o manifest.Object) dynamic.ResourceInterface {
	return w.bed.Dynamic.Resource(resourceOf(o.APIVersion, o.ID.Kind)).Namespace(o.ID.Namespace)
}

func (w *writers) write(ctx context.Context, o manifest.Object, patch string, subresource ...string) bool {
	options := metav1.PatchOptions{FieldManager: "another-writer"}
	_, err := w.clientOf(o).Patch(ctx, o.ID.Name, types.JSONPatchType, []byte(patch), options, subresource...)
	if err == nil {
		w.written[o.ID] = true
	}
	return err == nil
}

// inject fills each caBundle that holds no certificate.
func (w *writers) inject(ctx context.Context, o manifest.Object) {
	live, err := w.clientOf(o).Get(ctx, o.ID.Name, metav1.GetOptions{})
	if err != nil {
		return
	}
	var patches []string
	fill := func(pointer string, root map[string]any, path ...string) {
		text := func(field ...string) string {
			value, _, _ := unstructured.NestedString(root, slices.Concat(path, field)...)
			return value
		}
		bundle, _ := base64.StdEncoding.DecodeString(text("caBundle"))
		insecure, _, _ := unstructured.NestedBool(root, "spec", "insecureSkipTLSVerify")
		if text("service", "name") == "" || insecure || bytes.Contains(bundle, []byte("CERTIFICATE")) {
			return
		}
		if pair, err := w.services.ownCertificate(text("service", "namespace"), text("service", "name")); err == nil {
			patches = append(patches, fmt.Sprintf(`{"op": "add", "path": "%s/%s/caBundle", "value": %q}`,
				pointer, strings.Join(path, "/"), base64.StdEncoding.EncodeToString(pair.certificate)))
		}
	}
	fill("", live.Object, "spec")
	fill("", live.Object, "spec", "conversion", "webhook", "clientConfig")
	webhooks, _, _ := unstructured.NestedSlice(live.Object, "webhooks")
	for i, webhook := range webhooks {
		fill(fmt.Sprint("/webhooks/", i), webhook.(map[string]any), "clientConfig")
	}
	if len(patches) > 0 {
		w.write(ctx, o, "["+strings.Join(patches, ",")+"]")
	}
}

// scale holds an autoscaler's target at its upper limit, as under load.
func (w *writers) scale(ctx context.Context, o manifest.Object) {
	var autoscaler autoscalingv2.HorizontalPodAutoscaler
	if o.Decode(&autoscaler) != nil {
		return
	}
	ref, wanted := autoscaler.Spec.ScaleTargetRef, int64(autoscaler.Spec.MaxReplicas)
	target := manifest.Object{APIVersion: cmp.Or(ref.APIVersion, "apps/v1")}
	target.ID = manifest.NewID(target.APIVersion, ref.Kind, o.ID.Namespace, ref.Name, "")
	live, err := w.clientOf(target).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return
	}
	if replicas, _, _ := unstructured.NestedInt64(live.Object, "spec", "replicas"); replicas != wanted {
		w.write(ctx, target, fmt.Sprintf(`[{"op": "add", "path": "/spec/replicas", "value": %d}]`, wanted), "scale")
	}
}

// patch does what a Job's annotation says, once for each of its runs. If that is undone, nothing does it again.
func (w *writers) patch(ctx context.Context, job manifest.Object) {
	words := strings.SplitN(job.Annotations[patchAnnotation], " ", 3)
	at := slices.IndexFunc(w.render, func(o manifest.Object) bool { return o.ID.String() == words[0]+"/"+words[1] })
	target, hasRun := w.render[at], false
	// The same patch as a test fails once the field has another value.
	test, dry := strings.ReplaceAll(words[2], `"replace"`, `"test"`), metav1.PatchOptions{DryRun: []string{"All"}}
	holds := func() bool {
		_, err := w.clientOf(target).Patch(ctx, target.ID.Name, types.JSONPatchType, []byte(test), dry)
		return err == nil
	}
	for _, run := range w.bed.Kubelet.Runs(w.namespace) {
		if !strings.HasPrefix(run.Workload.Name, job.ID.Name) {
			continue
		}
		if hasRun = true; !w.patched[run.UID] {
			w.patched[run.UID] = w.write(ctx, target, words[2])
		}
	}
	if hasRun && !holds() {
		w.written[target.ID] = true
	}
}

// operate puts a finalizer on a custom resource, and clears it, while a pod that may do so is running.
func (w *writers) operate(ctx context.Context, o manifest.Object) {
	resource := resourceOf(o.APIVersion, o.ID.Kind)
	if !slices.ContainsFunc(w.render, func(role manifest.Object) bool {
		return strings.HasSuffix(role.ID.Kind, "Role") && strings.Contains(role.Text, resource.Resource+"/finalizers")
	}) {
		return
	}
	live, err := w.clientOf(o).Get(ctx, o.ID.Name, metav1.GetOptions{})
	if err != nil {
		return
	}
	deleted, held := live.GetDeletionTimestamp(), slices.Contains(live.GetFinalizers(), operatorFinalizer)
	switch {
	case deleted == nil && !held:
		live.SetFinalizers(append(live.GetFinalizers(), operatorFinalizer))
	case deleted != nil && held && time.Since(deleted.Time) > cleanUpTime:
		isOwn := func(finalizer string) bool { return finalizer == operatorFinalizer }
		live.SetFinalizers(slices.DeleteFunc(live.GetFinalizers(), isOwn))
	default:
		return
	}
	if w.hasOperator(ctx, resource) {
		_, _ = w.clientOf(o).Update(ctx, live, metav1.UpdateOptions{FieldManager: "another-writer"})
	}
}

func (w *writers) hasOperator(ctx context.Context, resource schema.GroupVersionResource) bool {
	pods, _ := readyPods(ctx, w.bed.Client, w.namespace, nil)
	for _, pod := range pods {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: "system:serviceaccount:" + pod.Namespace + ":" + pod.Spec.ServiceAccountName,
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: w.namespace, Verb: "update",
				Group: resource.Group, Resource: resource.Resource, Subresource: "finalizers",
			},
		}}
		review, err := w.bed.Client.AuthorizationV1().SubjectAccessReviews().Create(ctx, review, metav1.CreateOptions{})
		if err == nil && review.Status.Allowed {
			return true
		}
	}
	return false
}
