package flux

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/testbed"
)

// Kustomization is what the suite reads of one.
type Kustomization struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		ObservedGeneration    int64              `json:"observedGeneration"`
		LastAttemptedRevision string             `json:"lastAttemptedRevision"`
		LastAppliedRevision   string             `json:"lastAppliedRevision"`
		Conditions            []metav1.Condition `json:"conditions"`
		Inventory             struct {
			Entries []struct {
				ID string `json:"id"`
			} `json:"entries"`
		} `json:"inventory"`
	} `json:"status"`
}

// Ready returns the condition of that name, which may be empty.
func (k Kustomization) Ready() metav1.Condition {
	if ready := meta.FindStatusCondition(k.Status.Conditions, "Ready"); ready != nil {
		return *ready
	}
	return metav1.Condition{}
}

// Kustomizations returns those that read from the source, by name.
func (s *Source) Kustomizations() (map[string]Kustomization, error) {
	all, err := s.bed.Kustomizations().List(labels.Everything())
	found := map[string]Kustomization{}
	for _, object := range all {
		content := object.(*unstructured.Unstructured).Object
		if source, _, _ := unstructured.NestedString(content, "spec", "sourceRef", "name"); source == s.Name {
			var k Kustomization
			err = errors.Join(err, runtime.DefaultUnstructuredConverter.FromUnstructured(content, &k))
			found[k.Name] = k
		}
	}
	return found, err
}

// Await waits until the Kustomization with the source's name, and all that it has created, are ready at the last
// revision.
func (s *Source) Await(ctx context.Context) error {
	return s.bed.Await(ctx, s.Name, func(progress *testbed.Progress) (bool, error) {
		found, err := s.Kustomizations()
		names := []string{s.Name}
		for _, entry := range found[s.Name].Status.Inventory.Entries {
			if name, ok := strings.CutSuffix(entry.ID, "_kustomize.toolkit.fluxcd.io_Kustomization"); ok {
				names = append(names, strings.TrimPrefix(name, testbed.FluxNamespace+"_"))
			}
		}
		var pending []string
		for _, name := range names {
			k := found[name]
			switch ready := k.Ready(); {
			case ready.Status == metav1.ConditionTrue && k.Status.LastAppliedRevision == s.Revision &&
				k.Status.ObservedGeneration == k.Generation:
			case ready.Reason == "DependencyNotReady":
				pending = append(pending, name+" waits for its turn")
			default:
				pending = append(pending, fmt.Sprintf("%s: %s %s", name, ready.Reason, ready.Message))
			}
		}
		slices.Sort(pending)
		progress.Note(strings.Join(pending, "\n"))
		return len(pending) == 0 && len(found) == len(names), err
	})
}

// Delete deletes the Kustomization with the source's name, and waits until none is left.
func (s *Source) Delete(ctx context.Context) error {
	if err := s.bed.Dynamic.Resource(testbed.KustomizationResource).Namespace(testbed.FluxNamespace).Delete(ctx, s.Name,
		metav1.DeleteOptions{}); err != nil {
		return err
	}
	return s.bed.Await(ctx, s.Name, func(progress *testbed.Progress) (bool, error) {
		found, err := s.Kustomizations()
		progress.Note(fmt.Sprintf("%d Kustomizations are left", len(found)))
		return len(found) == 0, err
	})
}

// Suspend stops Flux's work on the source's Kustomizations.
func (s *Source) Suspend(ctx context.Context) error {
	found, err := s.Kustomizations()
	for name := range found {
		_, failed := s.bed.Dynamic.Resource(testbed.KustomizationResource).Namespace(testbed.FluxNamespace).
			Patch(ctx, name, types.MergePatchType, []byte(`{"spec":{"suspend":true}}`), metav1.PatchOptions{})
		if !apierrors.IsNotFound(failed) {
			err = errors.Join(err, failed)
		}
	}
	return err
}
