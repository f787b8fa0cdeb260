package invariants

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/targets"
)

var cluster = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true, CRDs: targets.CRDs(targets.Namespaced()...)}}

// timing has a short longest back-off, so that a short silence proves that no retry is waiting.
var timing = clients.Timing{Poll: 400 * time.Millisecond, FirstRetry: 20 * time.Millisecond, MaxRetry: time.Second, Lag: time.Second}

func TestMain(m *testing.M) {
	flag.Parse()
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	seed := uint32(1)
	if given["rapid.checks"] {
		seed += rand.Uint32N(1 << 30)
	}
	// The cases mostly wait, so more can run than there are cores.
	for name, value := range map[string]string{
		"rapid.seed": fmt.Sprint(seed), "rapid.checks": "200", "rapid.nofailfile": "true", "test.parallel": "6",
	} {
		if !given[name] {
			if err := flag.Set(name, value); err != nil {
				panic(err)
			}
		}
	}
	// A crashed provider complains at length.
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	os.Exit(cluster.Run(m))
}

func rapidFlag(name string) int {
	n, err := strconv.Atoi(flag.Lookup("rapid." + name).Value.String())
	if err != nil {
		panic(err)
	}
	return n
}
