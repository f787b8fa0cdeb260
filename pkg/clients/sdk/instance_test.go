package sdk

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/gomega"
)

func TestEveryLifecycleStateIsUnderstood(t *testing.T) {
	answers := func(s State) (all []string) {
		for name, is := range map[string]bool{
			"leaving": s.Leaving(), "stopping": s.Stopping(), "joining": s.Joining(), "serving": s.Serving(),
		} {
			if is {
				all = append(all, name)
			}
		}
		slices.Sort(all)
		return all
	}
	for name, want := range map[types.LifecycleState]string{
		"Pending:Wait": "joining", "InService": "serving", "Standby": "", "Detaching": "leaving", "Terminating:Wait": "leaving stopping",
		"Terminating:Retained": "leaving stopping", "Warmed:Pending:Wait": "stopping", "Warmed:Stopped": "stopping",
		"Warmed:Terminating": "leaving stopping", "ReplacingRootVolume:Wait": "stopping", "SomethingNew": "",
	} {
		NewWithT(t).Expect(strings.Join(answers(ParseState(name)), " ")).To(Equal(want), string(name))
	}
}
