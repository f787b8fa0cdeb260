package group

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

func TestDisruptionsNameTheFieldThatDoesTheHarm(t *testing.T) {
	for spec, want := range map[string]string{
		"desiredCapacity: 2, defaultCooldown: 5": "desiredCapacity: changing from 4 to 2, " +
			"so AWS terminates the instances above the new size without",
		"desiredCapacity: 2, nodes: {}": "above the new size once their nodes are drained",
		"maxSize: 2":                    "maxSizeReduction: Gradual avoids that",
		"vpcZoneIdentifier: [subnet-a]": "replaces the instances in subnet-b without",
		"desiredCapacity: 5, vpcZoneIdentifier: [subnet-a, subnet-b]": "",
	} {
		in := args{forProvider: spec, group: "vpcZoneIdentifier: [subnet-a, subnet-b]"}.input(t)
		in.Hooks = sdk.To[[]types.LifecycleHook](newPlanner(in).want.LifecycleHooks)
		var got []string
		for _, s := range Update(in).Steps {
			got = append(got, s.Disruptions...)
		}
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0], want)) {
			t.Errorf("%s: got %q, want one warning with %q", spec, got, want)
		}
	}
}
