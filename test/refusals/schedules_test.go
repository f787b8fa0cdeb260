package refusals

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// schedules names its actions s0, s1 and so on. An empty one is left out.
func schedules(actions ...string) string {
	var all []string
	for n, members := range actions {
		if members != "" {
			all = append(all, fmt.Sprintf("{scheduledActionName: s%d, desiredCapacity: %d, %s}", n, n, members))
		}
	}
	return "scheduledActions: [" + strings.Join(all, ", ") + "]"
}

func every(recurrence string) string { return `recurrence: "` + recurrence + `"` }

func inDays(field string, days int) string {
	return field + `: "` + start.AddDate(0, 0, days).Format(time.RFC3339) + `"`
}

func TestAnySetOfSchedulesIsReachedFromAnyOther(t *testing.T) {
	morning, evening, night := every("0 7 * * *"), every("0 19 * * *"), every("0 23 * * *")
	sets := map[string]string{
		"None":      schedules(),
		"Two":       schedules(morning, evening),
		"Traded":    schedules(evening, morning),
		"Shifted":   schedules(evening, night, morning),
		"Rotated":   schedules(night, morning, evening),
		"Renamed":   schedules("", "", morning, evening),
		"Zoned":     schedules(every("0 20 * * *")+", timeZone: Europe/Berlin", every("0 2 * * *")+", timeZone: America/New_York"),
		"Far":       schedules(morning+", "+inDays("startTime", 60), evening+", "+inDays("startTime", 2)),
		"Near":      schedules(morning+", "+inDays("startTime", 2), evening+", "+inDays("startTime", 60)),
		"Begun":     schedules(morning+", "+inDays("startTime", -2), evening+", "+inDays("endTime", 60)),
		"Once":      schedules(inDays("startTime", 60), inDays("startTime", 2)),
		"Sundays":   schedules(every("0 7 * * 7"), every("0 19 * * MON-SUN")),
		"Respelled": schedules(every("00 19 * * fri-thu"), every("0 7 * * 0")),
	}
	starts := func(f fixture) (all []string) {
		for _, a := range f.live().ScheduledActions {
			all = append(all, *a.ScheduledActionName+" "+a.StartTime.String())
		}
		return all
	}
	for toName, to := range sets {
		fresh := newFixture(t)
		fresh.edit(to)
		fresh.settle()
		for fromName, from := range sets {
			t.Run(fromName+"To"+toName, func(t *testing.T) {
				f := newFixture(t)
				f.edit(from)
				f.run(2)
				f.edit(to)
				f.settle()
				f.Expect(starts(f)).To(Equal(starts(fresh)))
			})
		}
	}
}

func TestEverySpellingEndsAndRests(t *testing.T) {
	for _, recurrence := range []string{
		"0 3 * * 7", "0 3 * * 6-7", "0 3 * * 0-7", "0 3 * * 5-7/2", "0 3 * * MON-SUN", "0 22-2 * * FRI-MON", "0 3 * nov-Feb sat,7",
		"10/30 3 * * 4",
		"05 08 * * thu", "0 3 */5 * 1", "0 3 15 * */3", "0 3 15 * 5", "0 3 29 2 *",
	} {
		t.Run(recurrence, func(t *testing.T) {
			f := newFixture(t)
			f.edit(schedules(every(recurrence)))
			f.settle()
			first := *f.live().ScheduledActions[0].StartTime

			// The action ends just before its first run, and then just after.
			for _, c := range []struct {
				offset time.Duration
				listed int
			}{{-time.Minute, 0}, {time.Minute, 1}} {
				f.edit(schedules(every(recurrence) + `, endTime: "` + first.Add(c.offset).Format(time.RFC3339) + `"`))
				f.settle()
				f.Expect(f.live().ScheduledActions).To(HaveLen(c.listed))
			}
		})
	}
}

func TestAMistypedScheduleLeavesTheOldOne(t *testing.T) {
	for caseName, edit := range map[string]string{
		"Renamed": schedules("", every("0 7 ? * MON")), "MemberDropped": schedules(every("0 77 * * *")),
		"Zone": schedules("", every("0 7 * * *")+", timeZone: Local"),
	} {
		t.Run(caseName, func(t *testing.T) {
			f := newFixture(t)
			f.edit(schedules(every("0 7 * * *") + ", " + inDays("endTime", 60)))
			f.settle()
			f.edit(edit)
			f.Expect(f.run(2).Err).To(MatchError(ContainSubstring("cannot put a scheduled action")))
			f.Expect(f.live().ScheduledActions).To(HaveLen(1))
		})
	}
}
