package awssim

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"golang.org/x/time/rate"
)

type scope struct{ account, name string }

// A Region is the state of one account in one region. Its methods look at it
// and arrange conditions in it, and do not count as calls.
type Region struct {
	scope
	sim *Sim

	// now is the moment that is being worked out. It trails the clock only
	// while catching up.
	now     time.Time
	due     map[string]time.Time // When each busy group next changes by itself.
	nextDue time.Time            // No entry of due is earlier.
	serial  int64

	groups        store[group]
	deletedGroups []*group
	templates     store[template]
	templateNames map[string]string // By ID, of deleted templates too.
	launchConfigs map[string]*autoscaling.CreateLaunchConfigurationInput
	clientTokens  map[string]replay
	buckets       map[string]*rate.Limiter

	subnetZones     map[string]string
	groupFailures   map[string]string
	versionFailures map[versionRef]string
	refusedProfiles map[string]time.Time
	refusedVersions map[versionRef]TemplateRefusal
	deniedActions   map[string]bool
	alarms          map[string]string

	// notices and events are keyed by the instance's ID, and queues by their URL.
	notices    map[string]spotNotice
	events     map[string]ec2types.InstanceStatusEvent
	queues     map[string][]*message
	images     map[string]Image
	parameters map[string]Parameter
}

func newRegion(s *Sim, sc scope) *Region {
	return &Region{
		scope:           sc,
		sim:             s,
		due:             map[string]time.Time{},
		groups:          newStore[group](!s.opts.CountOnly),
		templates:       newStore[template](!s.opts.CountOnly),
		templateNames:   map[string]string{},
		launchConfigs:   map[string]*autoscaling.CreateLaunchConfigurationInput{},
		clientTokens:    map[string]replay{},
		buckets:         map[string]*rate.Limiter{},
		subnetZones:     map[string]string{},
		groupFailures:   map[string]string{},
		versionFailures: map[versionRef]string{},
		refusedProfiles: map[string]time.Time{},
		refusedVersions: map[versionRef]TemplateRefusal{},
		alarms:          map[string]string{},
		deniedActions:   map[string]bool{},
		notices:         map[string]spotNotice{},
		events:          map[string]ec2types.InstanceStatusEvent{},
		queues:          map[string][]*message{},
		images:          map[string]Image{},
		parameters:      map[string]Parameter{},
	}
}

// lock takes the simulator's lock and brings the region up to date.
func (r *Region) lock() (unlock func()) {
	r.sim.mu.Lock()
	r.catchUp()
	return r.sim.mu.Unlock
}

// catchUp plays out what has become due, each event at its own time, so that
// the outcome does not depend on how often the region is looked at.
func (r *Region) catchUp() {
	now := r.sim.now()
	if len(r.due) > 0 && !r.nextDue.After(now) {
		for _, name := range sortedKeys(r.due) {
			for at, busy := r.due[name]; busy && !at.After(now); at, busy = r.due[name] {
				r.now = at
				r.commit(r.groups.current[name].clone(), false)
			}
		}
		r.nextDue = time.Time{}
		for _, at := range r.due {
			r.nextDue = earliest(r.nextDue, at)
		}
	}
	r.now = now
}

// commit lets AWS react to a changed copy of a group, and stores the result.
func (r *Region) commit(g *group, byWrite bool) {
	if byWrite && g.resizedSince(r.groups.current[g.name]) && !g.actsAt.After(r.now) {
		g.actsAt = r.now.Add(r.sim.opts.ScalingDelay)
	}
	for r.runSchedules(g) || r.stepInstances(g) || !g.actsAt.After(r.now) && r.act(g) {
		continue
	}
	g.dropDetached(r.now)

	delete(r.due, g.name)
	if g.gone(r.now) {
		r.removeGroup(g, byWrite)
		return
	}
	r.groups.put(g.name, g, r.now, byWrite)
	if at := g.nextEvent(r.now); !at.IsZero() {
		r.due[g.name] = at
		r.nextDue = earliest(r.nextDue, at)
	}
}

// act takes the next step that launches or terminates instances, and reports whether there was one.
func (r *Region) act(g *group) bool {
	return r.matchCapacity(g) || r.matchWarmPool(g) || r.retireOutgoing(g) || r.stepRefresh(g) || r.replaceExpired(g) ||
		r.rebalance(g)
}

// earliest treats the zero time as never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func (r *Region) nextSerial() int64 {
	r.serial++
	return r.serial
}
