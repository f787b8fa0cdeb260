package rollout

import (
	"fmt"
	"slices"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A Calendar says when a group's rollouts may move. The zero value is always open.
type Calendar struct {
	windows []window
	freezes []period
}

type window struct {
	// starts reads the zone's wall clock as if it were UTC, which has no daylight saving.
	starts   *cron.SpecSchedule
	zone     *time.Location
	duration time.Duration
}

type period struct{ from, until time.Time }

// NewCalendar reads the windows and freezes of a spec. Its error names the field.
func NewCalendar(refresh *v1beta1.InstanceRefresh, now time.Time) (c Calendar, _ error) {
	for n, declared := range plan.OrZero(refresh).Windows {
		w := window{sdk.ParseCron(declared.Schedule, time.UTC), sdk.ParseZone(declared.TimeZone), declared.Duration.Duration}
		switch path := plan.Path(fmt.Sprintf("instanceRefresh.windows[%d]", n)); {
		case w.zone == nil:
			return c, fmt.Errorf("%s.timeZone: %q is no known time zone: give one such as Europe/Berlin", path, declared.TimeZone)
		case w.starts == nil:
			return c, fmt.Errorf("%s.schedule: %q is not five fields of cron, such as \"0 2 * * MON-THU\"", path, declared.Schedule)
		case w.next(now).IsZero():
			return c, fmt.Errorf("%s.schedule: %q never opens", path, declared.Schedule)
		}
		c.windows = append(c.windows, w)
	}
	for n, declared := range plan.OrZero(refresh).Freezes {
		from, fromErr := time.Parse(time.RFC3339, declared.From)
		until, untilErr := time.Parse(time.RFC3339, declared.Until)
		if fromErr != nil || untilErr != nil || !until.After(from) {
			return c, fmt.Errorf("%s[%d]: from and until must be times such as 2027-11-25T00:00:00Z, and until the later one",
				plan.Path("instanceRefresh.freezes"), n)
		}
		c.freezes = append(c.freezes, period{from, until})
	}
	return c, nil
}

const (
	everyHour = 1<<24 - 1
	// clockChange is the most that a zone's clocks move for daylight saving.
	clockChange = 2 * time.Hour
)

// next returns the first start after a time, or zero if there is none. A start in a skipped hour
// comes as much later as the clocks have moved, and one in a repeated hour comes only the first time.
func (w window) next(after time.Time) (first time.Time) {
	if w.starts.Hour&everyHour == everyHour {
		hourly := *w.starts // That has a start in each hour that really passes.
		hourly.Location = w.zone
		return hourly.Next(after)
	}
	wall := after.UTC().Add(w.offset(after) - clockChange)
	for wall = w.starts.Next(wall); !wall.IsZero(); wall = w.starts.Next(wall) {
		at := w.instant(wall)
		if !first.IsZero() && at.Sub(first) > clockChange {
			break
		}
		if at.After(after) && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}

func (w window) offset(at time.Time) time.Duration {
	_, seconds := at.In(w.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// instant prefers the offset from before a change of the clocks.
func (w window) instant(wall time.Time) time.Time {
	earlier, later := w.offset(wall.Add(-24*time.Hour)), w.offset(wall.Add(24*time.Hour))
	if w.offset(wall.Add(-earlier)) != earlier && w.offset(wall.Add(-later)) == later {
		return wall.Add(-later)
	}
	return wall.Add(-earlier)
}

// Opening returns the first time, from the given one on, at which a rollout may move.
func (c Calendar) Opening(at time.Time) time.Time {
	for {
		opens := at
		for n, w := range c.windows {
			start := w.next(at.Add(-w.duration))
			if start.Before(at) {
				start = at
			}
			if n == 0 || start.Before(opens) {
				opens = start
			}
		}
		n := slices.IndexFunc(c.freezes, func(f period) bool { return !opens.Before(f.from) && opens.Before(f.until) })
		if n < 0 {
			return opens
		}
		at = c.freezes[n].until
	}
}

// closing returns when an open calendar may close, or zero if it never does. Another window may have opened by then.
func (c Calendar) closing(now time.Time) (at time.Time) {
	for _, w := range c.windows {
		if start := w.next(now.Add(-w.duration)); !start.After(now) && start.Add(w.duration).After(at) {
			at = start.Add(w.duration)
		}
	}
	for _, f := range c.freezes {
		if f.from.After(now) && (at.IsZero() || f.from.Before(at)) {
			at = f.from
		}
	}
	return at
}
