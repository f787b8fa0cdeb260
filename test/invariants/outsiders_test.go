package invariants

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

type deed string

const (
	resize     deed = "an autoscaler resizes"
	configure  deed = "an operator changes settings"
	add        deed = "a robot adds entries"
	remove     deed = "a robot removes entries"
	untag      deed = "a robot removes the owner tag"
	refresh    deed = "an operator starts a refresh"
	addVersion deed = "an operator makes a template version"
)

// An outsider is one deed of another party.
type outsider struct {
	Deed     deed
	Settings v1beta1.GroupSettings `json:",omitzero"`
}

// errOf drops a call's output.
func errOf[T any](_ T, err error) error { return err }

// furnish makes what AWS holds before the provider starts. A template named base may exist already.
func (c *cloud) furnish() error {
	data := &ec2types.RequestLaunchTemplateData{ImageId: new("ami-00000001"), InstanceType: ec2types.InstanceTypeM5Large}
	var errs []error
	for n, name := range strings.Fields(values["launchTemplateName"]) {
		// Versions 1 and 3 have equal data.
		version := func(v int) *ec2types.RequestLaunchTemplateData {
			return &ec2types.RequestLaunchTemplateData{ImageId: new(fmt.Sprintf("ami-%07d%d", n, v%2)), InstanceType: data.InstanceType}
		}
		if _, exists := c.region.Template(name); !exists {
			errs = append(errs, errOf(c.ec2.CreateLaunchTemplate(c.ctx,
				&ec2.CreateLaunchTemplateInput{LaunchTemplateName: &name, LaunchTemplateData: version(1)})))
			for v := 2; v <= 3; v++ {
				errs = append(errs, errOf(c.ec2.CreateLaunchTemplateVersion(c.ctx,
					&ec2.CreateLaunchTemplateVersionInput{LaunchTemplateName: &name, LaunchTemplateData: version(v)})))
			}
		}
		t, _ := c.region.Template(name)
		c.templateIDs[name] = aws.ToString(t.LaunchTemplateId)
	}
	for _, name := range strings.Fields(values["launchConfigurationName"]) {
		errs = append(errs, errOf(c.asg.CreateLaunchConfiguration(c.ctx, &autoscaling.CreateLaunchConfigurationInput{
			LaunchConfigurationName: &name, ImageId: data.ImageId, InstanceType: new("m5.large"),
		})))
	}

	tags := func(s *subject) []v1beta1.Tag {
		s.spare = 1 // What was there may differ from the first spec.
		if s.origin == contested {
			return []v1beta1.Tag{{Key: ownerTag, Value: "other/" + subjectName}}
		}
		return []v1beta1.Tag{{Key: "team", Value: "theirs"}, {Key: "made-by", Value: "hand"}}
	}
	if c.group.origin != absent {
		in := &autoscaling.CreateAutoScalingGroupInput{
			AutoScalingGroupName: new(subjectName), MinSize: new(int32(1)), MaxSize: new(int32(6)), DesiredCapacity: new(int32(3)),
			DefaultCooldown: new(int32(7)),
			LaunchTemplate:  &types.LaunchTemplateSpecification{LaunchTemplateName: new("base"), Version: new("2")},
			Tags:            groupTags(tags(c.group)...), AvailabilityZones: []string{"eu-west-1a"},
		}
		if c.shape.Placement == "vpcZoneIdentifier" {
			in.VPCZoneIdentifier = new("subnet-0a")
		}
		errs = append(errs, errOf(c.asg.CreateAutoScalingGroup(c.ctx, in)))
	}
	if c.template.origin != absent {
		errs = append(errs, errOf(c.ec2.CreateLaunchTemplate(c.ctx, &ec2.CreateLaunchTemplateInput{
			LaunchTemplateName: new(subjectName), LaunchTemplateData: data,
			TagSpecifications: []ec2types.TagSpecification{
				{ResourceType: ec2types.ResourceTypeLaunchTemplate, Tags: templateTags(tags(c.template)...)},
			},
		})))
	}
	c.sim.Advance(time.Minute)
	c.group.before, c.template.before = c.live()
	return errors.Join(errs...)
}

func groupTags(tags ...v1beta1.Tag) []types.Tag {
	out := make([]types.Tag, len(tags))
	for i, t := range tags {
		out[i] = types.Tag{ResourceId: new(subjectName), ResourceType: new("auto-scaling-group"), Key: &t.Key, Value: &t.Value,
			PropagateAtLaunch: new(aws.ToBool(t.PropagateAtLaunch))}
	}
	return out
}

func templateTags(tags ...v1beta1.Tag) []ec2types.Tag {
	out := make([]ec2types.Tag, len(tags))
	for i, t := range tags {
		out[i] = ec2types.Tag{Key: &t.Key, Value: &t.Value}
	}
	return out
}

// live returns what AWS holds, or nil for what it lacks.
func (c *cloud) live() (group, template facts) {
	if g, ok := c.region.Group(subjectName); ok {
		group = liveGroupFacts(g, c.shape.Placement)
	}
	if t, ok := c.region.Template(subjectName); ok {
		template = liveTemplateFacts(t)
	}
	return group, template
}

// meddle does a deed, and tells the oracle what came of it. AWS may refuse any
// part, as when the group does not exist yet, and then that part changes nothing.
func (c *cloud) meddle(o outsider) {
	group, template := c.live()
	name, s := new(subjectName), o.Settings
	t, _ := c.region.Template(subjectName)
	var err error
	switch o.Deed {
	case resize:
		err = errOf(c.asg.SetDesiredCapacity(c.ctx,
			&autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: name, DesiredCapacity: s.DesiredCapacity}))
	case configure:
		in := recast[autoscaling.UpdateAutoScalingGroupInput](s)
		in.AutoScalingGroupName = name
		err = errOf(c.asg.UpdateAutoScalingGroup(c.ctx, &in))
	case add:
		err = errors.Join(c.addEntries(s), errOf(c.ec2.CreateTags(c.ctx,
			&ec2.CreateTagsInput{Resources: []string{aws.ToString(t.LaunchTemplateId)}, Tags: templateTags(s.Tags...)})))
	case remove:
		err = errors.Join(c.removeEntries(s), errOf(c.ec2.DeleteTags(c.ctx,
			&ec2.DeleteTagsInput{Resources: []string{aws.ToString(t.LaunchTemplateId)}, Tags: []ec2types.Tag{{Key: &s.Tags[0].Key}}})))
	case untag:
		if !c.group.origin.foreign() {
			err = c.removeEntries(v1beta1.GroupSettings{Tags: []v1beta1.Tag{{Key: ownerTag}}})
		}
	case refresh:
		if c.shape.Refreshes {
			var out *autoscaling.StartInstanceRefreshOutput
			if out, err = c.asg.StartInstanceRefresh(c.ctx,
				&autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: name}); err == nil {
				c.foreignRefresh = *out.InstanceRefreshId
			}
		}
	case addVersion:
		c.template.spare++
		err = errOf(c.ec2.CreateLaunchTemplateVersion(c.ctx, &ec2.CreateLaunchTemplateVersionInput{
			LaunchTemplateName: name, SourceVersion: new(fmt.Sprint(aws.ToInt64(t.LatestVersionNumber))),
			LaunchTemplateData: &ec2types.RequestLaunchTemplateData{ImageId: new("ami-0000000f")},
		}))
	}
	groupNow, templateNow := c.live()
	c.group.wrote(changes(group, groupNow))
	c.template.wrote(changes(template, templateNow))
	c.note("%s: %v %v, refused: %t", o.Deed, changes(group, groupNow), changes(template, templateNow), err != nil)
}

func changes(before, after facts) facts {
	changed := facts{}
	for _, f := range []facts{before, after} {
		for path := range f {
			if before[path] != after[path] {
				changed[path] = after[path]
			}
		}
	}
	return changed
}

func (c *cloud) addEntries(s v1beta1.GroupSettings) error {
	name := new(subjectName)
	errs := []error{errOf(c.asg.CreateOrUpdateTags(c.ctx, &autoscaling.CreateOrUpdateTagsInput{Tags: groupTags(s.Tags...)}))}
	for _, balancer := range s.LoadBalancerNames {
		errs = append(errs, errOf(c.asg.AttachLoadBalancers(c.ctx,
			&autoscaling.AttachLoadBalancersInput{AutoScalingGroupName: name, LoadBalancerNames: []string{balancer}})))
	}
	for _, t := range s.TrafficSources {
		errs = append(errs, errOf(c.asg.AttachTrafficSources(c.ctx, &autoscaling.AttachTrafficSourcesInput{
			AutoScalingGroupName: name, TrafficSources: []types.TrafficSourceIdentifier{{Identifier: t.Identifier}},
		})))
	}
	for _, process := range s.SuspendedProcesses {
		errs = append(errs, errOf(c.asg.SuspendProcesses(c.ctx,
			&autoscaling.SuspendProcessesInput{AutoScalingGroupName: name, ScalingProcesses: []string{process}})))
	}
	for _, metric := range s.EnabledMetrics {
		errs = append(errs, errOf(c.asg.EnableMetricsCollection(c.ctx,
			&autoscaling.EnableMetricsCollectionInput{AutoScalingGroupName: name, Granularity: new("1Minute"), Metrics: []string{metric}})))
	}
	for _, in := range recast[[]autoscaling.PutNotificationConfigurationInput](s.NotificationConfigurations) {
		in.AutoScalingGroupName = name
		errs = append(errs, errOf(c.asg.PutNotificationConfiguration(c.ctx, &in)))
	}
	for _, in := range recast[[]autoscaling.PutLifecycleHookInput](s.LifecycleHooks) {
		in.AutoScalingGroupName = name
		errs = append(errs, errOf(c.asg.PutLifecycleHook(c.ctx, &in)))
	}
	for _, in := range recast[[]autoscaling.PutScalingPolicyInput](s.ScalingPolicies) {
		in.AutoScalingGroupName = name
		errs = append(errs, errOf(c.asg.PutScalingPolicy(c.ctx, &in)))
	}
	for _, in := range recast[[]autoscaling.PutScheduledUpdateGroupActionInput](s.ScheduledActions) {
		in.AutoScalingGroupName = name
		errs = append(errs, errOf(c.asg.PutScheduledUpdateGroupAction(c.ctx, &in)))
	}
	return errors.Join(errs...)
}

func (c *cloud) removeEntries(s v1beta1.GroupSettings) error {
	name := new(subjectName)
	var errs []error
	for _, t := range groupTags(s.Tags...) {
		t.Value, t.PropagateAtLaunch = nil, nil
		errs = append(errs, errOf(c.asg.DeleteTags(c.ctx, &autoscaling.DeleteTagsInput{Tags: []types.Tag{t}})))
	}
	for _, t := range s.TrafficSources {
		errs = append(errs, errOf(c.asg.DetachTrafficSources(c.ctx, &autoscaling.DetachTrafficSourcesInput{
			AutoScalingGroupName: name, TrafficSources: []types.TrafficSourceIdentifier{{Identifier: t.Identifier}},
		})))
	}
	for _, process := range s.SuspendedProcesses {
		errs = append(errs, errOf(c.asg.ResumeProcesses(c.ctx,
			&autoscaling.ResumeProcessesInput{AutoScalingGroupName: name, ScalingProcesses: []string{process}})))
	}
	for _, metric := range s.EnabledMetrics {
		errs = append(errs, errOf(c.asg.DisableMetricsCollection(c.ctx,
			&autoscaling.DisableMetricsCollectionInput{AutoScalingGroupName: name, Metrics: []string{metric}})))
	}
	for _, n := range s.NotificationConfigurations {
		errs = append(errs, errOf(c.asg.DeleteNotificationConfiguration(c.ctx,
			&autoscaling.DeleteNotificationConfigurationInput{AutoScalingGroupName: name, TopicARN: n.TopicARN})))
	}
	for _, h := range s.LifecycleHooks {
		errs = append(errs, errOf(c.asg.DeleteLifecycleHook(c.ctx,
			&autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: name, LifecycleHookName: &h.LifecycleHookName})))
	}
	for _, p := range s.ScalingPolicies {
		errs = append(errs,
			errOf(c.asg.DeletePolicy(c.ctx, &autoscaling.DeletePolicyInput{AutoScalingGroupName: name, PolicyName: &p.PolicyName})))
	}
	for _, a := range s.ScheduledActions {
		errs = append(errs, errOf(c.asg.DeleteScheduledAction(c.ctx,
			&autoscaling.DeleteScheduledActionInput{AutoScalingGroupName: name, ScheduledActionName: &a.ScheduledActionName})))
	}
	return errors.Join(errs...)
}

// tend does what a group waits for others to do: it answers lifecycle hooks and
// lifts scale-in protection, and clears what blocks a deletion. AWS refuses some
// of this while a group is changing, and the next call tries again.
func (c *cloud) tend() {
	g, ok := c.region.Group(subjectName)
	if !ok {
		return
	}
	name := g.AutoScalingGroupName
	for _, i := range g.Instances {
		if aws.ToBool(i.ProtectedFromScaleIn) {
			_, _ = c.asg.SetInstanceProtection(c.ctx, &autoscaling.SetInstanceProtectionInput{
				AutoScalingGroupName: name, InstanceIds: []string{*i.InstanceId}, ProtectedFromScaleIn: new(false),
			})
		}
	}
	for _, a := range g.LifecycleActions {
		_, _ = c.asg.CompleteLifecycleAction(c.ctx, &autoscaling.CompleteLifecycleActionInput{
			AutoScalingGroupName: name, InstanceId: &a.InstanceID, LifecycleHookName: &a.LifecycleHookName,
			LifecycleActionResult: new("CONTINUE"),
		})
	}
	if c.group.deleting && (g.DeletionProtection != types.DeletionProtectionNone || len(g.SuspendedProcesses) > 0) {
		_, _ = c.asg.ResumeProcesses(c.ctx, &autoscaling.ResumeProcessesInput{AutoScalingGroupName: name})
		_, _ = c.asg.UpdateAutoScalingGroup(c.ctx,
			&autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: name, DeletionProtection: types.DeletionProtectionNone})
	}
}
