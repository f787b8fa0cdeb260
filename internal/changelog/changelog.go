// Package changelog connects to the sidecar that collects Crossplane's change logs.
package changelog

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/version"
)

// sendTimeout is short, because a reconcile waits for it while the sidecar is down.
const sendTimeout = 2 * time.Second

// Connect returns a logger that sends to a Unix socket until ctx ends. The socket need not exist yet.
func Connect(ctx context.Context, socket string) (managed.ChangeLogger, error) {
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
		managed.WithProviderVersion("provider-aws-autoscaling:"+version.String()), managed.WithSendTimeout(sendTimeout)), nil
}
