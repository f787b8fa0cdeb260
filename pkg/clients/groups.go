package clients

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

// Groups reads groups by their names.
var Groups = Sweep[sdk.Group]{Resource: "groups", Batch: PageSize, Fetch: func(a *Account) Fetch[sdk.Group] {
	return func(ctx context.Context, names []string) (map[string]*sdk.Group, error) {
		groups := make(map[string]*sdk.Group, len(names))
		err := a.VisitGroups(ctx, names, func(g *types.AutoScalingGroup) { groups[aws.ToString(g.AutoScalingGroupName)] = observe(g) })
		return groups, err
	}
}}

// VisitGroups describes the named groups, or all of the region's, and keeps none of them in memory.
func (a *Account) VisitGroups(ctx context.Context, names []string, visit func(*types.AutoScalingGroup)) error {
	pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(a.AutoScaling,
		&autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: names, MaxRecords: aws.Int32(PageSize)})
	_, err := EachPage(ctx, pages, func(*autoscaling.DescribeAutoScalingGroupsOutput) {}, visitingGroups(visit))
	return err
}

var copySameFields = sdk.Shallow[v1beta1.AutoScalingGroupObservation, types.AutoScalingGroup]()

// observe turns a described group into its observation. It sorts the lists that AWS
// shuffles, so that two reads of an unchanged group are equal.
func observe(g *types.AutoScalingGroup) *sdk.Group {
	// Every field that has AWS's name and shape is copied, so a new one needs no line
	// here. These have another shape in the observation.
	same := *g
	same.Instances, same.VPCZoneIdentifier, same.TrafficSources, same.SuspendedProcesses, same.EnabledMetrics = nil, nil, nil, nil, nil
	same.Tags, same.CreatedTime = nil, nil // Copying these by hand spares each sweep their round trips.
	o := copySameFields(&same)

	o.ARN = aws.ToString(g.AutoScalingGroupARN)
	o.VPCZoneIdentifier = strings.FieldsFunc(aws.ToString(g.VPCZoneIdentifier), func(r rune) bool { return r == ',' || r == ' ' })
	o.TrafficSources = namesOf(g.TrafficSources, func(s types.TrafficSourceIdentifier) *string { return s.Identifier })
	o.SuspendedProcesses = namesOf(g.SuspendedProcesses, func(p types.SuspendedProcess) *string { return p.ProcessName })
	o.EnabledMetrics = namesOf(g.EnabledMetrics, func(m types.EnabledMetric) *string { return m.Metric })
	for _, t := range g.Tags {
		o.Tags = append(o.Tags,
			v1beta1.ObservedTag{Key: aws.ToString(t.Key), Value: aws.ToString(t.Value), PropagateAtLaunch: aws.ToBool(t.PropagateAtLaunch)})
	}
	members := instanceRecords(g.Instances)
	o.Instances, o.HealthyCapacity = count(members)
	if pool := g.WarmPoolConfiguration; pool != nil {
		o.WarmPool, o.WarmPoolStatus = sdk.To[*v1beta1.WarmPool](pool), string(pool.Status)
	}
	if g.CreatedTime != nil {
		o.CreatedTime = new(metav1.Unix(g.CreatedTime.Unix(), 0)) // The API server keeps whole seconds.
	}
	sortLists(o)
	return &sdk.Group{AutoScalingGroupObservation: *o, Members: members}
}

func sortLists(o *v1beta1.AutoScalingGroupObservation) {
	for _, list := range [][]string{
		o.VPCZoneIdentifier, o.AvailabilityZones, o.AvailabilityZoneIDs, o.TargetGroupARNs, o.LoadBalancerNames,
		o.TrafficSources, o.SuspendedProcesses, o.EnabledMetrics,
	} {
		slices.Sort(list)
	}
	slices.SortFunc(o.Tags, func(a, b v1beta1.ObservedTag) int { return cmp.Compare(a.Key, b.Key) })
	if o.HealthCheckType != nil {
		o.HealthCheckType = new(strings.Join(slices.Sorted(strings.SplitSeq(*o.HealthCheckType, ",")), ","))
	}
	if s := o.CapacityReservationSpecification; s != nil && s.CapacityReservationTarget != nil {
		slices.Sort(s.CapacityReservationTarget.CapacityReservationIDs)
		slices.Sort(s.CapacityReservationTarget.CapacityReservationResourceGroupARNs)
	}
}

func namesOf[T any](items []T, name func(T) *string) []string {
	var out []string
	for _, item := range items {
		out = append(out, aws.ToString(name(item)))
	}
	return out
}
