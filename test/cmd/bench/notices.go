package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// measureNotices times Spot notices at the worst moment: just after a poll of them.
func (b *rig) measureNotices(ctx context.Context) (table, error) {
	size, cloud := b.scaled(50), b.sim.Region(regions[0])
	t := table{title: "From a Spot notice to the cordon"}
	kubelets := b.startKubelets(time.Second)
	defer kubelets.Stop()
	err := b.applyNodeGroup(ctx, 0, size+2, `mixedInstancesPolicy: {instancesDistribution: {onDemandPercentageAboveBaseCapacity: 0},
      launchTemplate: {launchTemplateSpecification: {launchTemplateName: nodes, version: "1"}}}`)
	if err = errors.Join(err, b.awaitNodes(ctx, 1, size+2)); err != nil {
		return t, err
	}
	ids := b.instancesIn(0, types.LifecycleStateInService)
	measure := func(name string, ids []string, give func(id string) error) error {
		polls := b.calledTimes("DescribeSpotInstanceRequests")
		for b.calledTimes("DescribeSpotInstanceRequests") == polls && sleep(ctx, 10*time.Millisecond) == nil {
			continue
		}
		start := time.Now()
		for _, id := range ids {
			if err := give(id); err != nil {
				return err
			}
		}
		err := wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			return !slices.ContainsFunc(ids, func(id string) bool {
				n := &corev1.Node{}
				return b.cache.Get(ctx, client.ObjectKey{Name: kubelets.NodeName(id)}, n) != nil || !n.Spec.Unschedulable
			}), nil
		})
		t.add(name, "%s", seconds(time.Since(start), 2))
		return err
	}
	interrupt := func(id string) error { return cloud.InterruptSpot(id, awssim.NoCapacity) }
	queue := cloud.MakeQueue("nodes")
	config := &v1beta1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	err = errors.Join(
		measure("Polled, at worst", ids[:1], interrupt),
		measure(fmt.Sprintf("The last of %d at once", size), ids[2:], interrupt),
		b.kube.Client.Patch(ctx, config, client.RawPatch("application/merge-patch+json",
			fmt.Appendf(nil, `{"spec": {"eventQueues": [{"region": %q, "url": %q}]}}`, regions[0], queue))),
		sleep(ctx, poll),
		measure("With a queue", ids[1:2], func(id string) error {
			cloud.Send(queue, cloud.SpotWarning(id))
			return nil
		}))
	return t, err
}

// awaitNodes waits until each of so many groups has so many Ready nodes.
func (b *rig) awaitNodes(ctx context.Context, groups, size int) error {
	return b.until(ctx, "all nodes are Ready", func(ctx context.Context) (bool, error) {
		all, err := b.groups(ctx)
		return len(all) == groups && !slices.ContainsFunc(all,
			func(g v1beta1.AutoScalingGroup) bool {
				return g.Status.Nodes == nil || int(g.Status.Nodes.Ready) < size
			}), err
	})
}
