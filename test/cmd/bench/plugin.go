package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// A pluginRun is one command of kubectl-asg.
type pluginRun struct {
	name      string
	took, cpu time.Duration
	awsCalls  int64
}

type pluginRuns []pluginRun

func (runs pluginRuns) String() string {
	if len(runs) == 0 {
		return ""
	}
	out := "\n| kubectl-asg | Time | Its CPU | AWS calls |\n| --- | --- | --- | --- |\n"
	for _, r := range runs {
		out += fmt.Sprintf("| %s | %s | %s | %d |\n", r.name, seconds(r.took, 1), seconds(r.cpu, 1), r.awsCalls)
	}
	return out
}

// measurePlugin imports and plans groups that each have a template of their own, and with facets, every facet.
func (b *rig) measurePlugin(ctx context.Context, facets bool, runs *pluginRuns) error {
	path, err := stack.Build(ctx, "./cmd/kubectl-asg")
	if err != nil {
		return err
	}
	log.Printf("Making %d groups in AWS", b.PluginGroups)
	if err := each(ctx, b.PluginGroups,
		func(ctx context.Context, i int) error { return b.makeLiveGroup(ctx, groupName(i), facets) }); err != nil {
		return fmt.Errorf("cannot make a group: %w", err)
	}

	var calls atomic.Int64
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		b.sim.ServeHTTP(w, r)
	}))
	defer endpoint.Close()
	subject := fmt.Sprintf("%d groups and their templates", b.PluginGroups)
	if facets {
		subject += ", with every facet"
	}
	measure := func(name string, code int, stdin string, args ...string) (string, error) {
		log.Print("Running ", name)
		calls.Store(0)
		start := time.Now()
		plugin := stack.Plugin{Path: path, Kubeconfig: b.kube.Kubeconfig, Endpoint: endpoint.URL}
		out, err := plugin.Run(ctx, code, stdin, args...)
		if err == nil {
			*runs = append(*runs, pluginRun{name: name + ": " + subject, took: time.Since(start), cpu: plugin.CPU, awsCalls: calls.Load()})
		}
		return out, err
	}

	manifests, err := measure("import", 0, "", "import", "--tag", "team=a", "--region", regions[0], "--namespace", namespace)
	if err != nil {
		return err
	}
	if _, err := measure("plan, to adopt", 1, manifests, "plan", "-f", "-"); err != nil || facets {
		return err
	}
	log.Print("Adopting them")
	if _, err := b.kube.KubectlWithInput(ctx, manifests, "apply", "--server-side", "-f", "-"); err != nil {
		return err
	}
	if err := errors.Join(b.awaitReady(ctx, b.PluginGroups), b.lull(ctx)); err != nil {
		return err
	}
	if _, err := measure("status", 0, "", "status", "--namespace", namespace); err != nil {
		return err
	}
	if _, err := measure("plan, no change", 0, manifests, "plan", "-f", "-"); err != nil {
		return err
	}
	_, err = measure("plan, a new image in each", 1, strings.ReplaceAll(manifests, "ami-0000000a", "ami-0000000b"), "plan", "-f", "-")
	return err
}

func (b *rig) makeLiveGroup(ctx context.Context, name string, facets bool) error {
	cfg := awssim.ClientConfig(b.outsider.URL, regions[0], outsiderKey)
	if _, err := ec2.NewFromConfig(cfg).CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &name,
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-0000000a"), InstanceType: ec2types.InstanceTypeM5Large},
	}); err != nil {
		return err
	}
	aws := autoscaling.NewFromConfig(cfg)
	_, err := aws.CreateAutoScalingGroup(ctx, &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &name, MinSize: new(int32(0)), MaxSize: new(int32(5)), DesiredCapacity: new(int32(3)),
		VPCZoneIdentifier: new("subnet-0a,subnet-0b"),
		LaunchTemplate:    &types.LaunchTemplateSpecification{LaunchTemplateName: &name, Version: new("1")},
		Tags:              []types.Tag{{Key: new("team"), Value: new("a"), PropagateAtLaunch: new(true)}},
	})
	if err != nil || !facets {
		return err
	}
	arn := func(service, resource string) string {
		return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, regions[0], awssim.DefaultAccount, resource)
	}
	return errors.Join(
		errorOf(aws.PutLifecycleHook(ctx, &autoscaling.PutLifecycleHookInput{
			AutoScalingGroupName: &name, LifecycleHookName: new("drain"), LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"),
		})),
		errorOf(aws.PutScalingPolicy(ctx, &autoscaling.PutScalingPolicyInput{
			AutoScalingGroupName: &name, PolicyName: new("up"), AdjustmentType: new("ChangeInCapacity"), ScalingAdjustment: new(int32(1)),
		})),
		errorOf(aws.PutScheduledUpdateGroupAction(ctx, &autoscaling.PutScheduledUpdateGroupActionInput{
			AutoScalingGroupName: &name, ScheduledActionName: new("mornings"), Recurrence: new("0 7 * * *"), DesiredCapacity: new(int32(3)),
		})),
		errorOf(aws.PutNotificationConfiguration(ctx, &autoscaling.PutNotificationConfigurationInput{
			AutoScalingGroupName: &name, TopicARN: new(arn("sns", "events")),
			NotificationTypes: []string{"autoscaling:EC2_INSTANCE_LAUNCH"},
		})),
		errorOf(aws.AttachLoadBalancerTargetGroups(ctx, &autoscaling.AttachLoadBalancerTargetGroupsInput{
			AutoScalingGroupName: &name, TargetGroupARNs: []string{arn("elasticloadbalancing", "targetgroup/web/0123456789abcdef")},
		})),
		errorOf(aws.EnableMetricsCollection(ctx,
			&autoscaling.EnableMetricsCollectionInput{AutoScalingGroupName: &name, Granularity: new("1Minute")})),
		errorOf(aws.PutWarmPool(ctx, &autoscaling.PutWarmPoolInput{AutoScalingGroupName: &name})))
}

func errorOf[T any](_ T, err error) error { return err }
