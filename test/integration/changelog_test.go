package integration

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// A sidecar collects change log entries at a socket in a temporary folder.
type sidecar struct {
	v1alpha1.UnimplementedChangeLogServiceServer

	socket  string
	mu      sync.Mutex
	entries []*v1alpha1.ChangeLogEntry
}

// worldWithSidecar returns a world that logs to a sidecar, which is not serving yet.
func worldWithSidecar(t *testing.T) (*harness.World, *sidecar) {
	g := NewWithT(t)
	dir, err := os.MkdirTemp("", "logs") // t.TempDir can be too long for a socket.
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { os.RemoveAll(dir) })
	s := &sidecar{socket: filepath.Join(dir, "changelogs.sock")}
	logger, err := controller.ConnectChangeLog(t.Context(), s.socket)
	g.Expect(err).NotTo(HaveOccurred())
	return world(t, harness.Options{Provider: func(o *controller.Options) { o.ChangeLogger = logger }}), s
}

func (s *sidecar) serve(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "unix", s.socket)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	server := grpc.NewServer()
	v1alpha1.RegisterChangeLogServiceServer(server, s)
	go server.Serve(listener) //nolint:errcheck // A server that fails collects nothing, which fails the test.
	t.Cleanup(server.Stop)
}

func (s *sidecar) SendChangeLog(_ context.Context, r *v1alpha1.SendChangeLogRequest) (*v1alpha1.SendChangeLogResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = append(s.entries, r.GetEntry())
	return &v1alpha1.SendChangeLogResponse{}, nil
}

func (s *sidecar) all() []*v1alpha1.ChangeLogEntry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.entries)
}

func logged(operation v1alpha1.OperationType, call string) OmegaMatcher {
	return And(HaveField("Operation", operation), HaveField("AdditionalDetails", HaveKeyWithValue("operations", ContainSubstring(call))))
}

func TestChangeLogsHaveEachChangeAndNothingAtRest(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"AutoScalingGroup", "LaunchTemplate"} {
		t.Run(kind, func(t *testing.T) {
			w, logs := worldWithSidecar(t)
			logs.serve(t)
			s := subject{World: w, name: awsName, template: kind == "LaunchTemplate"}
			s.settle()
			s.settle(tagged("team"))
			s.Consistently(logs.all).Should(HaveExactElements(
				logged(v1alpha1.OperationType_OPERATION_TYPE_CREATE, "Create"+kind),
				logged(v1alpha1.OperationType_OPERATION_TYPE_UPDATE, s.tagOperation())))

			s.Eventually(s.Delete(s.get())).Should(BeTrue())
			s.Expect(logs.all()).To(ContainElement(logged(v1alpha1.OperationType_OPERATION_TYPE_DELETE, "Delete"+kind)))
			s.Expect(logs.all()).To(HaveEach(And(
				HaveField("Provider", HavePrefix("provider-aws-autoscaling:")),
				HaveField("ApiVersion", "autoscaling.aws.m.crossplane.io/v1beta1"),
				HaveField("Kind", kind), HaveField("Name", awsName), HaveField("ExternalName", awsName),
				HaveField("Snapshot.Fields", HaveKey("spec")), HaveField("ErrorMessage", BeNil()))))
		})
	}
}

func TestChangeLogsHoldNothingBackAndTellOfFailures(t *testing.T) {
	w, logs := worldWithSidecar(t)
	w.SettleGroup("g")

	logs.serve(t)
	w.ApplyGroup("bad", "forProvider: {launchTemplate: {launchTemplateName: absent}}")
	w.Eventually(logs.all).
		Should(ContainElement(And(HaveField("Name", "bad"), HaveField("ErrorMessage", HaveValue(ContainSubstring("absent"))))))
}
