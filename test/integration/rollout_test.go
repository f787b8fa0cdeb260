package integration

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const (
	rollsOut = "forProvider: {desiredCapacity: 2, instanceRefresh: {preferences: {minHealthyPercentage: 90}}}"

	secondImage = "imageID: ami-0000000b"
)

func isRolledOut() OmegaMatcher { return harness.HaveCondition(v1beta1.TypeRolledOut, true) }

func isNotRolledOut(fragments ...string) OmegaMatcher {
	return harness.HaveCondition(v1beta1.TypeRolledOut, false, fragments...)
}

// followedTemplate makes the template nodes, and groups that roll it out.
func followedTemplate(w *harness.World, groups ...string) launchTemplate {
	l := launchTemplate{w, "nodes"}
	l.settle(1)
	for _, name := range groups {
		w.SettleGroup(name, followsTemplate("nodes"), rollsOut)
	}
	w.Eventually(l.get).Should(isRolledOut())
	return l
}

// fastForward moves AWS's clock until a group matches.
func fastForward(w *harness.World, name string, matcher OmegaMatcher) {
	w.Eventually(func() *v1beta1.AutoScalingGroup {
		finishRefresh(w)
		return w.Group(name)
	}).Should(matcher)
}

func eventsOf(w *harness.World, name, fragment string) func() []string {
	return func() []string {
		return slices.DeleteFunc(w.Events(name), func(e string) bool { return !strings.Contains(e, fragment) })
	}
}

// kubectlReplace applies a manifest as it is in Git, which drops all that the provider wrote on the group.
func kubectlReplace(w *harness.World, name string, specs ...string) {
	manifest, err := harness.GroupManifest(name, specs...)
	w.Expect(err).NotTo(HaveOccurred())
	w.Eventually(func() error {
		_, err := w.Kube.KubectlWithInput(w.Ctx, manifest, "-n", w.Namespace, "replace", "-f", "-")
		return err
	}).Should(Succeed())
}

func TestACancelledRolloutStaysStoppedAfterKubectlReplace(t *testing.T) {
	w := slowWorld(t)
	w.SettleGroup("g", rolling(1))
	w.ApplyGroup("g", rolling(2))
	awaitRunning(w)
	w.Expect(w.AWS.CancelInstanceRefresh(w.Ctx, &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: new("g")})).Error().
		NotTo(HaveOccurred())
	w.Eventually(w.Watch("g")).Should(isNotRolledOut("Aborted"))

	kubectlReplace(w, "g", rolling(2))
	w.Waits()
	w.Expect(w.Group("g")).To(And(isNotRolledOut("Aborted"), harness.HaveCondition(xpv2.TypeSynced, false, "aborted")))
	w.Expect(w.Writes()).To(Equal([]string{create, startRefresh}))
	w.Expect(eventsOf(w, "g", "Rollout")()).To(ConsistOf(HavePrefix("RolloutStarted"), HavePrefix("RolloutAborted")))

	kubectlReplace(w, "g", `forProvider: {desiredCapacity: 2, launchTemplate: {version: "2"}}`)
	w.Waits()
	w.Expect(groupVersion(w)).To(Equal("1"), "removing instanceRefresh does not hand the group what was aborted")
	w.Expect(w.Group("g")).To(harness.HaveCondition(xpv2.TypeSynced, false, "aborted"))
}

func TestRepairingATemplateReplacesNothing(t *testing.T) {
	w := world(t)
	l := followedTemplate(w, "g")
	instances := w.Live("g").Instances
	for _, repaired := range []int64{3, 5} {
		l.edit(ec2types.RequestLaunchTemplateData{ImageId: new("ami-0000000e")})
		l.reaches(repaired)
		w.Eventually(followedVersion(w, "g")).Should(Equal(fmt.Sprint(repaired)))
		w.Eventually(l.get).Should(isRolledOut())
	}
	w.Settle("g")
	w.Expect(w.Calls(startRefresh)).To(BeEmpty())
	w.Expect(w.Live("g").Instances).To(ConsistOf(instances))

	w.Polls(2)
	w.Sim.ResetCalls()
	w.Requests.Reset()
	w.Waits()
	w.Expect(w.Calls()).To(HaveEach(HaveField("Operation", BeElementOf("DescribeAutoScalingGroups", describeTemplates))))
	w.Expect(w.KubeWrites()).To(BeEmpty())
}

func TestARolloutNamesWhatChangesButNotItsValue(t *testing.T) {
	w := world(t)
	l := followedTemplate(w, "g")
	l.settle(2, templateData("keyName: pipeline, userData: secret"))
	w.Eventually(eventsOf(w, "g", "Rollout")).Should(ConsistOf(
		MatchRegexp("^RolloutStarted.*version 2 of nodes changes keyName, userData"), HavePrefix("RolloutSucceeded")))
	status, _ := json.Marshal(w.Group("g"))
	w.Expect(append(slices.Concat(w.Events("g"), w.Events("nodes")), string(status))).NotTo(ContainElement(MatchRegexp("c2VjcmV0|secret")))
}
func TestATemplateIsRolledOutOnceItsFollowersAre(t *testing.T) {
	w := slowWorld(t)
	l := followedTemplate(w, "a", "b")
	w.SettleGroup("no-refresh", followsTemplate("nodes"), "forProvider: {desiredCapacity: 1}")
	w.SettleGroup("pinned", followsTemplate("nodes"), rollsOut, `forProvider: {launchTemplate: {version: "1"}}`)
	w.SettleGroup("b", followsTemplate("nodes"), rollsOut, "forProvider: {instanceRefresh: {paused: true}}")
	wait := func() error {
		_, err := w.Kube.Kubectl(w.Ctx, "-n", w.Namespace, "wait", "launchtemplate/nodes", "--for=condition=RolledOut", "--timeout=0")
		return err
	}
	w.Expect(wait()).To(Succeed())

	w.Stop()
	l.apply(templateData(secondImage))
	w.Expect(wait()).NotTo(Succeed(), "the condition is still the previous edit's")
	w.Start()
	w.Eventually(func() *v1beta1.LaunchTemplate {
		got := l.get()
		w.Expect(got).NotTo(isRolledOut())
		finishRefresh(w)
		return got
	}).Should(isNotRolledOut("Paused: version 2 is not rolled out to b (Paused)"))

	w.ApplyGroup("b", followsTemplate("nodes"), rollsOut)
	fastForward(w, "b", isRolledOut())
	w.Eventually(wait).Should(Succeed())
	w.Expect(w.Kube.Kubectl(w.Ctx, "-n", w.Namespace, "get", "launchtemplate")).To(MatchRegexp(`DEFAULT +ROLLOUT +AGE\nnodes .* UpToDate `))
}

func TestAGroupFollowsTheNameOfATemplateThatIsMadeAgain(t *testing.T) {
	w := world(t)
	l := launchTemplate{w, "nodes"}
	l.settle(1)
	w.SettleGroup("g", "forProvider: {launchTemplate: {launchTemplateName: nodes}}")
	w.SettleGroup("latest", "forProvider: {desiredCapacity: 1, launchTemplate: {launchTemplateName: nodes, version: $Latest}}")
	l.settle(2, templateData(secondImage))
	w.Eventually(w.Watch("latest")).Should(HaveField("Status.AtProvider.Instances.Outdated", HaveValue(BeEquivalentTo(1))))

	dead := l.id()
	w.Expect(w.EC2.DeleteLaunchTemplate(w.Ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: &dead})).Error().NotTo(HaveOccurred())
	w.Eventually(l.id).ShouldNot(BeElementOf(dead, ""))
	for _, name := range []string{"g", "latest"} {
		w.Eventually(func() string { return *w.Live(name).LaunchTemplate.LaunchTemplateId }).Should(Equal(l.id()))
	}
}
