//go:build !realaws

package contract

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func connect(t *testing.T) endpoint {
	t.Helper()
	// The clock moves a second with each call and not otherwise, so that a state
	// that AWS shows for some seconds is seen however slow the machine is.
	const brief = 5 * time.Second
	start := time.Now()
	sim := awssim.New(awssim.Options{
		Now:         func() time.Time { return start },
		DeleteDelay: brief, DetachDelay: brief, RefreshDuration: brief, CancelDelay: brief,
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sim.Advance(time.Second)
		sim.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return endpoint{
		config:      awssim.ClientConfig(server.URL, "eu-west-1", "contract"),
		subnets:     []string{"subnet-0a", "subnet-0b"},
		image:       "ami-0123456789abcdef0",
		targetGroup: "arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/contract/0123456789abcdef",
		topic:       "arn:aws:sns:eu-west-1:123456789012:contract",
		hookRole:    "arn:aws:iam::123456789012:role/contract",
		launches:    true,
		sleep:       sim.Advance,
		patience:    30 * time.Second,
		poll:        time.Millisecond,
	}
}
