package upgrade

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// This file has the release's provider make what today's takes over. Each
// resource is named for the state that it is left in.

var (
	resting     = []string{"rolled", "pinned", "rolled-back", "adopted", "trimmed", "edited"}
	rollingOut  = []string{"rolling", "reply-lost", "request-lost"}
	halfDeleted = []string{"emptying", "vanishing"}
)

func (s site) leaveAtRest() {
	s.Apply(userDataSecret)
	s.applyTemplate("rolled", richTemplate(1))
	s.applyTemplate("trimmed", richTemplate(1))
	s.ApplyGroup("rolled", refreshed, autoscaled, mixed("rolled"), extras, terminationHook)
	s.ApplyGroup("pinned", refreshed, autoscaled, nodeGroup, referring("{name: rolled, policy: {resolve: IfNotPresent}}"), warmPool)
	s.applyTemplate("edited", plainTemplate(1))
	s.ApplyGroup("edited", refreshed, referring("{name: edited}"))
	s.ApplyGroup("rolled-back", refreshed, atVersion(1))
	s.ApplyGroup("trimmed", autoscaled, extras, terminationHook, warmPool)

	// Adoption leaves these instances on version 1, and so must an upgrade.
	s.MakeGroup("adopted", 2)
	s.ApplyGroup("adopted", refreshed, atVersion(2))
	s.Annotate(s.Group("adopted"), meta.AnnotationKeyExternalName, "adopted")
	s.Annotate(s.Group("adopted"), v1beta1.AnnotationRetryInstanceRefresh, "set before the adoption")
	for _, name := range resting {
		s.Settle(name)
	}
	s.Resize("rolled", 3)

	// The release passes on a version from the console. Its instances must not be replaced again.
	s.Expect(s.EC2.CreateLaunchTemplateVersion(s.Ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateName: new("edited"), SourceVersion: new("1"),
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{KeyName: new("theirs")},
	})).Error().NotTo(HaveOccurred())
	s.awaitRefresh("edited")
	s.Tag("trimmed", "theirs", "kept")
	// A termination hook would keep the warm pool from emptying.
	s.Expect(s.AWS.PutLifecycleHook(s.Ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: new("trimmed"), LifecycleHookName: new("theirs"),
		LifecycleTransition: new("autoscaling:EC2_INSTANCE_LAUNCHING"),
	})).Error().NotTo(HaveOccurred())

	s.Cloud.FailLaunchesOfVersion(harness.Template, 3, "The image does not boot.")
	s.ApplyGroup("rolled-back", refreshed, atVersion(3))
	s.applyTemplate("rolled", richTemplate(2))
	s.awaitRefresh("rolled-back")
	s.awaitRefresh("rolled")
	s.fastForward(func(g Gomega) {
		g.Expect(s.Group("edited")).To(harness.HaveCondition(v1beta1.TypeRolledOut, true))
		g.Expect(s.Group("rolled")).To(harness.HaveCondition(v1beta1.TypeRolledOut, true))
		g.Expect(s.Group("rolled-back")).To(harness.HaveCondition(v1beta1.TypeRolledOut, false, "RollbackSuccessful"))
	})
	s.Settle("rolled")
	s.settleTemplate("rolled", 2)
	s.settleTemplate("trimmed", 1)
}

// leaveUnderWay returns while calls hang, so the provider must be killed next.
func (s site) leaveUnderWay() {
	for _, name := range []string{"rolling", "reply-lost", "emptying"} {
		s.applyTemplate(name, richTemplate(1))
	}
	s.ApplyGroup("rolling", refreshed, autoscaled, mixed("rolling"), extras, terminationHook)
	s.ApplyGroup("reply-lost", refreshed, atVersion(1))
	s.ApplyGroup("request-lost", refreshed, atVersion(1))
	s.ApplyGroup("emptying", refreshed, referring("{name: emptying}"), terminationHook)
	s.ApplyGroup("vanishing")
	for _, name := range append(rollingOut, halfDeleted...) {
		s.Settle(name)
	}
	s.settleTemplate("reply-lost", 1)

	s.applyTemplate("rolling", richTemplate(2))
	s.Delete(s.Group("emptying"))
	s.Delete(s.template("emptying"))
	s.Delete(s.Group("vanishing"))
	s.awaitRefresh("rolling")
	s.settleTemplate("rolling", 2)
	s.Eventually(s.Watch("emptying")).Should(HaveField("Status.AtProvider.Instances.TerminatingWait", BeEquivalentTo(2)))
	s.Eventually(s.Watch("vanishing")).Should(HaveField("Status.AtProvider.Status", "Delete in progress"))

	// A read that is staleBy old now shows all of the above, and none of what follows.
	s.Sim.Advance(staleBy + time.Second)
	hanging := []<-chan struct{}{
		s.hang("reply-lost", "StartInstanceRefresh", true),
		s.hang("request-lost", "StartInstanceRefresh", false),
		s.hang("reply-lost", "CreateLaunchTemplateVersion", true),
	}
	s.ApplyGroup("reply-lost", refreshed, atVersion(2))
	s.ApplyGroup("request-lost", refreshed, atVersion(2))
	s.applyTemplate("reply-lost", richTemplate(2))
	for _, reached := range hanging {
		s.Eventually(reached).Should(BeClosed())
	}
}
