package integration

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// consoleData is user data that no spec declares.
var consoleData = ec2types.RequestLaunchTemplateData{UserData: new(base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\nexit 1")))}

func TestAVersionFromTheConsoleReachesNoGroup(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(subject){
		"with nothing lost":  func(subject) {},
		"without the record": func(s subject) { s.Annotate(s.get(), plan.RecordAnnotation, "") },
		"without the status": subject.loseStatus,
		"without either":     func(s subject) { s.Annotate(s.get(), plan.RecordAnnotation, ""); s.loseStatus() },
	} {
		t.Run(name, func(t *testing.T) {
			w := world(t)
			l := followedTemplate(w, "g")
			w.Stop()
			l.edit(consoleData)
			lose(subject{World: w, name: l.name, template: true})
			w.Start()

			l.reaches(3)
			w.Expect(l.latest().UserData).To(BeNil(), "a group on $Latest launches from this")
			w.Eventually(followedVersion(w, "g")).Should(Equal("3"))
			w.Expect(w.Sent(update)).To(HaveLen(1))
			w.Expect(w.Calls(startRefresh)).To(BeEmpty())
			w.Eventually(eventsOf(w, l.name, "OutsideVersion")).Should(ConsistOf(ContainSubstring("changes userData from version 1")))
		})
	}
}

func TestAnAdoptedTemplateKeepsOnlyWhatItHadThen(t *testing.T) {
	w := world(t, harness.Options{Stopped: true})
	l := launchTemplate{w, harness.Template}
	l.edit(ec2types.RequestLaunchTemplateData{KeyName: new("theirs")})
	l.apply(templateData(`imageID: ami-33333333`))
	w.Annotate(l.get(), externalName, l.name)
	w.Start()
	l.reaches(4)

	l.edit(consoleData)
	l.reaches(6)
	l.settle(7, templateData(secondImage))
	w.Expect(l.latest()).To(And(HaveField("KeyName", HaveValue(Equal("theirs"))), HaveField("UserData", BeNil())))
}

func TestTakingControlOfATemplateMovesNoGroup(t *testing.T) {
	w := world(t)
	l := followedTemplate(w, "g")
	l.settle(1, "managementPolicies: [Observe]")
	l.edit(consoleData)
	w.Eventually(l.get).Should(HaveField("Status.Drift", Not(BeEmpty())))
	w.Consistently(followedVersion(w, "g")).Should(Equal("1"))
}

func TestATemplateThatAWSShowsInUseStays(t *testing.T) {
	w := world(t)
	l := launchTemplate{w, "nodes"}
	l.settle(1)
	w.SettleGroup("g", followsTemplate("nodes"), "managementPolicies: [Observe, Create, Update]")
	w.Eventually(w.Delete(w.Group("g"))).Should(BeTrue())

	gone := w.Delete(l.get())
	w.Eventually(l.get).Should(harness.HaveCondition(v1beta1.TypeDeletionBlocked, true, `the group "g" in AWS`))
	w.Expect(w.AWS.DeleteAutoScalingGroup(w.Ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: new("g")})).Error().
		NotTo(HaveOccurred())
	w.Eventually(gone).Should(BeTrue())
}

func TestAStrangersGroupDoesNotHoldATemplate(t *testing.T) {
	other := harness.NewNamespace(NewWithT(t), cluster.Get(t))
	w := world(t, harness.Options{Namespaces: []string{other}})
	l := followedTemplate(w)
	for name, source := range map[string]string{
		"refers": fmt.Sprintf("launchTemplateName: null, version: null, launchTemplateIDRef: {name: nodes, namespace: %s}", w.Namespace),
		"names":  "launchTemplateName: nodes",
	} {
		manifest, err := harness.GroupManifest(name+", namespace: "+other, rollsOut, "forProvider: {launchTemplate: {"+source+"}}")
		w.Expect(err).NotTo(HaveOccurred())
		w.Apply(manifest)
	}
	w.Consistently(l.get).Should(isRolledOut())
	w.Eventually(w.Delete(l.get())).Should(BeTrue())
}
