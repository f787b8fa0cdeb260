// Package crontab reads the recurrence of a scheduled action. The provider has
// a reader of its own, so that a mistake in one shows against the other.
package crontab

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// searchYears bounds the search for a run. The longest gap is that between two
// 29ths of February on the same weekday, which is 40 years.
const searchYears = 41

// A field is one of the five columns of a recurrence.
type field struct {
	name            string
	lowest, highest int
	names           []string // Of the values from lowest upwards.
}

var (
	minute     = field{name: "minute", highest: 59}
	hour       = field{name: "hour", highest: 23}
	dayOfMonth = field{name: "day of month", lowest: 1, highest: 31}
	month      = field{name: "month", lowest: 1, highest: 12, names: strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")}
	dayOfWeek  = field{name: "day of week", highest: 6, names: strings.Fields("sun mon tue wed thu fri sat")}
)

// A set has a bit for each value of a field.
type set uint64

func (s set) has(value int) bool { return s&(1<<value) != 0 }

// A Schedule is a recurrence that has been read.
type Schedule struct {
	minutes, hours, daysOfMonth, months, daysOfWeek set
	// eitherDay is set when neither day field begins with a star. Unix cron
	// then runs on the days that match one of them, and otherwise needs both.
	eitherDay bool
}

// Parse reads five fields. Each is a list of values, ranges and stars, with
// optional steps.
func Parse(recurrence string) (Schedule, error) {
	texts := strings.Fields(recurrence)
	if len(texts) != 5 {
		return Schedule{}, fmt.Errorf("it has %d fields, not 5", len(texts))
	}
	var sets [5]set
	for n, f := range []field{minute, hour, dayOfMonth, month, dayOfWeek} {
		for entry := range strings.SplitSeq(texts[n], ",") {
			values, ok := f.entry(entry)
			if !ok {
				return Schedule{}, fmt.Errorf("%q is no %s", entry, f.name)
			}
			sets[n] |= values
		}
	}
	return Schedule{
		minutes: sets[0], hours: sets[1], daysOfMonth: sets[2], months: sets[3], daysOfWeek: sets[4],
		eitherDay: texts[2][0] != '*' && texts[4][0] != '*',
	}, nil
}

func (f field) entry(text string) (set, bool) {
	span, stepText, stepped := strings.Cut(text, "/")
	first, last, ok := f.span(span, stepped)
	step := 1
	if ok && stepped {
		step, ok = number(stepText)
	}
	if !ok || step == 0 {
		return 0, false
	}
	// A range that ends before it begins, such as FRI-MON, wraps around.
	size := f.highest - f.lowest + 1
	if last < first {
		last += size
	}
	var values set
	for value := first; value <= last; value += step {
		values |= 1 << (f.lowest + (value-f.lowest)%size)
	}
	return values, true
}

func (f field) span(text string, stepped bool) (first, last int, ok bool) {
	if text == "*" {
		return f.lowest, f.highest, true
	}
	from, to, isRange := strings.Cut(text, "-")
	first, ok = f.value(from)
	switch {
	case ok && isRange:
		last, ok = f.value(to)
		return first, last, ok
	case stepped:
		return first, max(first, f.highest), ok
	}
	return first, first, ok
}

func (f field) value(text string) (int, bool) {
	if n := slices.Index(f.names, strings.ToLower(text)); n >= 0 {
		return f.lowest + n, true
	}
	n, ok := number(text)
	sunday := f.name == dayOfWeek.name && n == 7
	return n, ok && (sunday || n >= f.lowest && n <= f.highest)
}

func number(text string) (int, bool) {
	n, err := strconv.ParseUint(text, 10, 16)
	return int(n), err == nil
}

// Next returns the first run after a moment, by the clocks of that moment's
// location. It is zero if there is none, as for the 30th of February.
func (s Schedule) Next(after time.Time) time.Time {
	// Days are counted in UTC, where none is longer or shorter than another.
	day := time.Date(after.Year(), after.Month(), after.Day(), 0, 0, 0, 0, time.UTC)
	firstHour := after.Hour()
	for end := day.AddDate(searchYears, 0, 0); day.Before(end); day, firstHour = day.AddDate(0, 0, 1), 0 {
		if !s.runsOn(day) {
			continue
		}
		for h := firstHour; h <= hour.highest; h++ {
			for m := 0; m <= minute.highest && s.hours.has(h); m++ {
				if !s.minutes.has(m) {
					continue
				}
				// A time that the clocks skip comes back as another, and is no run.
				run := time.Date(day.Year(), day.Month(), day.Day(), h, m, 0, 0, after.Location())
				if run.After(after) && run.Hour() == h && run.Minute() == m {
					return run
				}
			}
		}
	}
	return time.Time{}
}

func (s Schedule) runsOn(day time.Time) bool {
	byDate, byWeekday := s.daysOfMonth.has(day.Day()), s.daysOfWeek.has(int(day.Weekday()))
	return s.months.has(int(day.Month())) && (byDate && byWeekday || s.eitherDay && (byDate || byWeekday))
}
