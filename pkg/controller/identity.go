package controller

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
)

// deletedTogether is how long after its Secret or config a resource may be deleted, and still use them.
const deletedTogether = 10 * time.Minute

// A lastIdentity is what a resource last called AWS as. Deleting a namespace deletes its
// Secrets at once, so without this its groups could never be deleted.
type lastIdentity struct {
	// account is shared. A copy of its credentials would cost each resource 500 bytes.
	account *clients.Account

	config xpv2.ProviderConfigReference

	// missingSince is when the config or its Secret was first missed.
	missingSince time.Time
}

// account returns the AWS account that the resource calls.
func (s *session[R, S, W]) account(ctx context.Context, mg R) (*clients.Account, error) {
	last, config := &s.memory.identity, *mg.GetProviderConfigReference()
	id, err := s.env.Credentials.Resolve(ctx, s.target, mg, s.engineKind.Region(mg))
	switch {
	case err == nil:
		*last = lastIdentity{account: s.env.Pool.Account(s.target, id), config: config}
		return last.account, nil
	case !credentials.Missing(err):
		return nil, err
	case last.missingSince.IsZero():
		last.missingSince = time.Now()
	}

	switch {
	case !meta.WasDeleted(mg):
		return nil, err
	case last.account != nil && last.config == config && mg.GetDeletionTimestamp().Sub(last.missingSince) < deletedTogether &&
		s.tornDown(ctx, mg):
		return s.lastAccount(), nil
	default:
		return nil, fmt.Errorf(
			"%w; if its namespace is being deleted, point spec.providerConfigRef at a ClusterProviderConfig for the same account, "+
				"or remove Delete from spec.managementPolicies to leave everything in AWS", err)
	}
}

// lastAccount asks the pool again, because an account that lost its last user has stopped reading.
func (s *session[R, S, W]) lastAccount() *clients.Account {
	return s.env.Pool.Account(s.target, s.memory.identity.account.Credentials())
}

// tornDown says whether the resource's config or namespace is being deleted too. A Secret that
// is deleted alone takes the provider's access away, and may have been deleted for that.
func (s *session[R, S, W]) tornDown(ctx context.Context, mg R) bool {
	kube, ref := s.env.Manager.GetClient(), mg.GetProviderConfigReference()
	config, key := client.Object(&v1beta1.ClusterProviderConfig{}), client.ObjectKey{Name: ref.Name}
	if ref.Kind == v1beta1.ProviderConfigKind {
		config, key.Namespace = &v1beta1.ProviderConfig{}, mg.GetNamespace()
	}
	if err := kube.Get(ctx, key, config); kerrors.IsNotFound(err) || meta.WasDeleted(config) {
		return true
	}
	// A provider may not read namespaces, but one that is being deleted refuses every new object.
	err := kube.Create(ctx, &corev1.Event{ObjectMeta: metav1.ObjectMeta{Namespace: mg.GetNamespace(), GenerateName: "probe-"}},
		client.DryRunAll)
	return kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}
