package template

import (
	"reflect"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// dropConflicts takes inherited settings out of the next version if AWS would refuse
// them: beside a declared setting, or without one that was removed. It only edits a
// version that is due anyway, and never causes one.
func dropConflicts(declared, next *data) {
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
	requirementConflicts(declared, next)
	marketConflicts(declared, next)
	reservationConflicts(declared, next)
	deviceConflicts(declared, next)
}

func requirementConflicts(declared, next *data) {
	d, n := plan.OrZero(declared.InstanceRequirements), next.InstanceRequirements
	if n == nil || n.VCpuCount == nil || n.MemoryMiB == nil {
		next.InstanceRequirements = nil
		return
	}
	either(d.AllowedInstanceTypes != nil, &n.AllowedInstanceTypes, d.ExcludedInstanceTypes != nil, &n.ExcludedInstanceTypes)
	either(d.SpotMaxPricePercentageOverLowestPrice != nil, &n.SpotMaxPricePercentageOverLowestPrice,
		d.MaxSpotPriceAsPercentageOfOptimalOnDemandPrice != nil, &n.MaxSpotPriceAsPercentageOfOptimalOnDemandPrice)
}

func marketConflicts(declared, next *data) {
	switch n := next.InstanceMarketOptions; {
	case n == nil || n.MarketType == "":
		next.InstanceMarketOptions = nil
	case declared.InstanceMarketOptions != nil && n.MarketType != types.MarketTypeSpot:
		n.SpotOptions = nil
	}
}

func reservationConflicts(declared, next *data) {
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

func deviceConflicts(declared, next *data) {
	for i := range next.BlockDeviceMappings {
		n := &next.BlockDeviceMappings[i]
		d, _ := reflect.TypeAssert[types.LaunchTemplateBlockDeviceMappingRequest](entry(reflect.ValueOf(declared.BlockDeviceMappings), plan.OrZero(n.DeviceName)))
		either(d.Ebs != nil, &n.Ebs, d.VirtualName != nil, &n.VirtualName)
		either(d.Ebs != nil, &n.Ebs, d.NoDevice != nil, &n.NoDevice)
		either(d.VirtualName != nil, &n.VirtualName, d.NoDevice != nil, &n.NoDevice)
	}
}

// either takes two fields that exclude each other. If only one is declared, it clears the other.
func either[A, B any](declaresA bool, a *A, declaresB bool, b *B) {
	switch {
	case declaresA && !declaresB:
		*b = *new(B)
	case declaresB && !declaresA:
		*a = *new(A)
	}
}

// groupsBesideInterfaces finds the one conflict in which neither side can be dropped.
func groupsBesideInterfaces(d *data) bool {
	return len(d.NetworkInterfaces) > 0 && len(d.SecurityGroupIds)+len(d.SecurityGroups) > 0
}
