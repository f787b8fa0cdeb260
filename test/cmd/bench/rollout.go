package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
)

// labelTime is how long a node has the label for load balancers before its instance ends.
const labelTime = 30 * time.Second

// A rolloutLog holds when each group raised its minimum for a batch, and last ended an instance.
type rolloutLog struct {
	mu      sync.Mutex
	batches map[string][]time.Time
	ended   map[string]time.Time
}

func (l *rolloutLog) add(c awssim.Call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.Operation == "TerminateInstanceInAutoScalingGroup" {
		l.ended[c.Resource] = time.Now()
	} else if c.Params.Has("MinSize") && c.Params.Get("MinSize") != "0" {
		l.batches[c.Resource] = append(l.batches[c.Resource], time.Now())
	}
}

// overheads returns, for each group, how much longer than the label's time a batch took on average. They are sorted.
func (l *rolloutLog) overheads() (all []time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for name, batches := range l.batches {
		all = append(all, l.ended[name].Sub(batches[0])/time.Duration(len(batches))-labelTime)
	}
	slices.Sort(all)
	return all
}

// measureRollout rolls groups of nodes under Deployments, with the real scheduler.
func (b *rig) measureRollout(ctx context.Context) (table, error) {
	const size, podsEach = 20, 10
	groups := b.scaled(50)
	nodes, pods := groups*size, groups*size*podsEach
	t := table{title: fmt.Sprintf("A rollout of %d groups of %d nodes, with %d pods on each", groups, size, podsEach)}
	kubelets := kubelet.Start(kubelet.Options{
		Client: b.kube.Client, Pods: b.cache, Cloud: b.sim.Region(regions[0]), Pool: "node", Every: time.Second,
		Prepare: func(group string, _ types.Instance, n *corev1.Node) { n.Labels["group"] = group },
	})
	defer kubelets.Stop()
	made, err := b.fillGroups(ctx, groups, size, size*podsEach)
	if err != nil {
		return t, err
	}

	log.Print("Rolling")
	calls := &rolloutLog{batches: map[string][]time.Time{}, ended: map[string]time.Time{}}
	b.sim.Inject(awssim.Fault{Hook: calls.add})
	err = b.newVersion(ctx)
	b.sim.ResetCalls()
	err = errors.Join(err, each(ctx, groups, func(ctx context.Context, i int) error {
		return b.patchGroup(ctx, i, `{"launchTemplate": {"version": "2"}}`)
	}))
	took, rollErr := b.timeUntil(ctx, "all groups are rolled out", func() bool {
		all, err := b.groups(ctx)
		return err == nil && !slices.ContainsFunc(all, func(g v1beta1.AutoScalingGroup) bool {
			return g.Status.AtProvider.LaunchTemplateVersion != "2" || g.GetCondition(v1beta1.TypeRolledOut).Status != corev1.ConditionTrue
		})
	})
	used, costErr := b.cost(ctx)
	if err = errors.Join(err, rollErr, costErr); err != nil {
		return t, err
	}
	overheads := calls.overheads()
	t.add("The whole rollout", "%s", seconds(took, 0))
	t.add("A batch beyond the label's 30 s, with its nodes' and pods' own time: median group", "%s",
		seconds(overheads[len(overheads)/2], 1))
	t.add("The same, for the slowest group", "%s", seconds(overheads[len(overheads)-1], 1))
	t.add("Auto Scaling writes for each node", "%.2f", float64(b.awsWrites())/float64(nodes))
	t.add("Group reads for each node", "%.2f", float64(b.calledTimes("DescribeAutoScalingGroups"))/float64(nodes))
	t.add("Moves for each pod", "%.2f", float64(int(made.Load())-pods)/float64(pods))
	t.add("Pods lost", "%d", len(kubelets.Lost()))
	t.add("Peak resident memory", "%s", mebibytes(used.peak))
	return t, nil
}

// fillGroups makes the groups, and a Deployment on each. It returns a count of the pods that are ever made.
func (b *rig) fillGroups(ctx context.Context, groups, size, replicas int) (*atomic.Int64, error) {
	informer, err := b.cache.GetInformer(ctx, &corev1.Pod{})
	if err != nil {
		return nil, err
	}
	made := &atomic.Int64{}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: func(any) { made.Add(1) }})
	err = errors.Join(err, each(ctx, groups, func(ctx context.Context, i int) error { return b.applyNodeGroup(ctx, i, size, onDemand) }))
	if err != nil {
		return nil, err
	}
	err = b.awaitNodes(ctx, groups, size)
	log.Printf("Starting %d pods", groups*replicas)
	err = errors.Join(err, b.kube.StartScheduling(), each(ctx, groups, func(ctx context.Context, i int) error {
		return b.create(ctx, &appsv1.Deployment{}, fmt.Sprintf(`
metadata: {namespace: %s, name: %s}
spec:
  replicas: %d
  selector: {matchLabels: {app: %[2]s}}
  template: {metadata: {labels: {app: %[2]s}}, spec: {nodeSelector: {group: %[2]s}, containers: [{name: app, image: app}]}}`,
			namespace, groupName(i), replicas))
	}))
	if err != nil {
		return nil, err
	}
	return made, b.until(ctx, "all pods are Ready", func(ctx context.Context) (bool, error) {
		var all appsv1.DeploymentList
		err := b.cache.List(ctx, &all)
		return len(all.Items) == groups &&
			!slices.ContainsFunc(all.Items, func(d appsv1.Deployment) bool { return int(d.Status.ReadyReplicas) < replicas }), err
	})
}

func (b *rig) newVersion(ctx context.Context) error {
	_, err := ec2.NewFromConfig(awssim.ClientConfig(b.outsider.URL, regions[0], outsiderKey)).CreateLaunchTemplateVersion(ctx,
		&ec2.CreateLaunchTemplateVersionInput{
			LaunchTemplateName: new("nodes"),
			LaunchTemplateData: &ec2types.RequestLaunchTemplateData{
				ImageId: new("ami-0000000b"), InstanceType: ec2types.InstanceTypeM5Large,
			},
		})
	return err
}
