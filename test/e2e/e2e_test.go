//go:build e2e

// Package e2e installs both packages on real Crossplane and uses them. Run it
// with `make e2e`.
//
// The API server, Crossplane, the registry, the packages and
// function-go-templating are real, and AWS is simulated. There is no kubelet
// or controller manager, so the test starts each image's binary itself and
// stands in for the garbage collector.
package e2e

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func TestMain(m *testing.M) {
	ctrllog.SetLogger(logr.Discard()) // With no logger set, controller-runtime prints a stack trace.
	if err := stack.GoOffline(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func TestEndToEnd(t *testing.T) {
	r := publish(t)
	c := startCrossplane(t)

	c.apply(t, r.localize(t, "cluster/install/*.yaml", "cluster/rbac/*.yaml", "examples/nodepool/functions.yaml"))
	serveFunctions(t, c, r)

	t.Run("Images", func(t *testing.T) { testImages(t, r) })
	t.Run("Install", func(t *testing.T) { testInstall(t, r) })
	t.Run("Stages", func(t *testing.T) { testStages(t, c) })
	t.Run("Provider", func(t *testing.T) { testProvider(t, c, r) })
}

// expect returns a Gomega that is patient enough for a small, busy machine.
func expect(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(3 * time.Minute)
	g.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	g.SetDefaultConsistentlyPollingInterval(200 * time.Millisecond)
	return g
}
