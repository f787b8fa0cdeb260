// Package clients reaches AWS. It keeps one Account for each set of credentials
// and region, which paces that account's calls and sweeps what is managed in it.
// It also sorts AWS's errors into classes and words them.
package clients

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/middleware"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/credentials"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// An Account is AWS as one set of credentials sees one region. Nothing that it
// read is shown through another.
type Account struct {
	// These are for writes. Reads go through a Sweep.
	AutoScaling *autoscaling.Client
	EC2         *EC2Client

	ctx    context.Context // The sweeps' lifetime.
	stop   context.CancelFunc
	timing Timing
	users  int

	identity    identity
	credentials credentials.Identity
	// meter makes the SDK option that paces one service, and meters maps a service to that option.
	meter  func(service, region string) option
	meters sync.Map

	mu     sync.Mutex
	caches []cache
}

type cache interface {
	Watch
	age() (resource string, age time.Duration, watching bool)
}

// Credentials returns who the account calls AWS as. The Pool gives this account for them.
func (a *Account) Credentials() credentials.Identity { return a.credentials }

type option = func(*middleware.Stack) error

// Config returns the configuration for a client of any AWS service, such as "ssm". Its calls are
// paced and counted with all others to that service, and their replies are checked.
func (a *Account) Config(service string) aws.Config {
	cfg := a.credentials.Config.Copy()
	stored, _ := a.meters.LoadOrStore(service, a.meter(service, cfg.Region))
	meter, _ := stored.(option)
	cfg.APIOptions = slices.Concat(cfg.APIOptions, []option{meter, sdk.CheckReply, checkPages, markRetries, markRegion(cfg.Region)})
	return cfg
}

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
	a := &Account{timing: p.timing, credentials: id, meter: p.meter}
	a.ctx, a.stop = context.WithCancel(p.ctx)
	a.identity.sts = sts.NewFromConfig(id.Config, sts.WithAPIOptions(sdk.CheckReply))
	a.AutoScaling, a.EC2 = autoscaling.NewFromConfig(a.Config("autoscaling")), newEC2Client(ec2.NewFromConfig(a.Config("ec2")))
	return a
}
