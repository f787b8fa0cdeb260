//go:build !realaws

package contract

import (
	"net/http/httptest"
	"testing"
	"time"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

func connect(t *testing.T) endpoint {
	t.Helper()
	server := httptest.NewServer(awssim.New(awssim.Options{DeleteDelay: 20 * time.Millisecond, DetachDelay: 20 * time.Millisecond}))
	t.Cleanup(server.Close)
	return endpoint{
		config:      awssim.ClientConfig(server.URL, "eu-west-1", "contract"),
		subnets:     []string{"subnet-0a", "subnet-0b"},
		image:       "ami-0123456789abcdef0",
		targetGroup: "arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/contract/0123456789abcdef",
		topic:       "arn:aws:sns:eu-west-1:123456789012:contract",
		patience:    30 * time.Second,
		poll:        10 * time.Millisecond,
	}
}
