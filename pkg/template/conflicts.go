package template

import (
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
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
	if plan.OrZero(plan.OrZero(next.EnclaveOptions).Enabled) && plan.OrZero(plan.OrZero(next.HibernationOptions).Configured) {
		either(declared.EnclaveOptions != nil, &next.EnclaveOptions, declared.HibernationOptions != nil, &next.HibernationOptions)
	}
	placementConflicts(declared, next)
	requirementConflicts(declared, next)
	marketConflicts(declared, next)
	reservationConflicts(declared, next)
	deviceConflicts(declared, next)
	interfaceConflicts(declared, next)
}

func placementConflicts(declared, next *data) {
	d, n := declared.Placement, next.Placement
	if d == nil || n == nil {
		return
	}
	either(d.GroupName != nil, &n.GroupName, d.GroupId != nil, &n.GroupId)
	either(d.AvailabilityZone != nil, &n.AvailabilityZone, d.AvailabilityZoneId != nil, &n.AvailabilityZoneId)
	either(d.HostId != nil, &n.HostId, d.HostResourceGroupArn != nil, &n.HostResourceGroupArn)
	if n.Tenancy != "" && n.Tenancy != types.TenancyHost {
		either(d.Tenancy != "", &n.Tenancy, d.HostId != nil, &n.HostId)
		either(d.Tenancy != "", &n.Tenancy, d.HostResourceGroupArn != nil, &n.HostResourceGroupArn)
		either(d.Tenancy != "", &n.Tenancy, d.Affinity != nil, &n.Affinity)
	}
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
	case declared.InstanceMarketOptions != nil:
		spotConflicts(declared, next)
	}
}

func spotConflicts(declared, next *data) {
	// A Spot instance can be protected neither from termination nor from being stopped.
	if declared.DisableApiTermination == nil && plan.OrZero(next.DisableApiTermination) {
		next.DisableApiTermination = nil
	}
	if declared.DisableApiStop == nil && plan.OrZero(next.DisableApiStop) {
		next.DisableApiStop = nil
	}

	d, n := plan.OrZero(declared.InstanceMarketOptions.SpotOptions), next.InstanceMarketOptions.SpotOptions
	if n == nil {
		return
	}
	// A one-time request terminates its instance, and a persistent one stops or hibernates it.
	if (n.SpotInstanceType == types.SpotInstanceTypeOneTime) !=
		(n.InstanceInterruptionBehavior == types.InstanceInterruptionBehaviorTerminate) {
		either(d.SpotInstanceType != "", &n.SpotInstanceType, d.InstanceInterruptionBehavior != "", &n.InstanceInterruptionBehavior)
	}
	if d.SpotInstanceType == types.SpotInstanceTypeOneTime {
		n.ValidUntil = nil
	}
}

func reservationConflicts(declared, next *data) {
	d, n := declared.CapacityReservationSpecification, next.CapacityReservationSpecification
	if d == nil || n == nil {
		return
	}
	if p := n.CapacityReservationPreference; p == types.CapacityReservationPreferenceOpen || p == types.CapacityReservationPreferenceNone {
		either(d.CapacityReservationPreference != "", &n.CapacityReservationPreference, d.CapacityReservationTarget != nil,
			&n.CapacityReservationTarget)
	}
	if d.CapacityReservationTarget != nil {
		n.CapacityReservationTarget = d.CapacityReservationTarget
	}
}

func deviceConflicts(declared, next *data) {
	for i := range next.BlockDeviceMappings {
		n := &next.BlockDeviceMappings[i]
		d, _ := reflect.TypeAssert[types.LaunchTemplateBlockDeviceMappingRequest](
			entry(reflect.ValueOf(declared.BlockDeviceMappings), plan.OrZero(n.DeviceName)))
		either(d.Ebs != nil, &n.Ebs, d.VirtualName != nil, &n.VirtualName)
		either(d.Ebs != nil, &n.Ebs, d.NoDevice != nil, &n.NoDevice)
		either(d.VirtualName != nil, &n.VirtualName, d.NoDevice != nil, &n.NoDevice)
		if d.Ebs != nil && n.Ebs != nil {
			volumeConflicts(d.Ebs, n.Ebs)
		}
	}
}

func volumeConflicts(d, n *types.LaunchTemplateEbsBlockDeviceRequest) {
	// A type that is not listed here may be a new one that has both.
	hasNoIOPS := slices.Contains([]types.VolumeType{
		types.VolumeTypeGp2, types.VolumeTypeSt1, types.VolumeTypeSc1, types.VolumeTypeStandard,
	}, n.VolumeType)
	hasNoThroughput := hasNoIOPS || n.VolumeType == types.VolumeTypeIo1 || n.VolumeType == types.VolumeTypeIo2
	if hasNoIOPS {
		either(d.VolumeType != "", &n.VolumeType, d.Iops != nil, &n.Iops)
	}
	if hasNoThroughput {
		either(d.VolumeType != "", &n.VolumeType, d.Throughput != nil, &n.Throughput)
	}
	if n.Encrypted != nil && !*n.Encrypted {
		either(d.Encrypted != nil, &n.Encrypted, d.KmsKeyId != nil, &n.KmsKeyId)
	}
}

func interfaceConflicts(declared, next *data) {
	for i := range next.NetworkInterfaces {
		n := &next.NetworkInterfaces[i]
		d, _ := reflect.TypeAssert[types.LaunchTemplateInstanceNetworkInterfaceSpecificationRequest](
			entry(reflect.ValueOf(declared.NetworkInterfaces), keyOf(reflect.ValueOf(*n))))
		either(d.NetworkInterfaceId != nil, &n.NetworkInterfaceId, d.SubnetId != nil, &n.SubnetId)
		either(d.NetworkInterfaceId != nil, &n.NetworkInterfaceId, d.Groups != nil, &n.Groups)
		// The API has only the counts, and AWS takes either a count or the addresses.
		either(d.Ipv6AddressCount != nil, &n.Ipv6AddressCount, false, &n.Ipv6Addresses)
		either(d.Ipv4PrefixCount != nil, &n.Ipv4PrefixCount, false, &n.Ipv4Prefixes)
		either(d.Ipv6PrefixCount != nil, &n.Ipv6PrefixCount, false, &n.Ipv6Prefixes)
		if d.SecondaryPrivateIpAddressCount != nil {
			n.PrivateIpAddresses = slices.DeleteFunc(n.PrivateIpAddresses,
				func(a types.PrivateIpAddressSpecification) bool { return !plan.OrZero(a.Primary) })
		}
		// AWS gives a public address only to a lone interface.
		if len(next.NetworkInterfaces) > 1 && len(declared.NetworkInterfaces) > 0 && d.AssociatePublicIpAddress == nil &&
			plan.OrZero(n.AssociatePublicIpAddress) {
			n.AssociatePublicIpAddress = nil
		}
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
