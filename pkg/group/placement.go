package group

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

var placementFacet = facet{
	name: "vpcZoneIdentifier", update: (*planner).placement, references: placementReferences, actions: actions("UpdateAutoScalingGroup"),
}

// placement plans where instances are launched. The zones that AWS derives from
// the subnets are never sent back: they would pin the group to the old ones.
func (p *planner) placement() []part {
	w, i, h := p.want, p.init, p.have
	strategy := func(d *v1beta1.AvailabilityZoneDistribution) *string {
		return plan.NonZero(plan.OrZero(d).CapacityDistributionStrategy)
	}
	return []part{
		setting(p, "vpcZoneIdentifier", plan.Set(w.VPCZoneIdentifier), nil, plan.Set(h.VPCZoneIdentifier), nil,
			func(in *updateInput, v *[]string) { in.VPCZoneIdentifier = new(strings.Join(*v, ",")) }).
			doing(p.placementHarm(w.VPCZoneIdentifier, h.VPCZoneIdentifier)),
		setting(p, "availabilityZones", plan.Set(w.AvailabilityZones), nil, plan.Set(h.AvailabilityZones), nil,
			func(in *updateInput, v *[]string) { in.AvailabilityZones = *v }).
			doing(p.placementHarm(w.AvailabilityZones, h.AvailabilityZones)),
		setting(p, "availabilityZoneIDs", plan.Set(w.AvailabilityZoneIDs), nil, plan.Set(h.AvailabilityZoneIDs), nil,
			func(in *updateInput, v *[]string) { in.AvailabilityZoneIds = *v }).
			doing(p.placementHarm(w.AvailabilityZoneIDs, h.AvailabilityZoneIDs)),
		setting(p, "placementGroup", w.PlacementGroup,
			mentioned(i.PlacementGroup, cmp.Or(i.PlacementGroupRef, w.PlacementGroupRef),
				cmp.Or(i.PlacementGroupSelector, w.PlacementGroupSelector)),
			h.PlacementGroup, new(""),
			func(in *updateInput, v *string) { in.PlacementGroup = v }),
		setting(p, "availabilityZoneDistribution.capacityDistributionStrategy",
			strategy(w.AvailabilityZoneDistribution), strategy(i.AvailabilityZoneDistribution), strategy(h.AvailabilityZoneDistribution),
			new("balanced-best-effort"),
			func(in *updateInput, v *string) {
				in.AvailabilityZoneDistribution = &types.AvailabilityZoneDistribution{
					CapacityDistributionStrategy: types.CapacityDistributionStrategy(*v),
				}
			}),
		p.zonalShift(),
		p.reservations(),
	}
}

// placementHarm grades new subnets or zones. AWS replaces the instances in those that the
// group loses, and moves instances to a new zone unless AZRebalance is suspended.
func (p *planner) placementHarm(want, have []string) plan.Harm {
	lacks := func(places []string) func(string) bool {
		return func(place string) bool { return !slices.Contains(places, place) }
	}
	const process = "AZRebalance"
	staysSuspended := slices.Contains(allSuspensions(&p.want.GroupSettings), process) ||
		slices.Contains(p.have.SuspendedProcesses, process) && !p.Record.Has(plan.Key{List: "suspendedProcesses", Name: process})
	rebalances := slices.ContainsFunc(want, lacks(have)) && !staysSuspended && plan.OrZero(p.have.Instances).Total > 1
	return max(plan.ReplacesInstances.If(slices.ContainsFunc(have, lacks(want))), plan.MayEndInstances.If(rebalances))
}

func (p *planner) zonalShift() part {
	var c part
	w, i, h := plan.OrZero(p.want.AvailabilityZoneImpairmentPolicy), plan.OrZero(p.init.AvailabilityZoneImpairmentPolicy),
		plan.OrZero(p.have.AvailabilityZoneImpairmentPolicy)
	enabled, _ := plan.Field[bool]{
		Name:     "availabilityZoneImpairmentPolicy.zonalShiftEnabled",
		Declared: w.ZonalShiftEnabled, Initial: i.ZonalShiftEnabled, Observed: h.ZonalShiftEnabled, Default: new(false),
	}.Plan(p.ledger, &c.Delta)
	behavior, _ := plan.Field[string]{
		Name:     "availabilityZoneImpairmentPolicy.impairedZoneHealthCheckBehavior",
		Declared: plan.NonZero(w.ImpairedZoneHealthCheckBehavior), Observed: plan.NonZero(h.ImpairedZoneHealthCheckBehavior),
	}.Plan(p.ledger, &c.Delta)
	c.apply = func(in *updateInput) {
		in.SkipZonalShiftValidation = p.want.SkipZonalShiftValidation
		in.AvailabilityZoneImpairmentPolicy = &types.AvailabilityZoneImpairmentPolicy{
			ZonalShiftEnabled:               enabled,
			ImpairedZoneHealthCheckBehavior: types.ImpairedZoneHealthCheckBehavior(plan.OrZero(behavior)),
		}
	}
	return c
}

func (p *planner) reservations() part {
	var c part
	w, i, h := plan.OrZero(p.want.CapacityReservationSpecification), plan.OrZero(p.init.CapacityReservationSpecification),
		plan.OrZero(p.have.CapacityReservationSpecification)
	preference, _ := plan.Field[string]{
		Name:     "capacityReservationSpecification.capacityReservationPreference",
		Declared: plan.NonZero(w.CapacityReservationPreference), Initial: plan.NonZero(i.CapacityReservationPreference),
		Observed: plan.NonZero(h.CapacityReservationPreference), Default: new("default"),
	}.Plan(p.ledger, &c.Delta)
	target, _ := plan.Field[v1beta1.CapacityReservationTarget]{
		Name:     "capacityReservationSpecification.capacityReservationTarget",
		Declared: sortedTarget(w.CapacityReservationTarget), Initial: i.CapacityReservationTarget,
		Observed: sortedTarget(h.CapacityReservationTarget), Default: &v1beta1.CapacityReservationTarget{},
	}.Plan(p.ledger, &c.Delta)
	c.apply = func(in *updateInput) {
		s := v1beta1.CapacityReservationSpecification{CapacityReservationPreference: cmp.Or(plan.OrZero(preference), "default")}
		t := plan.OrZero(target)
		targeted := len(t.CapacityReservationIDs)+len(t.CapacityReservationResourceGroupARNs) > 0
		if targeted && w.CapacityReservationTarget != nil && w.CapacityReservationPreference == "" &&
			s.CapacityReservationPreference == "none" {
			s.CapacityReservationPreference = "default" // The inherited preference would rule out the declared target.
		}
		if targeted && s.CapacityReservationPreference != "none" {
			s.CapacityReservationTarget = target
		}
		in.CapacityReservationSpecification = sdk.To[*types.CapacityReservationSpecification](s)
	}
	return c
}

func sortedTarget(t *v1beta1.CapacityReservationTarget) *v1beta1.CapacityReservationTarget {
	if t == nil {
		return nil
	}
	return &v1beta1.CapacityReservationTarget{
		CapacityReservationIDs:               plan.OrZero(plan.Set(t.CapacityReservationIDs)),
		CapacityReservationResourceGroupARNs: plan.OrZero(plan.Set(t.CapacityReservationResourceGroupARNs)),
	}
}

func placementReferences(b block) []reference.Field {
	return []reference.Field{
		reference.Many(b.Path+"vpcZoneIdentifier", reference.Subnet, &b.VPCZoneIdentifier, b.VPCZoneIdentifierRefs,
			b.VPCZoneIdentifierSelector),
		reference.One(b.Path+"placementGroup", reference.PlacementGroup, &b.PlacementGroup, b.PlacementGroupRef, b.PlacementGroupSelector).
			WithLive(b.Live.PlacementGroup, nil),
	}
}
