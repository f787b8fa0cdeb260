package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/kubelet"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

const name = "workers"

// A story checks each thing that it says. After an error, its steps do nothing.
type story struct {
	kube     *stack.Kubernetes
	sim      *awssim.Sim
	endpoint string
	outsider *autoscaling.Client
	kubelets *kubelet.Kubelets
	err      error
}

func (s *story) tell(ctx context.Context) error {
	s.say("Give the provider credentials.")
	s.kubectl(ctx, "create", "namespace", "crossplane-system")
	s.kubectl(ctx, "apply", "-f", "examples/providerconfig/secret.yaml")

	s.say("Apply a group before its launch template. The error names the field.")
	s.kubectl(ctx, "apply", "-f", "examples/quickstart/group.yaml")
	s.await(ctx, "the reference's error", func(g *v1beta1.AutoScalingGroup) bool {
		return strings.Contains(g.GetCondition(xpv2.TypeSynced).Message, "launchTemplateID")
	})
	s.kubectl(ctx, "get", "asg", name, "-o", `jsonpath={.status.conditions[?(@.type=="Synced")].message}`)

	s.say("Apply the template. The group comes up at its initial size.")
	s.kubectl(ctx, "apply", "-f", "examples/quickstart/template.yaml")
	s.await(ctx, "Ready", func(g *v1beta1.AutoScalingGroup) bool {
		return g.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
	})
	s.kubectl(ctx, "get", "asg")
	s.sim.ResetCalls()

	s.say("In AWS, an autoscaler grows the group to 5, and someone raises its maximum to 99.")
	s.do(func() error {
		_, resized := s.outsider.SetDesiredCapacity(ctx,
			&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: new(name), DesiredCapacity: new(int32(5))})
		_, raised := s.outsider.UpdateAutoScalingGroup(ctx,
			&autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: new(name), MaxSize: new(int32(99))})
		return errors.Join(resized, raised)
	})
	s.await(ctx, "the repair", func(g *v1beta1.AutoScalingGroup) bool {
		return ptr.Deref(g.Status.AtProvider.HealthyCapacity, 0) == 5 && ptr.Deref(g.Status.AtProvider.MaxSize, 0) == 10
	})

	s.say("The provider puts the maximum back, and leaves the size alone.")
	s.kubectl(ctx, "get", "asg")
	s.kubectl(ctx, "get", "events", "--field-selector=reason=UpdatedExternalResource", "-o", "custom-columns=EVENT:.message")
	s.do(func() error {
		for _, c := range s.sim.Calls() {
			if !c.Write || strings.Contains(c.AccessKeyID, "OUTSIDER") {
				continue
			}
			fmt.Println("\nThe provider sent:", c.Params.Encode())
			if c.Params.Has("DesiredCapacity") {
				return errors.New("the provider sent a desired capacity")
			}
		}
		return nil
	})

	s.previewImage(ctx)
	s.rollNodes(ctx)
	return s.err
}

func (s *story) cleanUp(ctx context.Context) error {
	s.say("Delete both. The group shrinks and goes, and then its template.")
	s.kubectl(ctx, "delete", "--timeout=4m", "-f", "examples/quickstart")
	s.do(func() error {
		cloud := s.sim.Region(region)
		if left := append(cloud.GroupNames(), cloud.TemplateNames()...); len(left) > 0 {
			return fmt.Errorf("AWS still has %v", left)
		}
		return nil
	})
	s.say("AWS is empty again.")
	return s.err
}

func (s *story) do(step func() error) {
	if s.err == nil {
		s.err = step()
	}
}

func (s *story) say(text string) {
	if s.err == nil {
		fmt.Printf("\n== %s\n", text)
	}
}

func (s *story) kubectl(ctx context.Context, args ...string) {
	s.do(func() error {
		fmt.Println("\n$ kubectl", strings.Join(args, " "))
		for i, arg := range args {
			if strings.HasPrefix(arg, "examples/") || strings.HasPrefix(arg, "test/") {
				args[i] = filepath.Join(stack.Root(), arg)
			}
		}
		out, err := s.kube.Kubectl(ctx, args...)
		fmt.Println(strings.TrimSpace(out))
		return err
	})
}

func (s *story) await(ctx context.Context, what string, done func(*v1beta1.AutoScalingGroup) bool) {
	s.do(func() error {
		g := &v1beta1.AutoScalingGroup{}
		err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 4*time.Minute, true, func(ctx context.Context) (bool, error) {
			err := s.kube.Client.Get(ctx, client.ObjectKey{Namespace: "default", Name: name}, g)
			return err == nil && done(g), err
		})
		if err != nil {
			return fmt.Errorf("cannot see %s: %w; Synced says %q", what, err, g.GetCondition(xpv2.TypeSynced).Message)
		}
		return nil
	})
}
