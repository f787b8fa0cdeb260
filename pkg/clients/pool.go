// Package clients reaches AWS. It keeps one Account for each set of credentials
// and region, which paces that account's calls and sweeps what is managed in it.
// It also sorts AWS's errors into classes and words them.
package clients

import (
	"context"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/middleware"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// An Account is AWS as one set of credentials sees one region. Nothing that it
// read is shown through another.
type Account struct {
	// AutoScaling is for writes. Reads go through the caches.
	AutoScaling *autoscaling.Client

	// These are keyed by the group's name.
	Groups         *Cache[v1beta1.AutoScalingGroupObservation]
	Hooks          *Cache[[]types.LifecycleHook]
	Policies       *Cache[[]types.ScalingPolicy]
	Schedules      *Cache[[]types.ScheduledUpdateGroupAction]
	Notifications  *Cache[[]types.NotificationConfiguration]
	Refreshes      *Cache[[]types.InstanceRefresh]
	LaunchFailures *Cache[string]

	// EC2 is for writes, and Templates is keyed by the launch template's name.
	EC2       *EC2Client
	Templates *Cache[Template]
	// TemplateUsers is keyed by the launch template's ID.
	TemplateUsers *Cache[[]string]

	ctx    context.Context // The sweeps' lifetime.
	stop   context.CancelFunc
	timing Timing
	users  int

	identity    identity
	credentials credentials.Identity
	eksMeter    func() func(*middleware.Stack) error

	mu     sync.Mutex
	caches []cache
}

type cache interface {
	Watch
	age() (resource string, age time.Duration, watching bool)
}

// Credentials returns who the account calls AWS as. The Pool gives this account for them.
func (a *Account) Credentials() credentials.Identity { return a.credentials }

// EKSMeter returns an SDK option that paces and counts the account's calls to EKS.
func (a *Account) EKSMeter() func(*middleware.Stack) error { return a.eksMeter() }

// Watches returns all of the account's caches.
func (a *Account) Watches() []Watch {
	caches := a.allCaches()
	out := make([]Watch, len(caches))
	for i, c := range caches {
		out[i] = c
	}
	return out
}

// allCaches returns a list that is only ever appended to.
func (a *Account) allCaches() []cache {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.caches
}

type accountKey struct{ credentials, region string }

// A Pool holds the accounts that some resource uses.
type Pool struct {
	ctx            context.Context // The sweeps' lifetime.
	timing         Timing
	callsPerSecond float64
	metrics        metrics

	mu       sync.Mutex
	accounts map[accountKey]*Account
	users    map[wake.Target]accountKey
}

// NewPool returns a Pool whose sweeps end with ctx. Each service of each account
// gets at most callsPerSecond.
func NewPool(ctx context.Context, timing Timing, callsPerSecond float64) *Pool {
	return &Pool{
		ctx: ctx, timing: timing, callsPerSecond: callsPerSecond, metrics: newMetrics(),
		accounts: map[accountKey]*Account{}, users: map[wake.Target]accountKey{},
	}
}

// Account returns the account of an identity, and takes t out of any other.
func (p *Pool) Account(t wake.Target, id credentials.Identity) *Account {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := accountKey{credentials: id.Key, region: id.Config.Region}
	if p.users[t] != key {
		p.forget(t)
		if p.accounts[key] == nil {
			p.accounts[key] = p.newAccount(id)
		}
		p.users[t] = key
		p.accounts[key].users++
	}
	return p.accounts[key]
}

// Forget stops all reading for t.
func (p *Pool) Forget(t wake.Target) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forget(t)
}

func (p *Pool) forget(t wake.Target) {
	key, ok := p.users[t]
	if !ok {
		return
	}
	delete(p.users, t)
	a := p.accounts[key]
	for _, c := range a.allCaches() {
		c.Forget(t)
	}
	if a.users--; a.users == 0 {
		a.stop()
		delete(p.accounts, key)
	}
}

func (p *Pool) newAccount(id credentials.Identity) *Account {
	a := &Account{timing: p.timing, credentials: id}
	a.ctx, a.stop = context.WithCancel(p.ctx)
	options := func(service string) []func(*middleware.Stack) error {
		return []func(*middleware.Stack) error{p.meter(service, id.Config.Region), sdk.CheckReply, checkPages, markRetries, markRegion(id.Config.Region)}
	}
	a.identity.sts = sts.NewFromConfig(id.Config, sts.WithAPIOptions(sdk.CheckReply))
	a.AutoScaling = autoscaling.NewFromConfig(id.Config, autoscaling.WithAPIOptions(options("autoscaling")...))
	a.watchGroups()
	a.EC2 = newEC2Client(ec2.NewFromConfig(id.Config, ec2.WithAPIOptions(options("ec2")...)))
	a.watchTemplates()
	// Made on first use, so that an account with no EKS cluster has no metrics for EKS.
	a.eksMeter = sync.OnceValue(func() func(*middleware.Stack) error { return p.meter("eks", id.Config.Region) })
	return a
}
