package clients

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/internal/convert"
)

func fetchGroups(api AutoScalingReader) Fetch[v1beta1.AutoScalingGroupObservation] {
	return func(ctx context.Context, names []string) (map[string]*v1beta1.AutoScalingGroupObservation, error) {
		groups := make(map[string]*v1beta1.AutoScalingGroupObservation, len(names))
		_, err := eachPage(ctx, autoscaling.NewDescribeAutoScalingGroupsPaginator(api,
			&autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: names, MaxRecords: aws.Int32(pageSize)}),
			func(page *autoscaling.DescribeAutoScalingGroupsOutput) {
				for i := range page.AutoScalingGroups {
					g := observe(&page.AutoScalingGroups[i])
					groups[g.AutoScalingGroupName] = g
				}
			})
		return groups, err
	}
}

// observe keeps counts in place of instances, and sorts the lists that AWS
// shuffles, so that two reads of an unchanged group are equal.
func observe(g *types.AutoScalingGroup) *v1beta1.AutoScalingGroupObservation {
	o := &v1beta1.AutoScalingGroupObservation{
		AutoScalingGroupName:             aws.ToString(g.AutoScalingGroupName),
		ARN:                              aws.ToString(g.AutoScalingGroupARN),
		Status:                           aws.ToString(g.Status),
		MinSize:                          g.MinSize,
		MaxSize:                          g.MaxSize,
		DesiredCapacity:                  g.DesiredCapacity,
		DesiredCapacityType:              g.DesiredCapacityType,
		LaunchTemplate:                   nested[v1beta1.LaunchTemplateSpecification](g.LaunchTemplate),
		MixedInstancesPolicy:             nested[v1beta1.MixedInstancesPolicy](g.MixedInstancesPolicy),
		LaunchConfigurationName:          g.LaunchConfigurationName,
		VPCZoneIdentifier:                sorted(strings.FieldsFunc(aws.ToString(g.VPCZoneIdentifier), func(r rune) bool { return r == ',' || r == ' ' })),
		AvailabilityZones:                sorted(g.AvailabilityZones),
		AvailabilityZoneIDs:              sorted(g.AvailabilityZoneIds),
		AvailabilityZoneDistribution:     nested[v1beta1.AvailabilityZoneDistribution](g.AvailabilityZoneDistribution),
		AvailabilityZoneImpairmentPolicy: nested[v1beta1.AvailabilityZoneImpairmentPolicy](g.AvailabilityZoneImpairmentPolicy),
		PlacementGroup:                   g.PlacementGroup,
		CapacityRebalance:                g.CapacityRebalance,
		CapacityReservationSpecification: nested[v1beta1.CapacityReservationSpecification](g.CapacityReservationSpecification),
		Context:                          g.Context,
		DefaultCooldown:                  g.DefaultCooldown,
		DefaultInstanceWarmup:            g.DefaultInstanceWarmup,
		DeletionProtection:               string(g.DeletionProtection),
		HealthCheckGracePeriod:           g.HealthCheckGracePeriod,
		InstanceLifecyclePolicy:          nested[v1beta1.InstanceLifecyclePolicy](g.InstanceLifecyclePolicy),
		InstanceMaintenancePolicy:        nested[v1beta1.InstanceMaintenancePolicy](g.InstanceMaintenancePolicy),
		MaxInstanceLifetime:              g.MaxInstanceLifetime,
		NewInstancesProtectedFromScaleIn: g.NewInstancesProtectedFromScaleIn,
		ServiceLinkedRoleARN:             g.ServiceLinkedRoleARN,
		TerminationPolicies:              g.TerminationPolicies,
		TargetGroupARNs:                  sorted(g.TargetGroupARNs),
		LoadBalancerNames:                sorted(g.LoadBalancerNames),
		TrafficSources:                   sortedNames(g.TrafficSources, func(s types.TrafficSourceIdentifier) *string { return s.Identifier }),
		SuspendedProcesses:               sortedNames(g.SuspendedProcesses, func(p types.SuspendedProcess) *string { return p.ProcessName }),
		EnabledMetrics:                   sortedNames(g.EnabledMetrics, func(m types.EnabledMetric) *string { return m.Metric }),
		WarmPool:                         nested[v1beta1.WarmPool](g.WarmPoolConfiguration),
		WarmPoolSize:                     aws.ToInt32(g.WarmPoolSize),
	}
	if g.HealthCheckType != nil {
		o.HealthCheckType = new(strings.Join(sorted(strings.Split(*g.HealthCheckType, ",")), ","))
	}
	if g.CreatedTime != nil {
		o.CreatedTime = new(metav1.Unix(g.CreatedTime.Unix(), 0)) // The API server keeps whole seconds.
	}
	if g.WarmPoolConfiguration != nil {
		o.WarmPoolStatus = string(g.WarmPoolConfiguration.Status)
	}
	for _, t := range g.Tags {
		o.Tags = append(o.Tags, v1beta1.ObservedTag{Key: aws.ToString(t.Key), Value: aws.ToString(t.Value), PropagateAtLaunch: aws.ToBool(t.PropagateAtLaunch)})
	}
	slices.SortFunc(o.Tags, func(a, b v1beta1.ObservedTag) int { return cmp.Compare(a.Key, b.Key) })
	if s := o.CapacityReservationSpecification; s != nil && s.CapacityReservationTarget != nil {
		slices.Sort(s.CapacityReservationTarget.CapacityReservationIDs)
		slices.Sort(s.CapacityReservationTarget.CapacityReservationResourceGroupARNs)
	}
	o.Instances, o.HealthyCapacity = count(g.Instances)
	return o
}

func count(instances []types.Instance) (*v1beta1.InstanceCounts, *int32) {
	var n v1beta1.InstanceCounts
	var capacity int32
	for _, i := range instances {
		n.Total++
		healthy := strings.EqualFold(aws.ToString(i.HealthStatus), "Healthy")
		state, leaving := string(i.LifecycleState), false
		switch {
		case i.LifecycleState == types.LifecycleStateInService:
			n.InService++
			if healthy {
				capacity += weight(i)
			}
		case strings.HasPrefix(state, "Pending"):
			n.Pending++
		case strings.HasSuffix(state, "Standby"):
			n.Standby++
		case i.LifecycleState == types.LifecycleStateTerminatingRetained:
			n.Retained++
		case strings.HasPrefix(state, "Terminat"):
			n.Terminating++
			leaving = true
		}
		if i.LifecycleState == types.LifecycleStateTerminatingWait {
			n.TerminatingWait++
		}
		if !healthy && !leaving {
			n.Unhealthy++
		}
		if aws.ToBool(i.ProtectedFromScaleIn) && !leaving {
			n.Protected++
		}
	}
	return &n, &capacity
}

func weight(i types.Instance) int32 {
	if i.WeightedCapacity == nil {
		return 1
	}
	w, err := strconv.ParseInt(*i.WeightedCapacity, 10, 32)
	if err != nil {
		return 1
	}
	return int32(w)
}

func nested[T, F any](from *F) *T {
	if from == nil {
		return nil
	}
	return convert.To[*T](from)
}

func sorted(values []string) []string {
	slices.Sort(values)
	return values
}

func sortedNames[T any](items []T, name func(T) *string) []string {
	var out []string
	for _, item := range items {
		out = append(out, aws.ToString(name(item)))
	}
	return sorted(out)
}
