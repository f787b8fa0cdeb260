package awssim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// RebalanceZones makes a group rebalance now. It
// replaces the instances in zones that the group has left, and as many others as
// it takes to even out its zones. If they are even, it replaces one instance, so
// that any group can be made to rebalance. Each launch comes before its termination.
// It returns the IDs of the instances that are being replaced.
func (r *Region) RebalanceZones(groupName string) (instanceIDs []string, err error) {
	var refusal error
	err = r.arrange(groupName, func(g *group) {
		misplaced := g.misplacedInstances()
		if movable := g.movableInstances(); len(misplaced) == 0 {
			misplaced = movable[:min(1, len(movable))]
		}
		switch {
		case g.isSuspended(processAZRebalance) || g.isSuspended(processLaunch):
			refusal = fmt.Errorf("cannot rebalance group %q: AZRebalance or Launch is suspended", groupName)
		case len(misplaced) == 0:
			refusal = fmt.Errorf("cannot rebalance group %q: it has no unprotected instance in service", groupName)
		default:
			g.replaceAfterLaunch(misplaced, causeRebalance)
			instanceIDs = mapped(misplaced, func(i *instance) string { return i.id })
		}
	})
	return instanceIDs, errors.Join(err, refusal)
}

// rebalance moves one instance at a time, and reports whether it began to.
func (r *Region) rebalance(g *group) bool {
	if !r.sim.opts.Rebalances || g.isSuspended(processAZRebalance) || g.isSuspended(processLaunch) || g.outgoingCapacity() > 0 ||
		g.missingCapacity() != 0 {
		return false
	}
	misplaced := g.misplacedInstances()
	g.replaceAfterLaunch(misplaced[:min(1, len(misplaced))], causeRebalance)
	return len(misplaced) > 0
}

func (g *group) movableInstances() []*instance {
	return g.instancesWhere(func(i *instance) bool { return i.inService() && i.counts() && !i.protected })
}

func (g *group) misplacedInstances() []*instance {
	sizes := g.zoneSizes((*instance).counts)
	var misplaced []*instance
	for _, i := range g.movableInstances() {
		if emptiest := g.emptiestZone(sizes); !slices.Contains(g.zones, i.zone) || sizes[i.zone] > sizes[emptiest]+1 {
			sizes[i.zone]--
			sizes[emptiest]++
			misplaced = append(misplaced, i)
		}
	}
	return misplaced
}

// zoneSizes counts the matching instances in each zone.
func (g *group) zoneSizes(match func(*instance) bool) map[zone]int {
	sizes := map[zone]int{}
	for _, i := range g.instancesWhere(match) {
		sizes[i.zone]++
	}
	return sizes
}

func (g *group) emptiestZone(sizes map[zone]int) zone {
	return slices.MinFunc(g.zones, func(a, b zone) int { return cmp.Compare(sizes[a], sizes[b]) })
}
