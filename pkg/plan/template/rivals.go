package template

import (
	"reflect"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// dropRivals takes out of next what was carried into it and what AWS would refuse
// beside the declared settings, or without those that were removed. It shapes a
// version that is due anyway, and is never the reason for one.
func dropRivals(declared, next *data) {
	either(declared.InstanceType != "", &next.InstanceType, declared.InstanceRequirements != nil, &next.InstanceRequirements)
	if declared.SecurityGroupIds != nil {
		next.SecurityGroups = nil // The same, by name.
	}
	if d, n := declared.IamInstanceProfile, next.IamInstanceProfile; d != nil && n != nil {
		either(d.Arn != nil, &n.Arn, d.Name != nil, &n.Name)
	}
	if d, n := declared.Placement, next.Placement; d != nil && n != nil {
		either(d.GroupName != nil, &n.GroupName, d.GroupId != nil, &n.GroupId)
		either(d.AvailabilityZone != nil, &n.AvailabilityZone, d.AvailabilityZoneId != nil, &n.AvailabilityZoneId)
		either(d.HostId != nil, &n.HostId, d.HostResourceGroupArn != nil, &n.HostResourceGroupArn)
	}
	requirementRivals(declared, next)
	marketRivals(declared, next)
	reservationRivals(declared, next)
	deviceRivals(declared, next)
}

func requirementRivals(declared, next *data) {
	d, n := plan.OrZero(declared.InstanceRequirements), next.InstanceRequirements
	if n == nil || n.VCpuCount == nil || n.MemoryMiB == nil {
		next.InstanceRequirements = nil
		return
	}
	either(d.AllowedInstanceTypes != nil, &n.AllowedInstanceTypes, d.ExcludedInstanceTypes != nil, &n.ExcludedInstanceTypes)
	either(d.SpotMaxPricePercentageOverLowestPrice != nil, &n.SpotMaxPricePercentageOverLowestPrice,
		d.MaxSpotPriceAsPercentageOfOptimalOnDemandPrice != nil, &n.MaxSpotPriceAsPercentageOfOptimalOnDemandPrice)
}

func marketRivals(declared, next *data) {
	switch n := next.InstanceMarketOptions; {
	case n == nil || n.MarketType == "":
		next.InstanceMarketOptions = nil
	case declared.InstanceMarketOptions != nil && n.MarketType != types.MarketTypeSpot:
		n.SpotOptions = nil
	}
}

func reservationRivals(declared, next *data) {
	d, n := declared.CapacityReservationSpecification, next.CapacityReservationSpecification
	if d == nil || n == nil {
		return
	}
	if p := n.CapacityReservationPreference; p == types.CapacityReservationPreferenceOpen || p == types.CapacityReservationPreferenceNone {
		either(d.CapacityReservationPreference != "", &n.CapacityReservationPreference, d.CapacityReservationTarget != nil, &n.CapacityReservationTarget)
	}
	if d.CapacityReservationTarget != nil {
		n.CapacityReservationTarget = d.CapacityReservationTarget
	}
}

func deviceRivals(declared, next *data) {
	for i := range next.BlockDeviceMappings {
		n := &next.BlockDeviceMappings[i]
		d, _ := reflect.TypeAssert[types.LaunchTemplateBlockDeviceMappingRequest](entry(reflect.ValueOf(declared.BlockDeviceMappings), plan.OrZero(n.DeviceName)))
		either(d.Ebs != nil, &n.Ebs, d.VirtualName != nil, &n.VirtualName)
		either(d.Ebs != nil, &n.Ebs, d.NoDevice != nil, &n.NoDevice)
		either(d.VirtualName != nil, &n.VirtualName, d.NoDevice != nil, &n.NoDevice)
	}
}

// either clears the rival of whichever of two fields alone is declared.
func either[A, B any](declaresA bool, a *A, declaresB bool, b *B) {
	switch {
	case declaresA && !declaresB:
		*b = *new(B)
	case declaresB && !declaresA:
		*a = *new(A)
	}
}

// groupsBesideInterfaces finds the one pair of rivals of which neither can be dropped.
func groupsBesideInterfaces(d *data) bool {
	return len(d.NetworkInterfaces) > 0 && len(d.SecurityGroupIds)+len(d.SecurityGroups) > 0
}
