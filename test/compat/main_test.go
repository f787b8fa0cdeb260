package compat

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// crdFolders hold the provider's CRDs, and the function's for its input.
var crdFolders = []string{"package/provider/crds", "package/function/input"}

var cluster stack.Shared

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	for _, folder := range crdFolders {
		cluster.Options.CRDPaths = append(cluster.Options.CRDPaths, filepath.Join(stack.Root(), folder))
	}
	os.Exit(cluster.Run(m))
}

func releaseRoot(t *testing.T) string {
	t.Helper()
	root, err := stack.ReleaseRoot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return data
}
