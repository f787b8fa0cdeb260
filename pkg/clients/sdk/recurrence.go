package sdk

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // The image has no zone files.

	"github.com/robfig/cron/v3"
)

// AWS takes Unix cron. The library differs from that in three ways, which this file makes
// up for: Sunday as 7, ranges that wrap around, and how the two day fields combine.

// A cycle is the values that one field of a recurrence goes round.
type cycle struct {
	first, length int
	names         []string
}

var (
	weekdays = cycle{0, 7, strings.Fields("SUN MON TUE WED THU FRI SAT")}
	cycles   = []cycle{
		{0, 60, nil}, {0, 24, nil}, {1, 31, nil}, {1, 12, strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")}, weekdays,
	}

	cronEntry = regexp.MustCompile(`^(?:\*|(\w+)(?:-(\w+))?)(?:/(\d{1,4}))?$`)
)

// bothDays is the library's mark on a day field that makes a day match both fields, not either.
const bothDays = 1 << 63

// ParseCron returns nil unless a text is five fields of Unix cron.
func ParseCron(text string, location *time.Location) *cron.SpecSchedule {
	fields := strings.Fields(text)
	if len(fields) != len(cycles) {
		return nil
	}
	respelled := make([]string, len(fields))
	for i, field := range fields {
		entries := strings.Split(field, ",")
		for n, entry := range entries {
			entries[n] = cycles[i].respell(entry)
		}
		respelled[i] = strings.Join(entries, ",")
	}
	parsed, _ := cron.ParseStandard(strings.Join(respelled, " ")) // It is nil after an error.
	runs, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return nil
	}
	runs.Location, runs.Dom, runs.Dow = location, runs.Dom&^bothDays, runs.Dow&^bothDays
	if fields[2][0] == '*' || fields[4][0] == '*' {
		runs.Dom |= bothDays
	}
	return runs
}

// ParseZone returns nil unless a name is that of an IANA time zone. No name means UTC.
func ParseZone(name string) *time.Location {
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil
	}
	return location
}

// respell writes out the values of an entry that runs past the end of its field.
func (c cycle) respell(entry string) string {
	m := cronEntry.FindStringSubmatch(entry)
	if m == nil {
		return "invalid" // The library would take some of these, such as a question mark.
	}
	from, to := c.number(m[1]), c.number(cmp.Or(m[2], m[1]))
	step, _ := strconv.Atoi(cmp.Or(m[3], "1")) // The pattern allows only digits.
	if from < 0 || to < 0 || step == 0 || from <= to && to < c.first+c.length {
		return entry
	}
	if to < from {
		to += c.length
	}
	var values []string
	for v := from; v <= to; v += step {
		values = append(values, strconv.Itoa((v-c.first)%c.length+c.first))
	}
	return strings.Join(values, ",")
}

// number is negative for what is no value of the field.
func (c cycle) number(text string) int {
	if i := slices.Index(c.names, strings.ToUpper(text)); i >= 0 {
		return c.first + i
	}
	last := c.first + c.length - 1
	if c.length == weekdays.length {
		last++ // Sunday is also 7.
	}
	if n, err := strconv.Atoi(text); err == nil && n >= c.first && n <= last {
		return n
	}
	return -1
}
