package stack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// ReleaseCommit is the release that today's code must stay compatible with.
const ReleaseCommit = "58440989ca0bf00070b5496fb60dd2895fa3d3b5"

// ReleaseRoot returns a folder that holds the release's source, which it takes
// from git the first time. It leaves out test/, which users cannot rely on.
func ReleaseRoot(ctx context.Context) (string, error) {
	parent := filepath.Join(Root(), ".cache", "release")
	root := filepath.Join(parent, ReleaseCommit)
	if exists(root) {
		return root, nil
	}
	if _, err := Run(ctx, Root(), "git", "cat-file", "-e", ReleaseCommit+"^{commit}"); err != nil {
		return "",
			fmt.Errorf("cannot find the release's commit %s: this needs a git clone with its history, "+
				"so in a shallow one run `git fetch --unshallow`: %w", ReleaseCommit, err)
	}
	if err := os.MkdirAll(parent, 0o750); err != nil {
		return "", fmt.Errorf("cannot make a folder for the release: %w", err)
	}

	// Test packages run side by side, so each unpacks under a name of its own and then renames.
	scratch, err := os.MkdirTemp(parent, ".unpack")
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for the release: %w", err)
	}
	defer os.RemoveAll(scratch)
	archive := filepath.Join(scratch, "release.tar")
	if _, err := Run(ctx, Root(), "git", "archive", "--prefix=source/", "--output="+archive, ReleaseCommit, "--", ".",
		":(exclude)test"); err != nil {
		return "", fmt.Errorf("cannot archive the release: %w", err)
	}
	if _, err := Run(ctx, scratch, "tar", "-xf", archive); err != nil {
		return "", fmt.Errorf("cannot unpack the release: %w", err)
	}
	if err := os.Rename(filepath.Join(scratch, "source"), root); err != nil && !exists(root) {
		return "", fmt.Errorf("cannot install the release: %w", err)
	}
	return root, nil
}

// BuildRelease is Build for a command of the release, such as "./cmd/provider".
func BuildRelease(ctx context.Context, pkg string) (string, error) {
	root, err := ReleaseRoot(ctx)
	if err != nil {
		return "", err
	}
	return build(ctx, root, pkg)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
