package clients_test

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

type classes struct{ throttled, rejected, transient, invalid, busy bool }

func classify(err error) classes {
	return classes{clients.Throttled(err), clients.Rejected(err), clients.Transient(err), clients.Invalid(err), clients.Busy(err)}
}

func TestAnswersAreClassifiedAndWorded(t *testing.T) {
	for name, tc := range map[string]struct {
		reason        string
		code, message string
		class         classes
		want          string
	}{
		"Throttle": {
			"An earlier attempt may have gone through, so it is no rejection.",
			"Throttling", "", classes{throttled: true, transient: true}, "Throttling: Rate exceeded",
		},
		"EC2Throttle": {
			"EC2 has its own code and status.",
			"RequestLimitExceeded", "", classes{throttled: true, transient: true}, "RequestLimitExceeded: Request limit exceeded.",
		},
		"Quota": {
			"It sounds like a throttle, but waiting does not help.",
			"LimitExceeded", "Too many groups.", classes{rejected: true, invalid: true}, "LimitExceeded: Too many groups.",
		},
		"TakenName": {
			"Our own earlier attempt may have taken it.",
			"AlreadyExists", "It exists.", classes{transient: true}, "AlreadyExists: It exists.",
		},
		"Outage": {
			"Nobody knows whether the write happened.",
			"InternalFailure", "Failed (Request ID: 0a1b-2c3d)", classes{transient: true}, "InternalFailure: Failed",
		},
		"BadValue": {
			"AWS quotes the time in some refusals.",
			"ValidationError", "Too early at 2031-02-03T04:05:06.789Z", classes{rejected: true, invalid: true},
			"ValidationError: Too early",
		},
		"BeingDeleted": {
			"It has a bad value's code, but the request is not at fault.",
			"ValidationError", "Group is pending delete.", classes{rejected: true, busy: true}, "ValidationError: Group is pending delete.",
		},
		"Activity": {
			"The write must wait.",
			"ScalingActivityInProgress", "Wait.", classes{rejected: true, busy: true}, "ScalingActivityInProgress: Wait.",
		},
		"Denied": {
			"The encoded message differs every time.",
			"UnauthorizedOperation", "Not allowed. Encoded authorization failure message: Zm9v-YmFy_", classes{rejected: true},
			"UnauthorizedOperation: Not allowed.",
		},
		"Signature": {
			"AWS quotes the request, session token and all.",
			"SignatureDoesNotMatch", "The canonical string is x-amz-security-token:SECRET", classes{rejected: true},
			"SignatureDoesNotMatch: AWS refused the request's signature; check the secret access key and the clock",
		},
		"Endless": {
			"A condition's message is bounded, and cut between characters.",
			"AccessDenied", strings.Repeat("é", 5000), classes{rejected: true}, "AccessDenied: " + strings.Repeat("é", 600) + "...",
		},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{}, func(f *fixture) {
				f.sim.Inject(awssim.Fault{Code: tc.code, Message: tc.message})
				err := clients.Explain(create(f.ctx, f.account("g"), "g"))
				f.Expect(err).To(MatchError(tc.want), tc.reason)
				f.Expect(clients.Code(err)).To(Equal(tc.code))
				f.Expect(classify(err)).To(Equal(tc.class), tc.reason)
			})
		})
	}
}

func TestNetworkFaultsReadTheSameEveryTime(t *testing.T) {
	for name, tc := range map[string]struct {
		reason string
		cause  error
		want   string
	}{
		"Refused": {"The layers around it name the port.", os.NewSyscallError("connect", syscall.ECONNREFUSED),
			"cannot reach AWS: connection refused"},
		"Reset": {"Each connection has another local port.", os.NewSyscallError("read", syscall.ECONNRESET),
			"cannot reach AWS: connection reset by peer"},
		"DNS": {"The resolver's words name its address.", &net.DNSError{Name: "aws.invalid", Err: "read udp 127.0.0.1:4567: refused"},
			"cannot reach AWS: cannot look up aws.invalid"},
		"Timeout": {"All kinds of time-out are one fault to a reader.", os.ErrDeadlineExceeded, "AWS did not answer in time"},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, awssim.Options{}, func(f *fixture) {
				port := 40000
				f.http = doer(func(r *http.Request) (*http.Response, error) {
					port++
					return nil, &url.Error{Op: "Post", URL: r.URL.String(), Err: &net.OpError{
						Op: "read", Net: "tcp", Source: &net.TCPAddr{Port: port}, Err: tc.cause,
					}}
				})
				// Enough to use up the SDK's quota of retries, after which it wraps errors differently.
				for range 60 {
					err := clients.Explain(describe(f.ctx, f.account("g").AutoScaling))
					f.Expect(err).To(MatchError(tc.want), tc.reason)
					f.Expect(classify(err)).To(Equal(classes{transient: true}))
				}
			})
		})
	}
}

func TestMissingCredentialsAreNotAPassingFault(t *testing.T) {
	run(t, awssim.Options{}, func(f *fixture) {
		id, cause := f.identity(ourKey, region), &credentials.Error{}
		id.Config.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{}, cause
		})
		start := time.Now()
		err := clients.Explain(describe(f.ctx, f.pool.Account(f.wakes.Target("g"), id).AutoScaling))
		f.Expect(err.Error()).To(Equal(cause.Error()))
		f.Expect(classify(err)).To(BeZero())
		f.Expect(time.Since(start)).To(BeZero(), "the SDK must not retry it")
	})
}

func TestNoErrorNeedsNoExplanation(t *testing.T) {
	NewWithT(t).Expect(clients.Explain(nil)).To(Succeed())
}
