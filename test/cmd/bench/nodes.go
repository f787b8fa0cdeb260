package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

// A table is the result of one of the parts about nodes.
type table struct {
	title string
	rows  [][2]string
}

func (t *table) add(name, format string, args ...any) {
	t.rows = append(t.rows, [2]string{name, fmt.Sprintf(format, args...)})
}

func (t table) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n| %s | |\n| --- | --- |\n", t.title)
	for _, row := range t.rows {
		fmt.Fprintf(&out, "| %s | %s |\n", row[0], row[1])
	}
	return out.String()
}

// scaled applies --nodes-percent.
func (b *rig) scaled(n int) int { return max(n*b.NodesPercent/100, 2) }

func (b *rig) measureNodes(ctx context.Context, part string) (table, error) {
	switch part {
	case "nodes-fleet":
		return b.measureNodeFleet(ctx)
	case "nodes-cluster":
		return b.measureLargeCluster(ctx)
	case "notices":
		return b.measureNotices(ctx)
	case "rollout":
		return b.measureRollout(ctx)
	default:
		return b.measureDrains(ctx)
	}
}

// onDemand is the launch source of most groups.
const onDemand = `launchTemplate: {launchTemplateName: nodes, version: "1"}`

func (b *rig) applyNodeGroup(ctx context.Context, i, size int, source string) error {
	return b.create(ctx, &v1beta1.AutoScalingGroup{}, fmt.Sprintf(`
metadata: {namespace: %s, name: %s}
spec:
  initProvider: {desiredCapacity: %d}
  forProvider:
    region: %s
    scalingMode: External
    minSize: 0
    maxSize: %d
    %s
    vpcZoneIdentifier: [subnet-0a, subnet-0b]
    instanceRefresh: {}
    nodes: {source: InCluster}`, namespace, groupName(i), size, regions[0], maxSize, source))
}

func (b *rig) startKubelets(every time.Duration) *kubelet.Kubelets {
	return kubelet.Start(kubelet.Options{Client: b.kube.Client, Cloud: b.sim.Region(regions[0]), Pool: "node", Every: every})
}

func (b *rig) calledTimes(operation string) (n int) {
	for key, count := range b.sim.Counts() {
		if key.Operation == operation {
			n += count
		}
	}
	return n
}

// measureNodeFleet measures what settled groups with nodes cost.
func (b *rig) measureNodeFleet(ctx context.Context) (table, error) {
	groups := b.scaled(500)
	t := table{title: fmt.Sprintf("%d settled groups with nodes, of one node each", groups)}
	kubelets := b.startKubelets(2 * time.Second)
	err := each(ctx, groups, func(ctx context.Context, i int) error { return b.applyNodeGroup(ctx, i, 1, onDemand) })
	if err == nil {
		err = b.awaitReady(ctx, groups)
	}
	// Hooks are read one by one all the time, so there is no lull to wait for.
	if kubelets.Stop(); errors.Join(err, sleep(ctx, poll)) != nil {
		return t, errors.Join(err, ctx.Err())
	}
	b.sim.ResetCalls()
	before, err := b.cost(ctx)
	if err = errors.Join(err, sleep(ctx, time.Duration(b.Polls)*poll)); err != nil {
		return t, err
	}
	after, err := b.cost(ctx)
	per := func(n int) float64 { return float64(n) / float64(b.Polls) }
	t.add("Group reads per poll", "%.4g", per(b.calledTimes("DescribeAutoScalingGroups")))
	t.add("Hook reads per poll", "%.4g", per(b.calledTimes("DescribeLifecycleHooks")))
	t.add("Reads of scheduled events and Spot notices per poll", "%.4g",
		per(b.calledTimes("DescribeInstanceStatus")+b.calledTimes("DescribeSpotInstanceRequests")))
	t.add("All AWS calls per poll", "%.4g", per(after.awsCalls-before.awsCalls))
	t.add("Kubernetes writes per poll", "%.4g", per(after.kubeWrites-before.kubeWrites))
	t.add("Resident memory", "%s", mebibytes(after.resident))
	return t, err
}

// measureLargeCluster compares the memory of one group without nodes, and with them in a large cluster.
func (b *rig) measureLargeCluster(ctx context.Context) (table, error) {
	nodes, pods, f := b.scaled(2000), b.scaled(30000), fleet{groups: 1, regions: 1}
	t := table{title: fmt.Sprintf("A cluster of %d nodes and %d pods, after a start", nodes, pods)}
	if _, err := b.launch(ctx, f); err != nil {
		return t, err
	}
	without, err := b.measureRestart(ctx, f)
	if err != nil {
		return t, err
	}
	log.Printf("Making %d nodes and %d pods", nodes, pods)
	name := func(i int) string { return fmt.Sprintf("node-%d", i%nodes) }
	err = errors.Join(
		each(ctx, nodes, func(ctx context.Context, i int) error {
			n := kubelet.Node(name(i), "node",
				types.Instance{AvailabilityZone: new("eu-west-1a"), InstanceId: new(fmt.Sprintf("i-%017x", i))})
			// A kubelet lists up to 50 images, which are most of a real Node.
			n.Status.Images = slices.Repeat([]corev1.ContainerImage{{Names: []string{strings.Repeat("x", 150)}}}, 50)
			return b.kube.Client.Create(ctx, n)
		}),
		each(ctx, pods, func(ctx context.Context, i int) error { return b.kube.Client.Create(ctx, podOn(name(i))) }),
		b.patchGroup(ctx, 0, `{"nodes": {"source": "InCluster"}}`))
	if err != nil {
		return t, err
	}
	err = b.until(ctx, "the cluster is reached", func(ctx context.Context) (bool, error) {
		groups, err := b.groups(ctx)
		return len(groups) == 1 && groups[0].GetCondition(v1beta1.TypeClusterReachable).Status == corev1.ConditionTrue, err
	})
	if err != nil {
		return t, err
	}
	with, err := b.measureRestart(ctx, f)
	t.add("Resident memory without nodes", "%s", mebibytes(without.resident))
	t.add("With nodes", "%s", mebibytes(with.resident))
	t.add("Peak with nodes", "%s", mebibytes(with.peak))
	return t, err
}

func podOn(node string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "pod-"},
		Spec:       corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	}
}

func (b *rig) patchGroup(ctx context.Context, i int, forProvider string) error {
	g := &v1beta1.AutoScalingGroup{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: groupName(i)}}
	return b.kube.Client.Patch(ctx, g,
		client.RawPatch("application/merge-patch+json", []byte(`{"spec": {"forProvider": `+forProvider+`}}`)))
}
