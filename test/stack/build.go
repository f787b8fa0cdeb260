package stack

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// startEnv is the environment from before GoOffline: a build may have modules to fetch.
var startEnv = os.Environ()

// Build compiles a command of this module, such as "./cmd/provider", as it is
// shipped, and returns the binary's path. An up-to-date binary is reused.
func Build(ctx context.Context, pkg string) (string, error) {
	dir := filepath.Join(Root(), ".cache", "build", filepath.Dir(filepath.Clean(pkg)))
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", fmt.Errorf("cannot make a folder for %s: %w", pkg, err)
	}
	binary := filepath.Join(dir, filepath.Base(pkg))

	// Test packages run side by side, so each builds under a name of its own and
	// then renames. Starting from a link to the last binary lets Go skip the linker.
	scratch, err := os.MkdirTemp(dir, ".build")
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for %s: %w", pkg, err)
	}
	defer os.RemoveAll(scratch)
	fresh := filepath.Join(scratch, filepath.Base(pkg))
	_ = os.Link(binary, fresh)

	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-o", fresh, pkg)
	cmd.Dir = Root()
	cmd.Env = append(slices.Clone(startEnv), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build %s: %w\n%s", pkg, err, strings.TrimSpace(string(out)))
	}
	if err := os.Rename(fresh, binary); err != nil {
		return "", fmt.Errorf("cannot install %s: %w", pkg, err)
	}
	return binary, nil
}
