package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const (
	replicas = 6
	// brokenVersion is the template's version whose instances never join.
	brokenVersion = "3"
)

// rollNodes rolls a good image and then a broken one under a running Deployment.
func (s *story) rollNodes(ctx context.Context) {
	for _, program := range stack.SchedulingPrograms {
		if _, err := stack.Program(program); err != nil {
			s.say("Draining is skipped: " + err.Error())
			return
		}
	}
	s.say("The instances join the cluster, and run 6 pods that may lose one at a time. One block says that they are nodes.")
	s.do(func() error {
		_, err := s.outsider.SetDesiredCapacity(ctx,
			&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new(name), DesiredCapacity: new(int32(3))})
		return err
	})
	s.await(ctx, "3 instances", func(g *v1beta1.AutoScalingGroup) bool { return g.Status.AtProvider.Instances.Total == 3 })
	s.do(func() error {
		s.kubelets = kubelet.Start(kubelet.Options{
			Client: s.kube.Client, Cloud: s.sim.Region(region), Pool: "node",
			Joins: func(i types.Instance) bool { return *i.LaunchTemplate.Version != brokenVersion },
		})
		return s.kube.StartScheduling()
	})
	s.kubectl(ctx, "patch", "asg", name, "--type=merge", "-p",
		`{"spec":{"forProvider":{"instanceRefresh":{},"nodes":{"source":"InCluster","joinTimeout":"10s"}}}}`)
	s.await(ctx, "3 nodes", func(g *v1beta1.AutoScalingGroup) bool {
		return ptr.Deref(g.Status.Nodes, v1beta1.NodesStatus{}).Ready == 3
	})
	s.kubectl(ctx, "apply", "-f", "test/cmd/demo/web.yaml")
	s.awaitPods(ctx)

	s.say("Roll out a new image. Each new node joins before an old one is drained.")
	s.setImage(ctx, "ami-0123456789abcdef1")
	s.await(ctx, "the end of the rollout", func(g *v1beta1.AutoScalingGroup) bool {
		return g.Status.AtProvider.LaunchTemplateVersion == "2" && g.GetCondition(v1beta1.TypeRolledOut).Status == corev1.ConditionTrue
	})
	s.kubectl(ctx, "get", "events", "--field-selector=source=nodes", "--sort-by=.firstTimestamp", "-o", "custom-columns=EVENT:.message")
	serving := s.awaitPods(ctx)

	s.say("No pod was lost. Now roll out an image that boots, and never joins.")
	s.setImage(ctx, "ami-0123456789abcdef2")
	s.await(ctx, "the rollout fail", func(g *v1beta1.AutoScalingGroup) bool {
		return g.GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonFailed
	})
	s.kubectl(ctx, "get", "asg", name, "-o", `jsonpath={.status.conditions[?(@.type=="RolledOut")].message}`)
	s.do(func() error {
		if after := s.awaitPods(ctx); s.err == nil && !slices.Equal(after, serving) {
			return fmt.Errorf("the pods %v were replaced by %v", serving, after)
		}
		return s.err
	})
	s.say("It was rolled back, and the same pods still serve on the old nodes.")
	s.kubectl(ctx, "get", "pods", "-o", "custom-columns=POD:.metadata.name,PHASE:.status.phase,NODE:.spec.nodeName")
	// With the budget in place, deleting the last nodes would wait for drainTimeout.
	s.kubectl(ctx, "delete", "pdb", "web")
}

func (s *story) setImage(ctx context.Context, image string) {
	s.kubectl(ctx, "patch", "launchtemplate", name, "--type=merge", "-p",
		fmt.Sprintf(`{"spec":{"forProvider":{"launchTemplateData":{"imageID":%q}}}}`, image))
}

// awaitPods returns the pods once all run. It fails if one has ever gone down with its instance.
func (s *story) awaitPods(ctx context.Context) (running []string) {
	s.await(ctx, "all pods run", func(*v1beta1.AutoScalingGroup) bool {
		var pods corev1.PodList
		err := s.kube.Client.List(ctx, &pods)
		running = nil
		for _, p := range pods.Items {
			if p.Status.Phase == corev1.PodRunning && p.DeletionTimestamp == nil {
				running = append(running, p.Name)
			}
		}
		return err == nil && len(running) == replicas
	})
	s.do(func() error {
		if lost := s.kubelets.Lost(); len(lost) > 0 {
			return fmt.Errorf("the pods %v went down with their instance", lost)
		}
		return nil
	})
	return running
}
