package upgrade

import (
	"slices"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	. "github.com/onsi/gomega"
	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

// staleBy is how far EC2's reads are behind when today's provider starts.
const staleBy = 10 * time.Minute

// All cases share one upgrade, because each would otherwise wait 30 seconds for
// the new provider to trust its reads.
func TestUpgrade(t *testing.T) {
	s := newSite(t)
	releaseBinary, todaysBinary := binaries(t, "./cmd/provider")

	release := s.startProvider(releaseBinary)
	s.leaveAtRest()
	s.touchEveryMetric("measured-before")
	s.leaveUnderWay()
	releasedMetrics := scrape(t, release)
	release.Kill()

	// Only the release's records now say that the rest of these two was ever declared.
	s.ApplyGroup("trimmed", autoscaled)
	s.applyTemplate("trimmed", plainTemplate(1))

	instances := s.instancesOf(resting)
	s.Sim.ResetCalls()
	s.hideTheLostVersion()
	installCRDs(t, s.Kube, stack.Root())
	today := s.startProvider(todaysBinary)

	s.removesWhatTheReleaseApplied()
	s.repeatsTheLostVersion()
	s.writesNothingNeedless()
	s.finishesWhatWasUnderWay()
	s.Expect(s.instancesOf(resting)).To(Equal(instances), "no instance of a resting group is replaced")

	s.touchEveryMetric("measured-after")
	s.Expect(releasedMetrics).To(haveEveryDocumentedMetric(t))
	keepsMetrics(t, today, releasedMetrics)
}

// instancesOf lists the instances that are in service, by group.
func (s site) instancesOf(groups []string) map[string][]string {
	all := map[string][]string{}
	for _, name := range groups {
		for _, i := range s.inAWS(name).Instances {
			if i.LifecycleState == "InService" {
				all[name] = append(all[name], *i.InstanceId)
			}
		}
		s.Expect(all[name]).NotTo(BeEmpty(), name)
		slices.Sort(all[name])
	}
	return all
}

// hideTheLostVersion keeps EC2's reads stale until the provider has asked again
// for the version whose reply the release never got.
func (s site) hideTheLostVersion() {
	catchUp := s.Sim.Inject(awssim.Fault{Match: func(c awssim.Call) bool { return c.Service == awssim.ServiceEC2 }, Stale: staleBy})
	s.Sim.Inject(awssim.Fault{Match: call("reply-lost", "CreateLaunchTemplateVersion"), Hook: func(awssim.Call) { catchUp() }})
}

func (s site) removesWhatTheReleaseApplied() {
	s.Settle("trimmed")
	s.Expect(s.Tags("trimmed")).To(Equal(map[string]string{plan.OwnerTag: s.Owner("trimmed"), "theirs": "kept"}))
	s.Expect(s.inAWS("trimmed")).To(And(
		HaveField("LifecycleHooks", ConsistOf(HaveField("LifecycleHookName", HaveValue(Equal("theirs"))))),
		HaveField("Policies", BeEmpty()), HaveField("ScheduledActions", BeEmpty()), HaveField("Notifications", BeEmpty()),
		HaveField("TargetGroupARNs", BeEmpty()), HaveField("SuspendedProcesses", BeEmpty()), HaveField("EnabledMetrics", BeEmpty()),
		HaveField("CapacityRebalance", HaveValue(BeFalse())), HaveField("TerminationPolicies", ConsistOf("Default")),
	))

	s.settleTemplate("trimmed", 2)
	template, _ := s.Cloud.Template("trimmed")
	s.Expect(template.Tags).To(ConsistOf(HaveField("Key", HaveValue(Equal(plan.OwnerTag)))))
	s.Expect(template.Versions[1].LaunchTemplateData).To(And(
		HaveField("UserData", BeNil()), HaveField("IamInstanceProfile", BeNil()), HaveField("MetadataOptions", BeNil()),
		HaveField("SecurityGroupIds", BeEmpty()), HaveField("BlockDeviceMappings", BeEmpty()), HaveField("TagSpecifications", BeEmpty()),
	))
}

// With the release's client token, AWS answers with the version that it already made.
func (s site) repeatsTheLostVersion() {
	s.Eventually(s.writes).Should(ContainElement("reply-lost CreateLaunchTemplateVersion"))
	s.Eventually(s.Calls).WithArguments("ModifyLaunchTemplate").Should(ContainElement(HaveField("Resource", "reply-lost")))
	template, _ := s.Cloud.Template("reply-lost")
	s.Expect(template.Versions).To(HaveLen(2), "the repeated call made another version")
	s.settleTemplate("reply-lost", 2)
}

func (s site) writesNothingNeedless() {
	// The provider starts this refresh only once it trusts its reads, so any other
	// write that was waiting for that is due too.
	s.awaitRefresh("request-lost")
	s.awaitRefresh("reply-lost")

	// A status could still be the release's, so each resource must answer a request.
	const request = "after-the-upgrade"
	handled := HaveField("Status.LastHandledReconcileAt", request)
	for _, name := range slices.Concat(resting, rollingOut) {
		s.Annotate(s.Group(name), meta.AnnotationKeyReconcileRequestedAt, request)
		s.Eventually(s.Watch(name)).Should(handled)
	}
	for _, name := range []string{"rolled", "rolling"} {
		s.Annotate(s.template(name), meta.AnnotationKeyReconcileRequestedAt, request)
		s.Eventually(s.template).WithArguments(name).Should(handled)
		s.settleTemplate(name, 2)
	}
	s.Polls(3)
	// Each owner tag gains the cluster's ID, unless its resource is being deleted.
	var retags []string
	for _, name := range slices.Concat(resting, rollingOut) {
		retags = append(retags, name+" CreateOrUpdateTags")
		s.Expect(s.Tags(name)).To(HaveKeyWithValue(plan.OwnerTag, s.Owner(name)))
	}
	for _, name := range []string{"rolled", "trimmed", "edited", "rolling", "reply-lost"} {
		retags = append(retags, name+" CreateTags")
	}
	s.Expect(s.writes()).To(ConsistOf(append(retags,
		"reply-lost CreateLaunchTemplateVersion",
		"reply-lost ModifyLaunchTemplate",
		"request-lost StartInstanceRefresh",
		"trimmed CreateLaunchTemplateVersion",
		"trimmed DeleteLifecycleHook",
		"trimmed DeleteNotificationConfiguration",
		"trimmed DeletePolicy",
		"trimmed DeleteScheduledAction",
		"trimmed DeleteTags",
		"trimmed DeleteTags",
		"trimmed DeleteWarmPool",
		"trimmed DetachLoadBalancerTargetGroups",
		"trimmed DisableMetricsCollection",
		"trimmed PutWarmPool", // A warm pool is emptied before it is deleted.
		"trimmed ResumeProcesses",
		"trimmed UpdateAutoScalingGroup",
	)))

	// These fail for a resource that was let go while AWS still has it.
	for _, name := range halfDeleted {
		s.Group(name)
	}
	s.template("emptying")
}

func (s site) finishesWhatWasUnderWay() {
	s.Sim.ResetCalls()
	s.fastForward(func(g Gomega) {
		for _, name := range rollingOut {
			g.Expect(s.Group(name)).To(harness.HaveCondition(v1beta1.TypeRolledOut, true), name)
		}
		for _, name := range halfDeleted {
			g.Expect(s.Kube.Client.Get(s.Ctx, s.Key(name), &v1beta1.AutoScalingGroup{})).
				To(MatchError(kerrors.IsNotFound, "IsNotFound"), name)
		}
		g.Expect(s.Kube.Client.Get(s.Ctx, s.Key("emptying"), &v1beta1.LaunchTemplate{})).To(MatchError(kerrors.IsNotFound, "IsNotFound"))
	})
	s.Polls(3)
	s.Expect(s.writes()).To(Equal([]string{"emptying DeleteAutoScalingGroup", "emptying DeleteLaunchTemplate"}))
	s.Expect(s.Cloud.GroupNames()).To(ConsistOf(slices.Concat(resting, rollingOut)))
	for _, name := range rollingOut {
		s.Settle(name)
		s.Expect(s.inAWS(name).Refreshes).To(ConsistOf(HaveField("Status", BeEquivalentTo("Successful"))), name)
	}
	for _, name := range []string{"rolled", "pinned", "adopted"} {
		s.Settle(name)
	}
	s.Expect(s.Group("adopted")).To(harness.HaveCondition(v1beta1.TypeRolledOut, false, "OutdatedInstances", "2 of 2"))
	s.Expect(s.Group("rolled-back")).To(harness.HaveCondition(v1beta1.TypeRolledOut, false, "does not boot"))
}
