package main

import (
	"context"
	"fmt"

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
	// brokenVersion is the template's version whose nodes join, and then run no pod.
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
			&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new(name), DesiredCapacity: new(int32(2))})
		return err
	})
	s.await(ctx, "2 instances", func(g *v1beta1.AutoScalingGroup) bool { return g.Status.AtProvider.Instances.Total == 2 })
	s.do(func() error {
		s.kubelets = kubelet.Start(kubelet.Options{
			Client: s.kube.Client, Cloud: s.sim.Region(region), Pool: "node",
			Works: func(i types.Instance, _ *corev1.Pod) bool {
				return *i.LaunchTemplate.LaunchTemplateName != name || *i.LaunchTemplate.Version != brokenVersion
			},
		})
		return s.kube.StartScheduling()
	})
	s.kubectl(ctx, "patch", "asg", name, "--type=merge", "-p",
		`{"spec":{"forProvider":{"instanceRefresh":{},"nodes":{"source":"InCluster","joinTimeout":"10s"}}}}`)
	s.await(ctx, "2 nodes", func(g *v1beta1.AutoScalingGroup) bool {
		return ptr.Deref(g.Status.Nodes, v1beta1.NodesStatus{}).Ready == 2
	})
	s.kubectl(ctx, "apply", "-f", "test/cmd/demo/web.yaml")
	s.awaitPods(ctx)

	s.say("Roll out a new image. Each old node is drained once a new one is usable, and ends once its pods run again. This takes a minute.")
	s.setImage(ctx, "ami-0123456789abcdef1")
	fewest := s.fewestPodsUntil(ctx, "the end of the rollout", func(g *v1beta1.AutoScalingGroup) bool {
		return g.Status.AtProvider.LaunchTemplateVersion == "2" && g.GetCondition(v1beta1.TypeRolledOut).Status == corev1.ConditionTrue
	})
	s.kubectl(ctx, "get", "events", "--field-selector=source=nodes", "--sort-by=.firstTimestamp", "-o", "custom-columns=EVENT:.message")
	s.awaitPods(ctx)
	s.say(fmt.Sprintf("At least %d of %d pods stayed up. Now roll out an image that joins, and on which no pod turns Ready.",
		fewest, replicas))

	s.setImage(ctx, "ami-0123456789abcdef2")
	fewest = s.fewestPodsUntil(ctx, "the rollout fail", func(g *v1beta1.AutoScalingGroup) bool {
		return g.GetCondition(v1beta1.TypeRolledOut).Reason == v1beta1.ReasonFailed
	})
	s.kubectl(ctx, "get", "asg", name, "-o", `jsonpath={.status.conditions[?(@.type=="RolledOut")].message}`)
	s.awaitPods(ctx)
	s.say(fmt.Sprintf("It went back by itself. At least %d of %d pods stayed up, and all run on the good image again.", fewest, replicas))
	s.kubectl(ctx, "get", "pods", "-o", "custom-columns=POD:.metadata.name,PHASE:.status.phase,NODE:.spec.nodeName")
	// With the budget in place, deleting the last nodes would wait for drainTimeout.
	s.kubectl(ctx, "delete", "pdb", "web")
}

func (s *story) setImage(ctx context.Context, image string) {
	s.kubectl(ctx, "patch", "launchtemplate", name, "--type=merge", "-p",
		fmt.Sprintf(`{"spec":{"forProvider":{"launchTemplateData":{"imageID":%q}}}}`, image))
}

// readyPods counts those that serve.
func (s *story) readyPods(ctx context.Context) (n int, known bool) {
	var pods corev1.PodList
	err := s.kube.Client.List(ctx, &pods)
	for i := range pods.Items {
		if p := &pods.Items[i]; kubelet.Ready(p) && p.DeletionTimestamp == nil {
			n++
		}
	}
	return n, err == nil
}

// fewestPodsUntil waits, and returns the fewest pods that it saw Ready meanwhile.
func (s *story) fewestPodsUntil(ctx context.Context, what string, done func(*v1beta1.AutoScalingGroup) bool) int {
	fewest := replicas
	s.await(ctx, what, func(g *v1beta1.AutoScalingGroup) bool {
		if n, known := s.readyPods(ctx); known {
			fewest = min(fewest, n)
		}
		return done(g)
	})
	return fewest
}

// awaitPods waits until all are Ready. It fails if one has ever gone down with its instance.
func (s *story) awaitPods(ctx context.Context) {
	s.await(ctx, "all pods run", func(*v1beta1.AutoScalingGroup) bool {
		n, _ := s.readyPods(ctx)
		return n == replicas
	})
	s.do(func() error {
		if lost := s.kubelets.Lost(); len(lost) > 0 {
			return fmt.Errorf("the pods %v went down with their instance", lost)
		}
		return nil
	})
}
