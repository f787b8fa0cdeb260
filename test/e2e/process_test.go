//go:build e2e

package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// tool returns the path of a program that `make e2e` builds.
func tool(name string) string { return filepath.Join(stack.Root(), ".cache", "bin", name) }

// run runs a program to its end in the repository's root, and returns its standard output.
func run(t *testing.T, path string, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Dir, cmd.Stderr = stack.Root(), &stderr
	out, err := cmd.Output()
	expect(t).Expect(err).NotTo(HaveOccurred(), "%s\n%s", cmd, &stderr)
	return out
}

// start runs a program until the test ends, and shows the end of its log if the test fails.
func start(t *testing.T, env []string, path string, args ...string) *stack.Process {
	t.Helper()
	p, err := stack.Start(stack.Command{
		Path: path, Args: args,
		Env: append(stack.OfflineEnv(), env...),
		Log: filepath.Join(t.TempDir(), "log"),
	})
	expect(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() {
		p.Kill()
		if out := p.Output(); t.Failed() {
			t.Logf("End of the log of %s %q:\n%s", filepath.Base(path), args, out[max(0, len(out)-4096):])
		}
	})
	return p
}

func freeAddress(t *testing.T) string {
	t.Helper()
	address, err := stack.FreeAddress()
	expect(t).Expect(err).NotTo(HaveOccurred())
	return address
}

func freePort(t *testing.T) string {
	t.Helper()
	_, port, err := net.SplitHostPort(freeAddress(t))
	expect(t).Expect(err).NotTo(HaveOccurred())
	return port
}

// mount writes a Secret's data to a new folder, as a kubelet would.
func mount(t *testing.T, data map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range data {
		expect(t).Expect(os.WriteFile(filepath.Join(dir, name), content, 0o600)).To(Succeed())
	}
	return dir
}
