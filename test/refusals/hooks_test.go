package refusals

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const (
	launching   = `lifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING"`
	terminating = `lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING"`

	role     = `roleARN: "arn:aws:iam::123456789012:role/hooks"`
	queue    = `notificationTargetARN: "arn:aws:sqs:eu-west-1:123456789012:queue"`
	topic    = `notificationTargetARN: "arn:aws:sns:eu-west-1:123456789012:topic"`
	function = `notificationTargetARN: "arn:aws:lambda:eu-west-1:123456789012:function:drain"`

	drain  = "{lifecycleHookName: drain, " + terminating + "}"
	retain = "instanceLifecyclePolicy: {retentionTriggers: {terminateHookAbandon: retain}}"
)

func TestCreateCarriesTheHooksThatItCan(t *testing.T) {
	const join = "{lifecycleHookName: join, " + launching + ", " + topic + ", " + role + "}"
	with := func(hooks, last string) string {
		return "lifecycleHooks: " + strings.TrimSuffix(hooks, "]") + ", " + last + "]"
	}
	cases := map[string]struct {
		reason, fields string
		hooks          int
		retains        bool
	}{
		"Six": {
			reason: "The create call takes five.", fields: with(list("{lifecycleHookName: t%d, "+terminating+"}", 0, 5), join), hooks: 6,
		},
		"TwoTargets": {reason: "The create call takes one target.",
			fields: with("[{lifecycleHookName: t, "+terminating+", "+queue+", "+role+"}]", join), hooks: 2},
		"RoleAlone": {reason: "A role is refused without a target.",
			fields: with("[{lifecycleHookName: t, "+terminating+", "+role+"}]", join), hooks: 2},
		"RetainAlone": {reason: "The create call takes retain only beside a hook that abandons.", fields: "lifecycleHooks: [" + join +
			"], " + retain, hooks: 1, retains: true},
		"RetainLater": {reason: "The hook that abandons does not fit in.",
			fields: with("[{lifecycleHookName: t, "+terminating+", "+queue+", "+role+"}]", join) + ", " + retain, hooks: 2, retains: true},
		"DefaultPolicy": {reason: "The default needs no hook.", fields: "lifecycleHooks: [" + join +
			"], instanceLifecyclePolicy: {retentionTriggers: {terminateHookAbandon: terminate}}", hooks: 1},
	}
	for caseName, tc := range cases {
		for _, block := range []string{"forProvider", "initProvider", "withoutUpdate"} {
			t.Run(caseName+"/"+block, func(t *testing.T) {
				f := newFixture(t)
				if block == "initProvider" {
					f.initially(tc.fields)
				} else {
					f.edit(tc.fields)
				}
				if block == "withoutUpdate" {
					f.Resource.Spec.ManagementPolicies = xpv2.ManagementPolicies{xpv2.ManagementActionObserve, xpv2.ManagementActionCreate}
				}
				f.settle()
				g := f.live()
				f.Expect(g.LifecycleHooks).To(HaveLen(tc.hooks), tc.reason)
				f.Expect(g.LifecycleActions).To(And(HaveLen(4), HaveEach(HaveField("LifecycleHookName", "join"))),
					"the launch hook catches the first instances")
				f.Expect(g.InstanceLifecyclePolicy.RetentionTriggers.TerminateHookAbandon == "retain").To(Equal(tc.retains), tc.reason)
			})
		}
	}
}

func TestAHooksTargetMoves(t *testing.T) {
	destinations := map[string]string{
		"Queue": ", " + queue + ", " + role, "Lambda": ", " + function, "LambdaWithRole": ", " + function + ", " + role, "None": "",
		"NoneWithRole": ", " + role,
	}
	for fromName, from := range destinations {
		for toName, to := range destinations {
			t.Run(fromName+"To"+toName, func(t *testing.T) {
				f := newFixture(t)
				for _, members := range []string{from, to, to + ", heartbeatTimeout: 60"} {
					f.edit("lifecycleHooks: [{lifecycleHookName: drain, " + terminating + members + "}]")
					f.settle()
					f.Expect(f.live().LifecycleHooks[0].NotificationTargetARN).
						To(Equal(f.Resource.Spec.ForProvider.LifecycleHooks[0].NotificationTargetARN))
				}
			})
		}
	}
}

func TestNothingTerminatesAheadOfATerminationHook(t *testing.T) {
	cases := map[string]struct{ reason, before, edit, operation, param string }{
		"MaxSize": {"AWS scales in to the new maximum.", "", "maxSize: 2", "UpdateAutoScalingGroup", "MaxSize"},
		"Desired": {"AWS scales in.", "", "desiredCapacity: 1, maxSize: 20", "UpdateAutoScalingGroup", "DesiredCapacity"},
		"Lifetime": {"Older instances are replaced at once.", "", "maxInstanceLifetime: 86400, maxSize: 20", "UpdateAutoScalingGroup",
			"MaxInstanceLifetime"},
		"Subnet": {
			"Its instances are replaced.", "", "vpcZoneIdentifier: [subnet-0a], maxSize: 20", "UpdateAutoScalingGroup", "VPCZoneIdentifier",
		},
		"Zone": {
			"Its instances are replaced.", "vpcZoneIdentifier: null, availabilityZones: [eu-west-1a, eu-west-1b]",
			"availabilityZones: [eu-west-1a], maxSize: 20",
			"UpdateAutoScalingGroup", "AvailabilityZones.member.1",
		},
		"Spot": {
			"AWS replaces instances to reach the split.", "",
			mixed("{instanceType: m5.large}", "onDemandPercentageAboveBaseCapacity: 0") + ", maxSize: 20",
			"UpdateAutoScalingGroup", "MixedInstancesPolicy.InstancesDistribution.OnDemandPercentageAboveBaseCapacity",
		},
		"WarmPool": {
			"Warm instances go through the hook too.", "warmPool: {}", "warmPool: null, maxSize: 20", "PutWarmPool", "MinSize",
		},
		"WarmPoolBounds": {"The pool fills the room under the maximum.", "warmPool: {}", "maxSize: 6", "UpdateAutoScalingGroup", "MaxSize"},
		"Refresh": {"It replaces every instance.", "instanceRefresh: {}", `launchTemplate: {version: "2"}, maxSize: 20`,
			"StartInstanceRefresh", "AutoScalingGroupName"},
	}
	for caseName, tc := range cases {
		for _, failing := range []string{"PutLifecycleHook", "DescribeLifecycleHooks"} {
			t.Run(caseName+"/"+failing, func(t *testing.T) {
				f := newFixture(t)
				f.addVersion(newImage)
				f.edit(tc.before)
				f.settle()
				harmful := func() (n int) {
					for _, c := range f.sim.Calls() {
						if c.Operation == tc.operation && c.Params.Has(tc.param) {
							n++
						}
					}
					return n
				}

				clearFault := f.sim.Inject(awssim.Fault{Match: awssim.Operation(failing), Code: "AccessDenied"})
				f.edit("lifecycleHooks: [{lifecycleHookName: drain, heartbeatTimeout: 30, " + terminating + "}], " + tc.edit)
				out := f.run(6)
				f.Expect(harmful()).To(BeZero(), tc.reason)
				f.Expect(*f.live().MaxSize).To(Equal(max(10, *f.Resource.Spec.ForProvider.MaxSize)), "a higher maximum gets through")
				f.Expect(out.Err).To(MatchError(ContainSubstring("spec.forProvider.lifecycleHooks")))
				if failing == "PutLifecycleHook" {
					f.Expect(f.messages()).To(ContainSubstring("must wait until AWS shows the termination hook drain"))
				}

				clearFault()
				f.converge()
				f.Expect(harmful()).NotTo(BeZero())
			})
		}
	}
}

func TestADeletedHookIsPutBackBeforeARefresh(t *testing.T) {
	f := newFixture(t)
	f.addVersion(newImage)
	f.edit("instanceRefresh: {}, lifecycleHooks: [" + drain + "]")
	f.settle()
	f.deleteHook("drain")
	f.edit(`launchTemplate: {version: "2"}`)
	f.run(1)
	f.Expect(f.writes()).To(Equal([]string{"PutLifecycleHook"}), "an accepted put is not yet a hook that AWS shows")
	f.run(1)
	f.Expect(f.writes()).To(Equal([]string{"PutLifecycleHook", "StartInstanceRefresh"}))
}

func TestALaunchHookHoldsNoScaleIn(t *testing.T) {
	f := newFixture(t)
	f.settle()
	f.sim.Inject(awssim.Fault{Match: awssim.Operation("PutLifecycleHook"), Code: "AccessDenied"})
	f.edit("maxSize: 2, lifecycleHooks: [{lifecycleHookName: join, " + launching + "}]")
	f.run(2)
	f.Expect(f.live().MaxSize).To(HaveValue(BeEquivalentTo(2)))
}

func (f fixture) deleteHook(hook string) {
	f.Expect(f.asg.DeleteLifecycleHook(f.ctx,
		&autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: new(name), LifecycleHookName: &hook})).Error().NotTo(HaveOccurred())
	f.sim.ResetCalls()
}
