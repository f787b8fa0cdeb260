package main

import (
	"testing"
	"time"

	"github.com/alecthomas/kong"
	. "github.com/onsi/gomega"
)

func parse(args ...string) (*cli, error) {
	c := &cli{}
	_, err := kong.Must(c, help, kong.Vars{"version": ""}).Parse(args)
	return c, err
}

func TestTheDefaultsAreValid(t *testing.T) {
	NewWithT(t).Expect(parse()).To(HaveField("Poll", 30*time.Second))
}

func TestABadFlagIsNamed(t *testing.T) {
	for flag, tc := range map[string]struct{ reason, value string }{
		"--poll":               {"A zero interval would sweep without a pause.", "0s"},
		"--sync":               {"Every resource would be reconciled without a pause.", "1ms"},
		"--max-reconcile-rate": {"Nothing would ever be reconciled.", "0"},
		"--max-aws-rate":       {"NaN is neither above nor below zero.", "NaN"},
		"--cluster-id":         {"An @ would make one cluster's owner tag look like another's.", "a@b"},
		"--default-endpoint":   {"A host and port alone are no URL.", "localhost:4566"},
	} {
		t.Run(flag, func(t *testing.T) {
			_, err := parse(flag + "=" + tc.value)
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(flag+" must")), tc.reason)
		})
	}
}
