package clients_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	// The provider's defaults. The clock is synctest's, so nothing is scaled.
	poll           = 30 * time.Second
	callsPerSecond = 25

	region      = "eu-west-1"
	ourKey      = "AKIAPROVIDER00000000"
	otherKey    = "AKIATENANT0000000000"
	outsiderKey = "AKIAOUTSIDER00000000"

	describeGroups = "DescribeAutoScalingGroups"
)

// A fixture is a pool whose real SDK clients reach a simulator.
type fixture struct {
	*WithT

	ctx   context.Context
	sim   *awssim.Sim
	pool  *clients.Pool
	wakes *stack.Wakes

	// http is how every client reaches AWS. It uses no socket, which would stop the clock.
	http aws.HTTPClient

	// outsider and outsiderEC2 call as another party.
	outsider    *autoscaling.Client
	outsiderEC2 *ec2.Client
}

type doer func(*http.Request) (*http.Response, error)

func (d doer) Do(r *http.Request) (*http.Response, error) { return d(r) }

// run runs a test on synctest's clock.
func run(t *testing.T, o awssim.Options, test func(*fixture)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		f := &fixture{
			WithT: NewWithT(t), ctx: ctx, sim: awssim.New(o), wakes: stack.NewWakes(ctx),
			pool: clients.NewPool(ctx, clients.DefaultTiming(poll), callsPerSecond),
		}
		f.http = doer(func(r *http.Request) (*http.Response, error) {
			reply := httptest.NewRecorder()
			f.sim.ServeHTTP(reply, r)
			if err := r.Context().Err(); err != nil {
				return nil, err
			}
			return reply.Result(), nil
		})
		cfg := f.identity(outsiderKey, region).Config
		cfg.RetryMaxAttempts = 1
		f.outsider, f.outsiderEC2 = autoscaling.NewFromConfig(cfg), ec2.NewFromConfig(cfg)
		f.makeTemplates("base")
		test(f)
	})
}

// identity leaves retries to the SDK, as the provider does.
func (f *fixture) identity(key, region string) credentials.Identity {
	cfg := awssim.ClientConfig("http://127.0.0.1:0", region, key)
	cfg.HTTPClient, cfg.Retryer = f.http, nil
	return credentials.Identity{Key: key, Config: cfg}
}

// account returns our account, as the resource of that name uses it.
func (f *fixture) account(name string) *clients.Account {
	return f.pool.Account(f.wakes.Target(name), f.identity(ourKey, region))
}

// get reads the group for the resource of the same name.
func (f *fixture) get(name string) (*sdk.Group, error) {
	return clients.Groups.In(f.account(name)).Get(f.wakes.Target(name), name, poll)
}

// getAs reads group g with other credentials, for a resource named after them.
func (f *fixture) getAs(key, region string) (*sdk.Group, error) {
	const name = "g"
	t := f.wakes.Target(key + "/" + region + "/" + name)
	return clients.Groups.In(f.pool.Account(t, f.identity(key, region))).Get(t, name, poll)
}

func groups(a *clients.Account) *clients.Cache[sdk.Group] { return clients.Groups.In(a) }

// watch asks a cache for each name, waits for the first reads and forgets them.
// Nearly a whole poll is left until the first sweep.
func watch[T any](f *fixture, cache func(*clients.Account) *clients.Cache[T], names ...string) (firstCalls []awssim.Call) {
	f.reset()
	for _, name := range names {
		f.Expect(cache(f.account(name)).Get(f.wakes.Target(name), name, poll)).Error().To(MatchError(clients.ErrPending))
	}
	advance(2 * time.Second)
	defer f.reset()
	return f.calls()
}

func (f *fixture) reset() {
	f.sim.ResetCalls()
	f.wakes.Take()
}

// advance moves the clock, and lets everything that is then due happen.
func advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// calls returns the pool's calls since the last reset.
func (f *fixture) calls() []awssim.Call {
	return slices.DeleteFunc(f.sim.Calls(), func(c awssim.Call) bool { return c.AccessKeyID == outsiderKey })
}

// callsIn returns the pool's calls over the coming while.
func (f *fixture) callsIn(d time.Duration) []awssim.Call {
	f.sim.ResetCalls()
	advance(d)
	return f.calls()
}

func by(key string) func(awssim.Call) bool {
	return func(c awssim.Call) bool { return c.AccessKeyID == key }
}

func names(n int) []string {
	out := make([]string, n)
	for i := range out {
		out[i] = fmt.Sprintf("name-%03d", i)
	}
	return out
}

func newGroup(name string) *autoscaling.CreateAutoScalingGroupInput {
	return &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &name, MinSize: new(int32(0)), MaxSize: new(int32(10)),
		VPCZoneIdentifier: new("subnet-0a,subnet-0b,subnet-0c"),
		LaunchTemplate:    &types.LaunchTemplateSpecification{LaunchTemplateName: new("base")},
		Tags:              []types.Tag{{Key: new("a"), Value: new("1")}, {Key: new("b"), Value: new("2")}},
	}
}

func (f *fixture) makeGroups(names ...string) []string {
	for _, name := range names {
		f.must(f.outsider.CreateAutoScalingGroup(f.ctx, newGroup(name)))
	}
	return names
}

func (f *fixture) makeTemplates(names ...string) []string {
	for _, name := range names {
		f.must(f.outsiderEC2.CreateLaunchTemplate(f.ctx, &ec2.CreateLaunchTemplateInput{
			LaunchTemplateName: &name, LaunchTemplateData: &ec2types.RequestLaunchTemplateData{
				ImageId: new("ami-0000000a"), InstanceType: ec2types.InstanceTypeM5Large,
			},
		}))
	}
	return names
}

func (f *fixture) setMaxSize(name string, size int32) {
	f.must(f.outsider.UpdateAutoScalingGroup(f.ctx, &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: &name, MaxSize: &size}))
}

func (f *fixture) must(_ any, err error) { f.ExpectWithOffset(1, err).NotTo(HaveOccurred()) }

func haveMaxSize(size int32) OmegaMatcher { return HaveField("MaxSize", HaveValue(Equal(size))) }
