// Package argocd drives Applications on a test bed through the Kubernetes API, as Argo CD's API server would.
//
// A method that waits returns a [*testbed.StuckError] when Argo CD hangs or reports a failure.
package argocd

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/e2e/testbed"
)

// CascadeFinalizer makes the deletion of an Application delete its objects.
const CascadeFinalizer = "resources-finalizer.argocd.argoproj.io"

// Application is a handle on one Application.
type Application struct {
	Name string
	// Namespace is the destination, whose changes count as the Application's progress.
	Namespace string

	bed *testbed.Bed
	// request marks the last sync that was asked for.
	request NameValue
}

// Open returns a handle on an Application that something else creates, such as an ApplicationSet.
func Open(bed *testbed.Bed, name, namespace string) *Application {
	return &Application{Name: name, Namespace: namespace, bed: bed}
}

// New returns an Application with cascading deletion.
// Unless spec says otherwise, it deploys to the namespace of its own name, which must exist.
func New(name string, spec Spec) *State {
	spec.Project = cmp.Or(spec.Project, "default")
	spec.Destination.Server = cmp.Or(spec.Destination.Server, "https://kubernetes.default.svc")
	spec.Destination.Namespace = cmp.Or(spec.Destination.Namespace, name)
	return &State{
		TypeMeta: metav1.TypeMeta{
			APIVersion: testbed.ApplicationResource.GroupVersion().String(), Kind: "Application",
		},
		ObjectMeta: metav1.ObjectMeta{Name: name, Finalizers: []string{CascadeFinalizer}},
		Spec:       spec,
	}
}

// Create puts the Application that [New] returns into the cluster.
func Create(ctx context.Context, bed *testbed.Bed, name string, spec Spec) (*Application, error) {
	return New(name, spec).Create(ctx, bed)
}

// Create puts the Application into the cluster.
func (s *State) Create(ctx context.Context, bed *testbed.Bed) (*Application, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(s)
	if err != nil {
		return nil, err
	}
	a := Open(bed, s.Name, s.Spec.Destination.Namespace)
	if _, err := a.client().Create(ctx, &unstructured.Unstructured{Object: fields},
		metav1.CreateOptions{}); err != nil {
		return nil, fmt.Errorf("creating Application %s: %w", s.Name, err)
	}
	return a, nil
}

func (a *Application) client() dynamic.ResourceInterface {
	return a.bed.Dynamic.Resource(testbed.ApplicationResource).Namespace(testbed.ArgoCDNamespace)
}

// Get reads the Application. It returns nil if there is none.
func (a *Application) Get(ctx context.Context) (*State, error) {
	return toState(a.client().Get(ctx, a.Name, metav1.GetOptions{}))
}

func toState(object runtime.Object, err error) (*State, error) {
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var state State
	return &state, runtime.DefaultUnstructuredConverter.FromUnstructured(
		object.(runtime.Unstructured).UnstructuredContent(), &state)
}

// Patch merges a YAML fragment into the Application. Lists are replaced, not merged.
func (a *Application) Patch(ctx context.Context, fragment string) error {
	patch, err := yaml.YAMLToJSON([]byte(fragment))
	if err != nil {
		return err
	}
	if _, err := a.client().Patch(ctx, a.Name, types.MergePatchType, patch, metav1.PatchOptions{
		FieldValidation: "Strict",
	}); err != nil {
		return fmt.Errorf("patching Application %s: %w", a.Name, err)
	}
	return nil
}

// SelfHeal turns on automated sync with pruning and self-heal.
func (a *Application) SelfHeal(ctx context.Context) error {
	return a.Patch(ctx, "spec: {syncPolicy: {automated: {prune: true, selfHeal: true}}}")
}

// Sync runs a full sync of the latest revision, with pruning, to its end.
func (a *Application) Sync(ctx context.Context) error {
	if err := a.StartSync(ctx); err != nil {
		return err
	}
	return a.AwaitSync(ctx)
}

// StartSync asks for a sync once no other is running, and does not wait for it.
func (a *Application) StartSync(ctx context.Context) error {
	// The refresh also sets the finalizers of delete hooks.
	state, err := a.Refresh(ctx)
	if err != nil {
		return err
	}
	a.request = NameValue{Name: "request", Value: rand.Text()}
	operation := Operation{Info: []NameValue{a.request}}
	operation.Sync.Prune = true
	operation.Sync.SyncOptions = state.Spec.SyncPolicy.SyncOptions
	text, err := json.Marshal(operation)
	if err != nil {
		return err
	}
	// Argo CD's API server never writes over another sync, such as an automated one that the refresh has started.
	// It drops the last sync's state too; the controller would merge into it.
	for outdated := ""; ; outdated = state.ResourceVersion {
		state, err = a.Await(ctx, func(s *State) bool { return s.Operation == nil && s.ResourceVersion != outdated })
		if err != nil {
			return err
		}
		if err = a.Patch(ctx, fmt.Sprintf(`{"metadata": {"resourceVersion": %q}, "operation": %s, `+
			`"status": {"operationState": null}}`, state.ResourceVersion, text)); !apierrors.IsConflict(err) {
			return err
		}
	}
}

// AwaitSync waits for the sync that StartSync asked for. Any end but success is a [*testbed.StuckError].
func (a *Application) AwaitSync(ctx context.Context) error {
	state, err := a.Await(ctx, func(s *State) bool {
		return s.Operation == nil && s.Status.OperationState.Ended() &&
			slices.Contains(s.Status.OperationState.Operation.Info, a.request)
	})
	if err == nil && state.Status.OperationState.Phase != "Succeeded" {
		return a.bed.Stuck(a.Namespace, state.Describe())
	}
	return err
}

// Terminate stops the running sync, and waits until it has ended.
func (a *Application) Terminate(ctx context.Context) error {
	for {
		state, err := a.Await(ctx, func(s *State) bool { return s.Status.OperationState.Phase != "" })
		if err != nil || state.Status.OperationState.Ended() {
			return err
		}
		if state.Status.OperationState.Phase != "Terminating" {
			err = a.Patch(ctx, fmt.Sprintf(`{"metadata": {"resourceVersion": %q}, "status": {"operationState": `+
				`{"phase": "Terminating"}}}`, state.ResourceVersion))
			if err != nil && !apierrors.IsConflict(err) {
				return err
			}
		}
		// The controller may write "Running" over the request, so it is checked again.
		if _, err := a.Await(ctx, func(s *State) bool {
			return s.ResourceVersion != state.ResourceVersion && s.Status.OperationState.Phase != "Terminating"
		}); err != nil {
			return err
		}
	}
}

// Delete deletes the Application and waits until it is gone, delete hooks and all.
func (a *Application) Delete(ctx context.Context) error {
	if err := a.StartDelete(ctx); err != nil {
		return err
	}
	return a.AwaitGone(ctx)
}

// StartDelete deletes the Application and does not wait.
func (a *Application) StartDelete(ctx context.Context) error {
	if _, err := a.Refresh(ctx); err != nil {
		return err
	}
	return a.client().Delete(ctx, a.Name, metav1.DeleteOptions{})
}

// Abandon removes the Application in whatever state it is, and leaves its objects behind.
func (a *Application) Abandon(ctx context.Context) error {
	err := a.client().Delete(ctx, a.Name, metav1.DeleteOptions{})
	if err == nil {
		err = a.Patch(ctx, "metadata: {finalizers: null}")
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
