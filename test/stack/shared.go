package stack

import (
	"fmt"
	"os"
	"sync"
)

// Shared is one API server for all the tests of a package. It starts when a test
// first asks for it, so that other tests and fuzzing do not wait for it.
//
//	var cluster = stack.Shared{Options: stack.KubernetesOptions{ProviderCRDs: true}}
//
//	func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }
type Shared struct {
	Options KubernetesOptions

	once       sync.Once
	kubernetes *Kubernetes
	err        error
}

// Run calls GoOffline, runs the tests, stops the API server and returns the exit code.
func (s *Shared) Run(m interface{ Run() int }) int {
	if err := GoOffline(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	code := m.Run()
	if s.kubernetes != nil {
		if err := s.kubernetes.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
	}
	return code
}

// Get returns the API server, or skips or fails the test as Require does.
func (s *Shared) Get(t T) *Kubernetes {
	t.Helper()
	Require(t, KubernetesPrograms...)
	s.once.Do(func() { s.kubernetes, s.err = StartKubernetes(s.Options) })
	if s.err != nil {
		t.Fatal(s.err)
	}
	return s.kubernetes
}
