package base

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
)

// deletedTogether is how long after its Secret or config a resource may be deleted, and still use them.
const deletedTogether = 10 * time.Minute

// A lastIdentity is what a resource last called AWS as. Deleting a namespace deletes its
// Secrets at once, so without this its groups could never be deleted.
type lastIdentity struct {
	credentials.Identity

	config xpv2.ProviderConfigReference

	// missingSince is when the config or its Secret was first missed.
	missingSince time.Time
}

// identity returns who the resource calls AWS as.
func (s *session[R, O, W]) identity(ctx context.Context, mg R) (credentials.Identity, error) {
	last, config := &s.memory.identity, *mg.GetProviderConfigReference()
	id, err := s.env.Credentials.Resolve(ctx, s.target, mg, s.engineKind.Region(mg))
	switch {
	case err == nil:
		*last = lastIdentity{Identity: id, config: config}
		return id, nil
	case !credentials.Missing(err):
		return id, err
	case last.missingSince.IsZero():
		last.missingSince = time.Now()
	}

	switch {
	case !meta.WasDeleted(mg):
		return id, err
	case last.Key != "" && last.config == config && mg.GetDeletionTimestamp().Sub(last.missingSince) < deletedTogether:
		return last.Identity, nil
	default:
		return id, fmt.Errorf("%w; if its namespace is being deleted, point spec.providerConfigRef at a ClusterProviderConfig for the same account, "+
			"or remove Delete from spec.managementPolicies to leave everything in AWS", err)
	}
}
