// Package awssim simulates EC2 Auto Scaling, EC2 launch templates, STS, and the few reads of other services
// that the provider makes, for the real AWS SDK on one HTTP endpoint. It follows AWS's documentation, and
// records calls and injects faults for tests.
//
// It runs no goroutine. Whatever AWS does in the background, such as launching
// instances or running schedules, is worked out when a region is next looked at.
package awssim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"
)

// DefaultAccount owns every access key that is not registered to another.
const DefaultAccount = "123456789012"

// Options configure a Sim. The zero value is an AWS in which nothing takes time.
type Options struct {
	// ScalingDelay is how long a group takes to act on a call that changes its
	// desired capacity or its warm pool. Until then no instance or activity shows.
	ScalingDelay time.Duration
	// LaunchDelay is how long an instance is Pending, apart from its hooks.
	LaunchDelay time.Duration
	// TerminateDelay is how long an instance is Terminating, apart from its hooks.
	TerminateDelay time.Duration
	// DeregistrationDelay is how long an instance is Terminating before its hooks, while load balancers let go of it.
	DeregistrationDelay time.Duration
	// DeleteDelay is how long a deleted group or warm pool stays visible.
	DeleteDelay time.Duration
	// DetachDelay is how long a detached traffic source stays, as Removing.
	DetachDelay time.Duration
	// RefreshDuration is how long an instance refresh takes at least. It is
	// Pending for one share of this, and each instance takes another.
	RefreshDuration time.Duration
	// CancelDelay is how long a refresh is Cancelling at least.
	CancelDelay time.Duration
	// LaunchRetryDuration is how long a refresh retries launches that EC2
	// refuses, before it fails. AWS takes an hour.
	LaunchRetryDuration time.Duration
	// LifecycleActionDelay is how long an instance shows a wait state before
	// its action takes a heartbeat or can be completed.
	LifecycleActionDelay time.Duration
	// HealthCheckDelay is how long an instance in service is an initial target of its target groups.
	HealthCheckDelay time.Duration
	// Latency is real time added to each call, half before it takes effect.
	Latency time.Duration

	// Rebalances has a group even out its zones by itself, as AWS does when it sees fit.
	Rebalances bool
	// SerialHooks runs the hooks of a transition one after another, by name,
	// and not all at once. AWS does not say which it does.
	SerialHooks bool
	// HooksExtendRefresh keeps the time in hooks out of the hour without
	// progress after which a refresh fails. AWS does not say whether it counts.
	HooksExtendRefresh bool

	// Seed determines generated IDs and the order of unordered lists.
	Seed int64
	// Now is the clock that Advance adds to. It defaults to time.Now.
	Now func() time.Time

	// Quotas override AWS's defaults.
	Quotas Quotas
	// Throttle is the bucket that all Auto Scaling calls to one account and
	// region share. When it is empty they get Throttling.
	Throttle Bucket
	// EC2Throttle is the bucket of each EC2 operation in an account and
	// region. When it is empty they get RequestLimitExceeded.
	EC2Throttle Bucket
	// MaxPageSize, if set, cuts pages shorter than asked, as AWS may.
	MaxPageSize int

	// CountOnly saves memory in benchmarks: Counts works, but Calls is empty
	// and no past states are kept for stale reads.
	CountOnly bool
}

// A Bucket is a token bucket. The zero value never runs dry.
type Bucket struct {
	// Rate is the number of calls added each second.
	Rate float64
	// Burst is the bucket's size.
	Burst int
}

// Quotas are limits on what may exist. Zero stands for the default.
type Quotas struct {
	Groups            int // 500 in a region.
	Templates         int // 5,000 in a region.
	TemplateVersions  int // 10,000 of a template.
	Policies          int // 50 on a group.
	ScheduledActions  int // 125 on a group.
	LifecycleHooks    int // 50 on a group.
	InstancesPerGroup int // 2,000. It stands in for EC2's vCPU quota: launches past it fail.
}

func (q Quotas) withDefaults() Quotas {
	all := Quotas{
		Groups: 500, Templates: 5000, TemplateVersions: 10000,
		Policies: 50, ScheduledActions: 125, LifecycleHooks: 50, InstancesPerGroup: 2000,
	}
	overlay(&all, q)
	return all
}

// A Sim is a simulated AWS. It is an http.Handler, and safe for concurrent use.
type Sim struct {
	opts Options

	mu     sync.Mutex
	offset time.Duration
	random *rand.Rand
	// ids is apart from random, so that the IDs of resources do not depend on how many calls were made.
	ids     *rand.Rand
	regions map[scope]*Region
	keys    map[string]identity
	roles   map[string]Role
	faults  []*injected
	calls   []Call
	counts  map[CountKey]int
}

// New returns an empty AWS.
func New(opts Options) *Sim {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	opts.Quotas = opts.Quotas.withDefaults()
	return &Sim{
		opts:    opts,
		random:  rand.New(rand.NewPCG(uint64(opts.Seed), 0)),
		ids:     rand.New(rand.NewPCG(uint64(opts.Seed), 1)),
		regions: map[scope]*Region{},
		keys:    map[string]identity{},
		roles:   map[string]Role{},
		counts:  map[CountKey]int{},
	}
}

// Now is the simulated time.
func (s *Sim) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now()
}

// Advance moves the simulated time forward. Credentials do not age with it,
// since the clients that renew them cannot see it: see ExpireSessions.
func (s *Sim) Advance(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.offset += d
}

func (s *Sim) now() time.Time { return s.opts.Now().Add(s.offset).UTC() }

// Region returns a region of the default account.
func (s *Sim) Region(name string) *Region { return s.AccountRegion(DefaultAccount, name) }

// AccountRegion returns a region of any account.
func (s *Sim) AccountRegion(account, name string) *Region {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.region(scope{account: cmp.Or(account, DefaultAccount), name: name})
}

func (s *Sim) region(sc scope) *Region {
	if s.regions[sc] == nil {
		s.regions[sc] = newRegion(s, sc)
	}
	return s.regions[sc]
}

func (s *Sim) uuid() string {
	a, b := s.random.Uint64(), s.random.Uint64()
	return fmt.Sprintf("%08x-%04x-%04x-%04x-%012x", a>>32, a>>16&0xffff, a&0xffff, b>>48, b&(1<<48-1))
}

func (s *Sim) resourceID(prefix string) string {
	return fmt.Sprintf("%s-0%016x", prefix, s.ids.Uint64())
}

// shuffle reorders a list whose order AWS does not promise.
func shuffle[T any](s *Sim, list []T) []T {
	s.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}
