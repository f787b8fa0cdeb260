package contract

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/awssim/awserr"
)

type schedule = autoscaling.PutScheduledUpdateGroupActionInput

func (s *suite) putSchedule(name string, in schedule) error {
	in.AutoScalingGroupName, in.ScheduledActionName = s.name, &name
	return awserr.Of(s.asg.PutScheduledUpdateGroupAction(s.ctx, &in))
}

func (s *suite) recur(name, recurrence string) error {
	return s.putSchedule(name, schedule{MinSize: aws.Int32(0), Recurrence: &recurrence})
}

func (s *suite) schedules() (*autoscaling.DescribeScheduledActionsOutput, error) {
	return s.asg.DescribeScheduledActions(s.ctx, &autoscaling.DescribeScheduledActionsInput{AutoScalingGroupName: s.name})
}

func TestScheduledActions(t *testing.T) {
	s := withGroup(t)
	zero, tomorrow := aws.Int32(0), time.Now().Add(24*time.Hour).Truncate(time.Minute)

	s.Expect(s.putSchedule("a", schedule{MinSize: zero, StartTime: new(time.Now().Add(-time.Hour))})).To(awserr.BeInvalid(""),
		"the start is past")
	s.Expect(s.putSchedule("a", schedule{StartTime: &tomorrow})).To(awserr.BeInvalid(""), "it sets no size")
	s.Expect(s.putSchedule("a", schedule{MinSize: zero, StartTime: &tomorrow})).To(Succeed())
	s.Expect(s.putSchedule("b", schedule{MinSize: zero, StartTime: &tomorrow})).To(awserr.HaveCode("AlreadyExists", ""))

	s.Expect(s.putSchedule("a", schedule{DesiredCapacity: zero, Recurrence: new("0 3 1 1 *")})).To(Succeed())
	s.Eventually(s.schedules).Should(HaveField("ScheduledUpdateGroupActions", ConsistOf(And(
		field("DesiredCapacity", 0), HaveField("MinSize", BeNil()),
		HaveField("StartTime", WithTransform(func(at *time.Time) string { return at.UTC().Format("Jan 2 15:04") }, Equal("Jan 1 03:00"))),
	))), "a put replaces the action, and its start reads as the next run")

	s.Expect(s.asg.DeleteScheduledAction(s.ctx,
		&autoscaling.DeleteScheduledActionInput{AutoScalingGroupName: s.name, ScheduledActionName: new("a")})).Error().NotTo(HaveOccurred())
	s.Eventually(s.schedules).Should(HaveField("ScheduledUpdateGroupActions", BeEmpty()))
}

func TestRecurrencesCannotShareTheirNextRun(t *testing.T) {
	s := withGroup(t)
	s.Expect(s.recur("up", "0 7 1 1 *")).To(Succeed())
	s.Expect(s.recur("down", "0 19 1 1 *")).To(Succeed())
	s.Expect(s.recur("up", "0 19 1 JAN *")).To(awserr.HaveCode("AlreadyExists", ""))
	s.Expect(s.recur("down", "0 19 1 JAN *")).To(Succeed(), "an action does not clash with itself")
}

func TestRecurrenceSpellings(t *testing.T) {
	s := withGroup(t)
	for recurrence, next := range map[string]string{
		"0 3 * * 7":          "^Sun .* 03:00$",
		"0 3 * * sun":        "^Sun .* 03:00$",
		"0 3 * * 6-7":        "^(Sat|Sun) ",
		"0 3 * * SAT-SUN":    "^(Sat|Sun) ",
		"0 3 * * Sat-Mon":    "^(Sat|Sun|Mon) ",
		"0 3 1 jan,JUL *":    " (Jan|Jul) 1 ",
		"05 8-12/4 * * *":    " (08|12):05$",
		"10/30 */12 * * *":   " (00|12):(10|40)$",
		"0 23-1 * * *":       " (23|00|01):00$",
		"0 3 30 2 Wed":       "^Wed Feb ",
		"0  3  * *  MON-FRI": "^(Mon|Tue|Wed|Thu|Fri) ",
	} {
		t.Run(recurrence, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(s.recur("a", recurrence)).To(Succeed())
			g.Eventually(s.schedules, time.Minute, s.poll).Should(HaveField("ScheduledUpdateGroupActions", ConsistOf(And(
				field("Recurrence", recurrence),
				HaveField("StartTime",
					WithTransform(func(at *time.Time) string { return at.UTC().Format("Mon Jan 2 15:04") }, MatchRegexp(next))),
			))))
		})
	}
	for _, recurrence := range []string{"0 3 ? * MON", "0 0 3 * * *", "cron(0 3 * * *)", "99 3 * * *", "0 3 * * 8", "0 3 L * *",
		"0 3 * * MON#1", "0 3 * * MONDAY", "@daily"} {
		t.Run(recurrence, func(t *testing.T) {
			NewWithT(t).Expect(s.recur("a", recurrence)).To(awserr.BeInvalid("Given recurrence string"))
		})
	}
	s.Expect(s.putSchedule("a", schedule{MinSize: aws.Int32(0), Recurrence: new("0 3 * * *"), TimeZone: new("Local")})).
		To(awserr.BeInvalid(""))
}
