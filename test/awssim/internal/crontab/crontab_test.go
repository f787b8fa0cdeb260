package crontab

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	. "github.com/onsi/gomega"
)

// runs lists the next three runs.
func runs(g Gomega, recurrence string, after time.Time, layout string) string {
	s, err := Parse(recurrence)
	g.Expect(err).NotTo(HaveOccurred())
	var found []string
	for range 3 {
		after = s.Next(after)
		found = append(found, after.Format(layout))
	}
	return strings.Join(found, ", ")
}

func TestSpellings(t *testing.T) {
	tuesday := time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	const days, times, months = "Mon 2", "15:04", "Jan 2006"
	for recurrence, tc := range map[string]struct{ layout, want string }{
		"0 9 * * 0":           {days, "Sun 6, Sun 13, Sun 20"},
		"0 9 * * 7":           {days, "Sun 6, Sun 13, Sun 20"},
		"0 9 * * sUn":         {days, "Sun 6, Sun 13, Sun 20"},
		"0 9 * * 6-7":         {days, "Sat 5, Sun 6, Sat 12"},
		"0 9 * * SAT-SUN":     {days, "Sat 5, Sun 6, Sat 12"},
		"0 9 * * sat-mon":     {days, "Sat 5, Sun 6, Mon 7"},
		"0 9 * * 7-1":         {days, "Sun 6, Mon 7, Sun 13"},
		"0 9 * * 0-7":         {days, "Tue 1, Wed 2, Thu 3"},
		"0 9 * * 1-7/3":       {days, "Thu 3, Sun 6, Mon 7"},
		"0 9 * * Wed,5":       {days, "Wed 2, Fri 4, Wed 9"},
		"0 9 3 * FRI":         {days, "Thu 3, Fri 4, Fri 11"},
		"0 9 */2 * FRI":       {days, "Fri 11, Fri 25, Fri 1"},
		"*/20 * * * *":        {times, "00:20, 00:40, 01:00"},
		"10/25 * * * *":       {times, "00:10, 00:35, 01:10"},
		"*/90 * * * *":        {times, "01:00, 02:00, 03:00"},
		"05 08-12/2 * * *":    {times, "08:05, 10:05, 12:05"},
		"30  23-1\t* * *":     {times, "00:30, 01:30, 23:30"},
		"0 0 2 nov-Jan *":     {months, "Jan 2030, Nov 2030, Dec 2030"},
		"0 0 29 2 *":          {months, "Feb 2032, Feb 2036, Feb 2040"},
		"0 0 29 FEB */7":      {months, "Feb 2032, Feb 2060, Feb 2088"},
		"0 0 2 JAN-DEC/6,2 *": {months, "Jan 2030, Feb 2030, Jul 2030"},
	} {
		g := NewWithT(t)
		g.Expect(runs(g, recurrence, tuesday, tc.layout)).To(Equal(tc.want), recurrence)
	}
}

func TestRefusals(t *testing.T) {
	for _, recurrence := range []string{
		"", "@daily", "0 9 * *", "0 0 9 * * *", "cron(0 9 * * *)", "0 9 ? * MON", "0 9 L * *", "0 9 1W * *", "0 9 * * MON#1",
		"60 9 * * *", "0 24 * * *", "0 9 0 * *", "0 9 32 * *", "0 9 * 0 *", "0 9 * 13 *", "0 9 * * 8", "0 9 * * MONDAY", "0 9 * MON *",
		"*/0 * * * *", "*/ * * * *", "1, * * * *", "1- * * * *", "-1 * * * *", "+1 * * * *", "1-2-3 * * * *", "*-5 * * * *",
	} {
		NewWithT(t).Expect(Parse(recurrence)).Error().To(HaveOccurred(), recurrence)
	}
}

func TestADayThatNeverComes(t *testing.T) {
	g := NewWithT(t)
	s, err := Parse("0 0 30 2 *")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.Next(time.Unix(0, 0))).To(BeZero())
}

func TestClockChanges(t *testing.T) {
	g := NewWithT(t)
	berlin, err := time.LoadLocation("Europe/Berlin")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(runs(g, "30 2 * * *", time.Date(2030, time.March, 30, 0, 0, 0, 0, berlin), "Jan 2")).To(Equal("Mar 30, Apr 1, Apr 2"),
		"a skipped time is no run")
	g.Expect(runs(g, "30 2 * * *", time.Date(2030, time.October, 26, 0, 0, 0, 0, berlin), "Jan 2")).To(Equal("Oct 26, Oct 27, Oct 28"),
		"a repeated time is one run")
}
