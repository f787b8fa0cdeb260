package controller

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
)

// Log implements managed.ChangeLogger. It completes the resource's snapshot, and names the planned calls.
func (s *session[R, S, W]) Log(
	ctx context.Context, before resource.Managed, operation v1alpha1.OperationType, changeErr error, _ managed.AdditionalDetails,
) error {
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
func (s *session[R, S, W]) logCleanUp(ctx context.Context, out engine.Outcome[S, W]) {
	s.outcome = out
	if err := s.Log(ctx, s.store.stored, v1alpha1.OperationType_OPERATION_TYPE_DELETE, out.Err, nil); err != nil {
		s.env.Options.Logger.Info("Cannot record a change log entry", "error", err.Error())
	}
}

// sendTimeout is short, because a reconcile waits for it while the sidecar is down.
const sendTimeout = 2 * time.Second

// ConnectChangeLog returns a logger that sends to a Unix socket until ctx ends. The socket need not exist yet.
func ConnectChangeLog(ctx context.Context, socket string) (managed.ChangeLogger, error) {
	// By default gRPC would take up to two minutes to notice that the sidecar is back.
	retry := backoff.DefaultConfig
	retry.BaseDelay, retry.MaxDelay = sendTimeout/10, sendTimeout/2

	// The path is kept out of the target, where gRPC would read it as a URL.
	conn, err := grpc.NewClient("passthrough:///localhost",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		}),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: retry, MinConnectTimeout: sendTimeout}))
	if err != nil {
		return nil, fmt.Errorf("cannot make a client for the change log socket %s: %w", socket, err)
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	return managed.NewGRPCChangeLogger(v1alpha1.NewChangeLogServiceClient(conn),
		managed.WithProviderVersion("provider-aws-autoscaling:"+apis.Version()), managed.WithSendTimeout(sendTimeout)), nil
}
