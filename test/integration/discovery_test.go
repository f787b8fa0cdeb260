package integration

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// failingDiscovery fails the first requests for the list of API groups.
type failingDiscovery struct {
	http.RoundTripper

	left *atomic.Int32
}

func (d failingDiscovery) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path == "/apis" && d.left.Add(-1) >= 0 {
		return nil, errors.New("the API server is restarting")
	}
	return d.RoundTripper.RoundTrip(r)
}

func TestAStartOutlastsFailedDiscovery(t *testing.T) {
	var left atomic.Int32
	left.Store(6) // More than there are controllers that could ask first.
	w := world(t, harness.Options{Wrap: func(cfg *rest.Config) *rest.Config {
		cfg = rest.CopyConfig(cfg)
		cfg.Wrap(func(rt http.RoundTripper) http.RoundTripper { return failingDiscovery{rt, &left} })
		return cfg
	}})
	w.SettleGroup("nodes")
	w.Expect(left.Load()).To(BeNumerically("<", 0), "every failure must have been used")
}
