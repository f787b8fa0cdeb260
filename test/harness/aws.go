package harness

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

// Calls returns the provider's calls since the simulator's were reset: all, or
// those to the named operations.
func (w *World) Calls(operations ...string) []awssim.Call {
	return slices.DeleteFunc(w.Sim.Calls(), func(c awssim.Call) bool {
		return c.AccessKeyID == OutsiderKey || len(operations) > 0 && !slices.Contains(operations, c.Operation)
	})
}

// Writes returns the operation of each of the provider's writes.
func (w *World) Writes() []string {
	var out []string
	for _, c := range w.Calls() {
		if c.Write {
			out = append(out, c.Operation)
		}
	}
	return out
}

// Sent returns, for each of the provider's calls to an operation, its parameters
// other than the action, version and group name.
func (w *World) Sent(operation string) []map[string]string {
	var out []map[string]string
	for _, c := range w.Calls(operation) {
		params := map[string]string{}
		for key, values := range c.Params {
			if key != "Action" && key != "Version" && key != "AutoScalingGroupName" {
				params[key] = strings.Join(values, ",")
			}
		}
		out = append(out, params)
	}
	return out
}

// Polls waits until the provider has described groups n more times.
func (w *World) Polls(n int) {
	w.t.Helper()
	count := func() int { return len(w.Calls("DescribeAutoScalingGroups")) }
	w.Eventually(count).Should(gomega.BeNumerically(">=", count()+n))
}

// Waits gives the provider the time to do whatever it is going to: Quiet, and at least
// three polls. Call it before asserting that something did not happen.
func (w *World) Waits() {
	w.t.Helper()
	quiet := time.After(Quiet)
	w.Polls(3)
	<-quiet
}

// Rests asserts that the provider writes nothing more to AWS. It resets the simulator's calls.
func (w *World) Rests() {
	w.t.Helper()
	w.Sim.ResetCalls()
	w.Waits()
	w.Expect(w.Writes()).To(gomega.BeEmpty())
}

// Live describes a group, which must exist in AWS.
func (w *World) Live(name string) types.AutoScalingGroup {
	w.t.Helper()
	groups := w.Describe(name)
	w.Expect(groups).To(gomega.HaveLen(1))
	return groups[0]
}

// Describe returns the named group if AWS lists it.
func (w *World) Describe(name string) []types.AutoScalingGroup {
	w.t.Helper()
	out, err := w.AWS.DescribeAutoScalingGroups(w.Ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{name}})
	w.Expect(err).NotTo(gomega.HaveOccurred())
	return out.AutoScalingGroups
}

// Sizes returns a function that gives a live group's minimum, desired and maximum size.
func (w *World) Sizes(name string) func() [3]int32 {
	return func() [3]int32 {
		g := w.Live(name)
		return [3]int32{*g.MinSize, *g.DesiredCapacity, *g.MaxSize}
	}
}

// Tags returns a live group's tags.
func (w *World) Tags(name string) map[string]string {
	w.t.Helper()
	tags := map[string]string{}
	for _, t := range w.Live(name).Tags {
		tags[*t.Key] = *t.Value
	}
	return tags
}

// Resize sets a group's size as an autoscaler does.
func (w *World) Resize(name string, size int32) {
	w.t.Helper()
	w.Expect(w.AWS.SetDesiredCapacity(w.Ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &name, DesiredCapacity: &size})).
		Error().NotTo(gomega.HaveOccurred())
}

// Change updates a group as another party.
func (w *World) Change(name string, in autoscaling.UpdateAutoScalingGroupInput) {
	w.t.Helper()
	in.AutoScalingGroupName = &name
	w.Expect(w.AWS.UpdateAutoScalingGroup(w.Ctx, &in)).Error().NotTo(gomega.HaveOccurred())
}

// Tag tags a group as another party.
func (w *World) Tag(name, key, value string) {
	w.t.Helper()
	w.Expect(w.AWS.CreateOrUpdateTags(w.Ctx, &autoscaling.CreateOrUpdateTagsInput{Tags: []types.Tag{{
		ResourceId: &name, ResourceType: new("auto-scaling-group"), Key: &key, Value: &value, PropagateAtLaunch: new(false),
	}}})).Error().NotTo(gomega.HaveOccurred())
}

// MakeGroup makes a group as another party, like GroupManifest's but with a size.
func (w *World) MakeGroup(name string, size int32) {
	w.t.Helper()
	w.Expect(w.AWS.CreateAutoScalingGroup(w.Ctx, &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &name, MinSize: new(int32(0)), MaxSize: new(int32(10)), DesiredCapacity: &size,
		VPCZoneIdentifier: new("subnet-0a,subnet-0b"),
		LaunchTemplate:    &types.LaunchTemplateSpecification{LaunchTemplateName: new(Template), Version: new("1")},
	})).Error().NotTo(gomega.HaveOccurred())
}
