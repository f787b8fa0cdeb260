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
	return build(ctx, Root(), pkg)
}

// build compiles a command of the module in root, into that module's .cache.
func build(ctx context.Context, root, pkg string) (string, error) {
	dir := filepath.Join(root, ".cache", "build", filepath.Dir(filepath.Clean(pkg)))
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

	if _, err := Run(ctx, root, "go", "build", "-buildvcs=false", "-o", fresh, pkg); err != nil {
		return "", fmt.Errorf("cannot build %s: %w", pkg, err)
	}
	if err := os.Rename(fresh, binary); err != nil {
		return "", fmt.Errorf("cannot install %s: %w", pkg, err)
	}
	return binary, nil
}

// Run runs a build tool in a folder, and returns its standard output. An error
// holds its standard error. The tool may fetch modules, so never run the
// provider this way. Go gets the Makefile's settings, to share its build cache.
func Run(ctx context.Context, dir, tool string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(slices.Clone(startEnv), "CGO_ENABLED=0", "GOFLAGS=-trimpath")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(tool), err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}
