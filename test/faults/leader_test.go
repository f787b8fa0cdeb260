package faults

import (
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	. "github.com/onsi/gomega"
)

// One kill cuts off a create, an update and a delete, each both before and after
// AWS accepted it, so that the test waits out only one lease.
func TestStandbyFinishesWhatAKilledLeaderBegan(t *testing.T) {
	const (
		before = "forProvider: {scalingMode: External, desiredCapacity: 2, tags: [{key: old, value: a}]}"
		after  = "forProvider: {scalingMode: External, desiredCapacity: 2, maxSize: 12, tags: [{key: new, value: b}], enabledMetrics: " +
			"[GroupMinSize]}"
	)
	moments := map[string]bool{"-accepted": true, "-lost": false}
	s := newSite(t)
	leader, _ := s.startPair()
	first := s.leaseHolder()

	s.applyTemplate("versioned", "ami-00000001")
	s.settleGroup("rolled", "forProvider: {minSize: 2, instanceRefresh: {}}")
	for moment := range moments {
		s.settleGroup("update"+moment, before)
		s.Resize("update"+moment, 5)
		s.settleGroup("delete"+moment, before)
	}
	s.settleTemplate("versioned", 1)

	var stalls []<-chan struct{}
	stall := func(operation, name string, accepted bool) {
		blocked, release := s.stall(operation, name, accepted)
		stalls = append(stalls, blocked)
		go func() {
			<-leader.Done()
			release()
		}()
	}
	gone := map[string]func() bool{}
	for moment, accepted := range moments {
		stall("CreateAutoScalingGroup", "create"+moment, accepted)
		stall("CreateOrUpdateTags", "update"+moment, accepted)
		stall("DeleteAutoScalingGroup", "delete"+moment, accepted)
		s.applyGroup("create"+moment, after)
		s.applyGroup("update"+moment, after)
		gone[moment] = s.Delete(s.Group("delete" + moment))
	}
	// These two calls do harm if they are repeated.
	stall("CreateLaunchTemplateVersion", "versioned", true)
	stall("StartInstanceRefresh", "rolled", true)
	s.applyTemplate("versioned", "ami-00000002")
	s.applyGroup("rolled", `forProvider: {minSize: 2, instanceRefresh: {}, launchTemplate: {version: "2"}}`)
	for _, blocked := range stalls {
		s.Eventually(blocked).Should(BeClosed())
	}
	s.Expect(s.leaseHolder()).To(Equal(first))
	leader.Kill()

	for moment := range moments {
		for name, size := range map[string]int32{"create" + moment: 2, "update" + moment: 5} {
			s.Settle(name)
			s.Expect(s.Sizes(name)()).To(Equal([3]int32{0, size, 12}), name)
			s.Expect(s.Tags(name)).To(And(HaveKey("new"), Not(HaveKey("old"))), name)
			s.Expect(s.Live(name).EnabledMetrics).To(HaveLen(1), name)
			s.Expect(s.applied("CreateAutoScalingGroup", name)).To(Equal(1), name)
			s.Expect(meta.GetExternalName(s.Group(name))).To(Equal(name))
		}
		s.Eventually(gone[moment]).Should(BeTrue())
		s.Expect(s.Describe("delete" + moment)).To(BeEmpty())
	}
	s.settleTemplate("versioned", 2)
	s.Settle("rolled")
	s.Expect(s.Live("rolled").LaunchTemplate.Version).To(HaveValue(Equal("2")))
	s.Expect(s.Sent("UpdateAutoScalingGroup")).NotTo(ContainElement(HaveKey("DesiredCapacity")))
	s.Expect(s.leaseHolder()).NotTo(Equal(first))
	s.Expect(s.applied("StartInstanceRefresh", "rolled")).To(Equal(1))
	s.Rests()
}
