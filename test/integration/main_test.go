// Package integration tests the controllers against a real API server and, over
// HTTP through the real SDK, a simulated AWS.
package integration

import (
	"flag"
	"os"
	"testing"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

var cluster = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true}}

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run than there are cores. The command line still wins.
	if err := flag.Set("test.parallel", "5"); err != nil {
		panic(err)
	}
	os.Exit(cluster.Run(m))
}

// world gives a parallel test a world of its own.
func world(t *testing.T, options ...harness.Options) *harness.World {
	t.Helper()
	t.Parallel()
	return harness.New(t, cluster.Get(t), append(options, harness.Options{})[0])
}

type params = map[string]string
