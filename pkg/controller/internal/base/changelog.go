package base

import (
	"context"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/engine"
)

// Log implements managed.ChangeLogger. It completes the resource's snapshot, and names the planned calls.
func (s *session[R, O, W]) Log(ctx context.Context, before resource.Managed, operation v1alpha1.OperationType, changeErr error, _ managed.AdditionalDetails) error {
	if s.env.ChangeLogger == nil {
		return nil
	}
	mg, _ := before.DeepCopyObject().(R)
	mg.GetObjectKind().SetGroupVersionKind(v1beta1.SchemeGroupVersion.WithKind(s.kind.Name))
	mg.SetWriteConnectionSecretToReference(s.store.stored.GetWriteConnectionSecretToReference())
	meta.SetExternalName(mg, engine.AWSName(mg)) // The annotation is missing before the first create.

	var calls []string
	for _, step := range s.outcome.Steps {
		if step.Operation != "" && !slices.Contains(calls, step.Operation) {
			calls = append(calls, step.Operation)
		}
	}
	return s.env.ChangeLogger.Log(ctx, mg, operation, changeErr, managed.AdditionalDetails{
		"region": s.engineKind.Region(mg), "operations": strings.Join(calls, ","),
	})
}

// logCleanUp logs a deletion that the managed reconciler has no part in.
func (s *session[R, O, W]) logCleanUp(ctx context.Context, out engine.Outcome[O, W]) {
	s.outcome = out
	if err := s.Log(ctx, s.store.stored, v1alpha1.OperationType_OPERATION_TYPE_DELETE, out.Err, nil); err != nil {
		s.env.Options.Logger.Info("Cannot record a change log entry", "error", err.Error())
	}
}
