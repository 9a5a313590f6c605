package testbed

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"

	"github.com/rehook/rehook/e2e/manifest"
)

// CreateNamespace makes sure that a namespace exists and can run pods.
func (b *Bed) CreateNamespace(ctx context.Context, name string) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if _, err := b.Client.CoreV1().Namespaces().Create(ctx, namespace, metav1.CreateOptions{}); err != nil &&
		!apierrors.IsAlreadyExists(err) {
		return err
	}
	return b.AwaitStart("the default account of "+name, func() error {
		_, err := b.Client.CoreV1().ServiceAccounts(name).Get(b.life, "default", metav1.GetOptions{})
		return err
	})
}

// Lookup returns the metadata of a live object, or nil if there is none.
func (b *Bed) Lookup(ctx context.Context, id manifest.ID) (*metav1.ObjectMeta, error) {
	client, err := b.clientFor(id)
	if meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	object, err := client.Get(ctx, id.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", id, err)
	}
	return &object.ObjectMeta, nil
}

// Remove deletes an object, if it exists, and leaves its dependants to the garbage collector.
func (b *Bed) Remove(ctx context.Context, id manifest.ID) error {
	client, err := b.clientFor(id)
	if meta.IsNoMatchError(err) {
		return nil
	} else if err != nil {
		return err
	}
	policy := metav1.DeletePropagationBackground
	if err := client.Delete(ctx, id.Name, metav1.DeleteOptions{PropagationPolicy: &policy}); err != nil &&
		!apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting %s: %w", id, err)
	}
	return nil
}

func (b *Bed) clientFor(id manifest.ID) (metadata.ResourceInterface, error) {
	kind := schema.GroupKind{Group: id.Group, Kind: id.Kind}
	mapping, err := b.mapper.RESTMapping(kind)
	if err != nil {
		// Its CRD may be newer than the mapper's knowledge.
		b.mapper.Reset()
		if mapping, err = b.mapper.RESTMapping(kind); err != nil {
			return nil, err
		}
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return b.metadata.Resource(mapping.Resource), nil
	}
	return b.metadata.Resource(mapping.Resource).Namespace(id.Namespace), nil
}
