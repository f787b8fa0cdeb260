// Package stack starts the real programs that tests, the demo and the benchmark
// run against, all on loopback: kube-apiserver with etcd, moto, and this
// module's own commands.
package stack

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// Root returns the folder of the module that holds the working directory. It
// panics outside one.
func Root() string { return root() }

// Builds use -trimpath, so the path of this file is of no help.
var root = sync.OnceValue(func() string {
	dir, err := os.Getwd()
	if err != nil {
		panic(fmt.Errorf("cannot get the working directory: %w", err))
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("cannot find go.mod: run this from inside the repository")
})

// Program returns the path of a program, from KUBEBUILDER_ASSETS, else
// .cache/bin, else PATH.
func Program(name string) (string, error) {
	candidates := []string{filepath.Join(Root(), ".cache", "bin", name), name}
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		candidates = append([]string{filepath.Join(dir, name)}, candidates...)
	}
	for _, c := range candidates {
		if path, err := exec.LookPath(c); err == nil {
			return filepath.Abs(path)
		}
	}
	return "",
		fmt.Errorf("cannot find %s in KUBEBUILDER_ASSETS, .cache/bin or PATH: `make tools tools-moto` fetches what the tests need", name)
}

// T is the part of testing.TB that Require uses.
type T interface {
	Helper()
	Skip(args ...any)
	Fatal(args ...any)
}

// Require skips the test under -short. It also skips it if a program is missing, or fails it when CI=true.
func Require(t T, names ...string) {
	t.Helper()
	if testing.Testing() && testing.Short() {
		t.Skip("it needs other programs")
	}
	for _, name := range names {
		_, err := Program(name)
		switch {
		case err == nil:
		case os.Getenv("CI") == "true":
			t.Fatal(err)
		default:
			t.Skip(err)
		}
	}
}

var handedOut sync.Map

// FreeAddress returns a loopback host:port that nothing listens on, and never
// the same one twice.
func FreeAddress() (string, error) {
	for {
		l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
		if err != nil {
			return "", fmt.Errorf("cannot find a free port: %w", err)
		}
		address := l.Addr().String()
		if err := l.Close(); err != nil {
			return "", fmt.Errorf("cannot free %s: %w", address, err)
		}
		if _, used := handedOut.LoadOrStore(address, true); !used {
			return address, nil
		}
	}
}
