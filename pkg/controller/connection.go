package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

const (
	// connectionPurpose is what the Secret cache knows a connection Secret by.
	connectionPurpose = "connection"

	reasonCannotPublish event.Reason = "CannotPublishConnectionDetails"
)

var (
	errSecretName    = errors.New("that is not a valid name for a Secret")
	errSecretNotOurs = errors.New("it exists and this resource does not control it; delete it, or name another")
)

// connectionDetails are the keys that a kind keeps in its connection Secret. A key with an empty value is left out.
type connectionDetails map[string]string

func (d connectionDetails) heldBy(data map[string][]byte) bool {
	for key, value := range d {
		if string(data[key]) != value {
			return false
		}
	}
	return true
}

func (d connectionDetails) writeTo(secret *corev1.Secret) {
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for key, value := range d {
		if value == "" {
			delete(secret.Data, key)
		} else {
			secret.Data[key] = []byte(value)
		}
	}
}

// publishConnection keeps the connection Secret up to date. The managed reconciler's own
// publisher would cache every Secret in the cluster, and its failure would stop all writes to AWS.
func (s *session[R, S, W]) publishConnection(ctx context.Context, mg R) {
	ref := s.store.stored.GetWriteConnectionSecretToReference()
	if ref == nil || meta.WasDeleted(mg) {
		s.env.Secrets.Release(s.target, connectionPurpose)
		return
	}
	if !s.outcome.Exists {
		return
	}
	err := s.writeSecret(ctx, client.ObjectKey{Namespace: mg.GetNamespace(), Name: ref.Name}, s.kind.ConnectionDetails(mg))
	if err == nil {
		return
	}

	// These two end with a change to the spec or the Secret, and both are watched.
	watched := errors.Is(err, errSecretName) || errors.Is(err, errSecretNotOurs)
	if !watched {
		s.outcome.RequeueBy(time.Now().Add(s.env.Timing.Poll))
	}
	err = fmt.Errorf("spec.writeConnectionSecretToRef: cannot write Secret %q: %w", ref.Name, err)
	if !watched && !kerrors.IsForbidden(err) && !kerrors.IsInvalid(err) && !kerrors.IsBadRequest(err) {
		s.env.Options.Logger.Info("Cannot publish connection details yet", "resource", client.ObjectKeyFromObject(mg).String(), "error",
			err.Error())
		return // In a condition, a passing failure would stall the resource.
	}
	s.secretErr = err
}

func (s *session[R, S, W]) writeSecret(ctx context.Context, key client.ObjectKey, details connectionDetails) error {
	if len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
		s.env.Secrets.Release(s.target, connectionPurpose)
		return errSecretName
	}
	data, err := s.env.Secrets.Get(ctx, s.target, connectionPurpose, key)
	if client.IgnoreNotFound(err) != nil || details.heldBy(data) {
		return err
	}

	// The cache has no owners, and may not show our last write yet.
	owner, secret := s.store.stored, &corev1.Secret{}
	switch err := s.env.Manager.GetAPIReader().Get(ctx, key, secret); {
	case kerrors.IsNotFound(err):
		secret = resource.LocalConnectionSecretFor(owner, v1beta1.SchemeGroupVersion.WithKind(s.kind.Name))
		details.writeTo(secret)
		return s.env.Manager.GetClient().Create(ctx, secret)
	case err != nil || details.heldBy(secret.Data):
		return err
	case !metav1.IsControlledBy(secret, owner):
		return errSecretNotOurs
	}
	details.writeTo(secret)
	return s.env.Manager.GetClient().Update(ctx, secret)
}
