package refusals

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim"
)

const (
	targetGroup  = `"arn:aws:elasticloadbalancing:eu-west-1:123456789012:targetgroup/t%d/1"`
	latticeGroup = `{identifier: "arn:aws:vpc-lattice:eu-west-1:123456789012:targetgroup/tg-%d"}`
	source       = "{identifier: " + targetGroup + "}"
)

func TestAttachmentsWaitForRoom(t *testing.T) {
	cases := map[string]struct {
		reason, before, after string
		left                  int
	}{
		"ManyDetached": {"AWS works on ten at a time.", "targetGroupARNs: " + list(targetGroup, 0, 25), "targetGroupARNs: null", 0},
		"AllReplaced": {"Those that are leaving count towards the 50.", "targetGroupARNs: " + list(targetGroup, 0, 45),
			"targetGroupARNs: " + list(targetGroup, 100, 145), 45},
		"AcrossLists": {"Two lists share the 50.", "targetGroupARNs: " + list(targetGroup, 0, 50), "targetGroupARNs: " +
			list(targetGroup, 0, 48) + ", trafficSources: " + list(source, 100, 102), 50},
		"Classic": {"Classic load balancers have the same limits.", "loadBalancerNames: " + list("lb%d", 0, 50),
			"loadBalancerNames: " + list("lb%d", 25, 55), 30},
		"Lattice": {
			"A group has five of these.", "trafficSources: " + list(latticeGroup, 0, 5), "trafficSources: " + list(latticeGroup, 1, 6), 5,
		},
	}
	for caseName, tc := range cases {
		t.Run(caseName, func(t *testing.T) {
			f := newFixture(t, awssim.Options{DetachDelay: 5 * time.Minute})
			f.edit(tc.before)
			f.settle()
			f.edit(tc.after)
			f.converge()
			f.Expect(f.refused()).To(BeEmpty(), tc.reason)
			f.sim.Advance(5 * time.Minute)
			f.Expect(f.live().TrafficSources).To(HaveLen(tc.left))
		})
	}
}

func TestTheOtherDetachCallIsTriedForAWholeBatch(t *testing.T) {
	f := newFixture(t)
	for _, fields := range []string{
		"trafficSources: " + list(source, 0, 25), "trafficSources: null, targetGroupARNs: " + list(targetGroup, 0, 25),
	} {
		f.edit(fields)
		f.settle()
	}
	f.edit("targetGroupARNs: null")
	f.converge()
	f.Expect(f.live().TrafficSources).To(BeEmpty())
	f.Expect(f.refused()).To(HaveLen(3), "AWS does not say which call attached them, so each batch costs one refusal")
}

func TestAnAttachmentWithNoRoomSaysSo(t *testing.T) {
	f := newFixture(t)
	f.initially("trafficSources: " + list(latticeGroup, 0, 5))
	f.settle()
	f.edit("maxSize: 20, trafficSources: " + list(latticeGroup, 5, 6))
	f.run(3)
	f.Expect(f.writes()).To(Equal([]string{"UpdateAutoScalingGroup"}))
	f.Expect(f.messages()).To(And(ContainSubstring("tg-5"), ContainSubstring("5 VPC Lattice target groups")))
}
