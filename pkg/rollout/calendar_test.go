package rollout

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

func refreshOf(t *testing.T, text string) (refresh *v1beta1.InstanceRefresh) {
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), &refresh)).To(Succeed())
	return refresh
}

func TestOpening(t *testing.T) {
	const (
		nights = `windows: [{schedule: "0 22 * * MON-THU", duration: 6h, timeZone: Europe/Berlin}]`
		// Berlin skips 02:00 to 03:00 on 28 March 2027, and has that hour twice on 31 October.
		halfPast = `windows: [{schedule: "30 2 * * *", duration: 20m, timeZone: Europe/Berlin}]`
		freeze   = "\nfreezes: [{from: \"2027-01-04T00:00:00Z\", until: \"2027-01-06T23:00:00Z\"}]"
	)
	for name, tc := range map[string]struct{ refresh, at, want string }{
		"no windows":                       {`{}`, "01-04T12:00", "01-04T12:00"},
		"before":                           {nights, "01-04T12:00", "01-04T21:00"},
		"at the start":                     {nights, "01-04T21:00", "01-04T21:00"},
		"past midnight on an unlisted day": {nights, "01-08T02:59", "01-08T02:59"},
		"at the end":                       {nights, "01-08T03:00", "01-11T21:00"},
		"in summer":                        {nights, "07-05T12:00", "07-05T20:00"},
		"in the skipped hour":              {halfPast, "03-27T12:00", "03-28T01:30"},
		"open after the skipped hour":      {halfPast, "03-28T01:45", "03-28T01:45"},
		"in the repeated hour":             {halfPast, "10-30T12:00", "10-31T00:30"},
		"only once in the repeated hour":   {halfPast, "10-31T00:50", "11-01T01:30"},
		"a duration is time that passes": {`windows: [{schedule: "0 0 * * *", duration: 4h, timeZone: Europe/Berlin}]`, "10-31T02:00",
			"10-31T23:00"},
		"hourly in the repeated hour": {`windows: [{schedule: "0 * * * *", duration: 5m, timeZone: Europe/Berlin}]`, "10-31T00:30",
			"10-31T01:00"},
		"a skipped midnight": {`windows: [{schedule: "0 0 * * SUN", duration: 1h, timeZone: America/Santiago}]`,
			"09-04T12:00", "09-05T04:00"},
		"the first of two": {`windows: [{schedule: "0 9 * * *", duration: 1h}, {schedule: "0 5 * * 7", duration: 1h}]`,
			"01-03T00:00", "01-03T05:00"},
		"a freeze that ends in a window": {nights + freeze, "01-04T12:00", "01-06T23:00"},
		"a freeze alone":                 {freeze, "01-05T12:00", "01-06T23:00"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			at, err := time.Parse("2006-01-02T15:04", "2027-"+tc.at)
			g.Expect(err).NotTo(HaveOccurred())
			c, err := NewCalendar(refreshOf(t, tc.refresh), at)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(c.Opening(at).UTC().Format("01-02T15:04")).To(Equal(tc.want))
		})
	}
}

func TestABadCalendarHoldsTheRolloutAndNamesItsPath(t *testing.T) {
	for refresh, want := range map[string]string{
		`windows: [{schedule: "0 2 30 2 *", duration: 1h}]`:                                        "windows[0].schedule",
		`windows: [{schedule: "TZ=UTC", duration: 1h}]`:                                            "windows[0].schedule",
		`windows: [{schedule: "* * * * *", duration: 1h}, {schedule: "61 2 * * *", duration: 1h}]`: "windows[1].schedule",
		`windows: [{schedule: "0 2 * * *", duration: 1h, timeZone: Mars/Olympus}]`:                 "windows[0].timeZone",
		`windows: [{schedule: "0 2 * * *", duration: 1h, timeZone: Local}]`:                        "windows[0].timeZone",
		`freezes: [{from: "2027-01-02T00:00:00Z", until: "2027-01-01T00:00:00Z"}]`:                 "freezes[0]",
	} {
		in := due()
		in.Spec.ForProvider.InstanceRefresh = refreshOf(t, refresh)
		NewWithT(t).Expect(Plan(in)).To(And(HaveField("Steps", BeEmpty()), HaveField("SendSource", false),
			HaveField("Standing.Reason", v1beta1.ReasonInvalidWindow),
			HaveField("Invalid.Message", HavePrefix("spec.forProvider.instanceRefresh."+want))), refresh)
	}
}
