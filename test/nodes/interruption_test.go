package nodes

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

const spot = `forProvider: {launchTemplate: null, mixedInstancesPolicy: {instancesDistribution: {onDemandPercentageAboveBaseCapacity: 0},
launchTemplate: {launchTemplateSpecification: {launchTemplateName: base, version: "1"}}}}`

func (s *site) interrupt(ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		s.Expect(s.Cloud.InterruptSpot(id, awssim.NoCapacity)).To(Succeed())
	}
}

func (s *site) schedule(id string, in time.Duration, description string) {
	s.t.Helper()
	s.Expect(s.Cloud.ScheduleEvent(id, ec2types.EventCodeInstanceRetirement, time.Now().Add(in), description)).To(Succeed())
}

func (s *site) has(t xpv2.ConditionType, status bool, fragments ...string) {
	s.t.Helper()
	s.Eventually(s.Watch(name)).Should(harness.HaveCondition(t, status, fragments...))
}

// terminations has the value of ShouldDecrementDesiredCapacity in each of the provider's.
func (s *site) terminations() (all []string) {
	for _, params := range s.Sent(terminateInstance) {
		all = append(all, params["ShouldDecrementDesiredCapacity"])
	}
	return all
}

func TestASpotNoticeDrainsAndReplacesAtOnce(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(2, spot, `forProvider: {instanceRefresh: {paused: true}}`)
	s.barred.Store("1") // The drain does not wait for the replacement.
	s.pod("web", ids[0])
	s.pod("db", ids[0], func(p *corev1.Pod) { p.Spec.TerminationGracePeriodSeconds = new(int64(105)) })
	s.budget("db", 1)

	s.interrupt(ids[0])
	s.Eventually(s.running).Should(ConsistOf("db"))
	s.has(v1beta1.TypeDrainBlocked, true, "db-budget")
	s.Eventually(s.in("InService")).Should(And(HaveLen(2), Not(ContainElement(ids[0]))))
	s.Restart()
	s.isReleased()
	s.Expect(s.terminations()).To(Equal([]string{"false"}))
	s.Eventually(s.events).
		Should(And(hasEvent("SpotInterruption"), hasEvent("NodeReplaced", "interruption"), hasEvent("DrainTimedOut", "/db")))
}

func TestANoticesDrainDoesNotWaitForTheHook(t *testing.T) {
	s := newSite(t, harness.Options{Sim: awssim.Options{DeregistrationDelay: 5 * time.Minute}})
	ids := s.grow(1, spot)
	lift := s.guarded(ids[0])
	s.interrupt(ids[0])
	s.Eventually(s.in("Terminating")).Should(Equal(ids))
	s.Waits()
	lift()
	s.Eventually(s.running).WithTimeout(15 * time.Second).Should(BeEmpty())
}

func TestSpotInstancesOutliveTheirShareAndARestart(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(1, spot)
	s.ApplyGroup(name, withNodes, sized(1), strings.Replace(spot, "Capacity: 0", "Capacity: 100", 1))
	s.Settle(name)
	s.Restart()
	s.interrupt(ids[0])
	s.Eventually(s.terminations).WithTimeout(20 * time.Second).Should(Equal([]string{"false"}))
	s.Eventually(s.status).Should(HaveField("HadSpotShare", false))
}

func TestFiftyNoticesAreAllActedOn(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(50, spot, `forProvider: {maxSize: 50}`)
	s.interrupt(ids...)
	s.Eventually(s.in("InService")).Should(And(HaveLen(50), Not(ContainElement(BeElementOf(ids)))))
	s.isReleased()
	s.Expect(s.terminations()).To(And(HaveLen(50), HaveEach("false")))
}

func TestCapacityRebalancingIsNotDoubled(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(1, spot, `forProvider: {capacityRebalance: true}`)
	s.pod("web", ids[0])
	s.interrupt(ids[0])
	s.Eventually(s.running).Should(BeEmpty())
	s.isReleased()
	s.Expect(s.terminations()).To(BeEmpty())
	s.Expect(s.live().Instances).To(HaveLen(1))
}

func TestOnlyAGroupThatCanHaveSpotIsPolled(t *testing.T) {
	s := newSite(t, harness.Options{})
	s.Expect(s.EC2.CreateLaunchTemplateVersion(s.Ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateName: new(harness.Template), SourceVersion: new("1"),
		LaunchTemplateData: &ec2types.RequestLaunchTemplateData{
			InstanceMarketOptions: &ec2types.LaunchTemplateInstanceMarketOptionsRequest{MarketType: ec2types.MarketTypeSpot},
		},
	})).Error().NotTo(HaveOccurred())
	s.SettleGroup(name, sized(1))
	s.Waits()
	s.Expect(s.Calls("DescribeSpotInstanceRequests", "DescribeInstanceStatus")).To(BeEmpty())
	first := s.grow(1, version(4))
	s.Waits()
	s.Expect(s.Calls("DescribeSpotInstanceRequests")).To(BeEmpty())

	s.Resize(name, 2)
	second := s.in("InService")()[1]
	s.Expect(s.Cloud.InterruptSpot(second, awssim.MarkedForTermination)).To(Succeed())
	s.Eventually(s.in("InService")).Should(And(ContainElement(first[0]), Not(ContainElement(second))))
}

func TestAMissingRightTurnsOffOneFeature(t *testing.T) {
	s := newSite(t, harness.Options{})
	allow := s.Sim.Inject(awssim.Fault{Match: awssim.Operation("DescribeInstanceStatus", terminateInstance), Code: "UnauthorizedOperation"})
	ids := s.grow(1, spot)
	s.pod("web", ids[0])
	s.interrupt(ids[0])
	s.Eventually(s.running).Should(BeEmpty())
	s.has(v1beta1.TypeInterruptionsHandled, false, "Forbidden", "ec2:DescribeInstanceStatus", "autoscaling:"+terminateInstance)
	s.has(xpv2.TypeSynced, true)

	allow()
	s.Eventually(s.Watch(name)).
		ShouldNot(HaveField("Status.Conditions", ContainElement(HaveField("Type", v1beta1.TypeInterruptionsHandled))))
	s.Eventually(s.in("InService")).ShouldNot(ContainElement(ids[0]))
}

func TestARetirementGoesByTheLoop(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(3)
	s.deploy("web", 3, "")
	s.schedule(ids[1], time.Hour, "[Completed] The instance is running on degraded hardware")
	s.schedule(ids[2], time.Hour, "[Canceled] The instance is running on degraded hardware")
	s.schedule(ids[0], 24*time.Hour, "The instance is running on degraded hardware")
	s.Eventually(s.in("InService")).Should(And(HaveLen(3), ContainElements(ids[1:]), Not(ContainElement(ids[0]))))
	s.isReleased()
	s.Expect(s.terminations()).To(Equal([]string{"true"}))
	s.Eventually(s.events).Should(hasEvent("NodeReplaced", "retirement", "instance-retirement"))
	s.Eventually(s.marks).Should(BeEmpty())
}

func TestARetirementIsForcedOnlyByItsDeadline(t *testing.T) {
	s := newSite(t, harness.Options{})
	ids := s.grow(1, timeout("drainTimeout", "1s"))
	s.guarded(ids[0])
	s.schedule(ids[0], 24*time.Hour, "soon")
	s.has(v1beta1.TypeDrainBlocked, true, "db-budget")
	s.Waits()
	s.Expect(s.running()).To(ConsistOf("db"))
	s.Expect(s.status().Drains).To(ConsistOf(HaveField("Deadline.Time", BeTemporally(">", time.Now().Add(23*time.Hour)))))

	s.schedule(ids[0], 40*time.Second, "sooner")
	s.Eventually(s.running).Should(BeEmpty())
	s.Eventually(s.in("InService")).Should(And(HaveLen(1), Not(ContainElement(ids[0]))))
	s.Expect(s.terminations()).To(Equal([]string{"true"}), "the spare is its replacement")
	s.Expect(s.kubelets.Lost()).To(BeEmpty())
}
