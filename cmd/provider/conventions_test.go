package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller"
)

func TestTheFlagsOfOtherProviders(t *testing.T) {
	off := HaveField("DisableManagementPolicies", true)
	defaults := Equal(controller.Options{StateMetricInterval: 5 * time.Second})
	logging := HaveField("ChangeLogger", Not(BeNil()))
	for name, tc := range map[string]struct {
		reason, args, variable string
		want                   OmegaMatcher
	}{
		"none":              {reason: "Policies are on, and change logs are off.", want: defaults},
		"policies":          {reason: "A shared config may ask for the default.", args: "--enable-management-policies", want: defaults},
		"policies false":    {reason: "The flag takes a value.", args: "--enable-management-policies=false", want: off},
		"policies negated":  {reason: "Other providers' parser negates with no-.", args: "--no-enable-management-policies", want: off},
		"policies variable": {reason: "A config may set the variable.", variable: "ENABLE_MANAGEMENT_POLICIES=false", want: off},
		"interval": {reason: "The interval reaches the controllers.", args: "--poll-state-metric=1m",
			want: HaveField("StateMetricInterval", time.Minute)},
		"logs":          {reason: "The sidecar may start after the provider.", args: "--enable-changelogs", want: logging},
		"logs variable": {reason: "A config may set the variable.", variable: "ENABLE_CHANGE_LOGS=true", want: logging},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			if key, value, ok := strings.Cut(tc.variable, "="); ok {
				t.Setenv(key, value)
			}
			c, err := parse(append(strings.Fields(tc.args), "--changelogs-socket-path", filepath.Join(t.TempDir(), "absent.sock"))...)
			g.Expect(err).NotTo(HaveOccurred(), tc.reason)
			var o controller.Options
			g.Expect(c.Conventional.addTo(t.Context(), &o)).To(Succeed())
			g.Expect(o).To(tc.want, tc.reason)
		})
	}
}

func TestABadConventionalFlagIsNamed(t *testing.T) {
	g := NewWithT(t)
	_, err := parse("--poll-state-metric=-1s")
	g.Expect(err).To(MatchError(ContainSubstring("--poll-state-metric must")))
	_, err = parse("--enable-changelogs", "--changelogs-socket-path=")
	g.Expect(err).To(MatchError(ContainSubstring("--changelogs-socket-path must")))
}
