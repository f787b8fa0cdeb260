package compat

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

func TestGoAPI(t *testing.T) {
	g := NewWithT(t)
	run := func(dir, tool string, args ...string) string {
		t.Helper()
		out, err := stack.Run(t.Context(), dir, tool, args...)
		g.Expect(err).NotTo(HaveOccurred())
		return strings.TrimSpace(out)
	}
	release, today := releaseRoot(t), stack.Root()
	apidiff := run(today, "go", "tool", "-modfile=tools/go.mod", "-n", "apidiff")
	module := run(release, "go", "list", "-m")

	// apidiff skips internal packages, and the copy of the release has no test/.
	released := filepath.Join(t.TempDir(), "release.api")
	run(release, apidiff, "-m", "-w", released, module)
	if changes := run(today, apidiff, "-m", "-incompatible", released, module); changes != "" {
		t.Errorf("These changes break programs that import the release:\n%s", changes)
	}
}
