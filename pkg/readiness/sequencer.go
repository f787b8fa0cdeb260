package readiness

import (
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/readiness/kubestatus"
)

// maxUsageNameLength bounds the search for the two names in a Usage's name.
const maxUsageNameLength = 1024

var usageKinds = []kubestatus.GroupKind{
	{Group: "protection.crossplane.io", Kind: "Usage"},
	{Group: "protection.crossplane.io", Kind: "ClusterUsage"},
	{Group: "apiextensions.crossplane.io", Kind: "Usage"},
}

// isSequencerUsage recognises a Usage that function-sequencer added between two
// resources. It names them <by>-<of>-usage and marks them ready at once, so if
// they counted, they would stand in for the resources that it still withholds.
func isSequencerUsage(req *fnv1.RunFunctionRequest, name string, desired *fnv1.Resource) bool {
	pair, ok := strings.CutSuffix(name, "-usage")
	if !ok || len(name) > maxUsageNameLength || !slices.Contains(usageKinds, objectOf(desired).GroupKind()) {
		return false
	}
	composed := func(name string) bool {
		return req.GetObserved().GetResources()[name] != nil || req.GetDesired().GetResources()[name] != nil
	}
	for i, c := range pair {
		if c == '-' && composed(pair[:i]) && composed(pair[i+1:]) {
			return true
		}
	}
	return false
}

// asksForUsages reports whether a pattern is meant to match the sequencer's
// Usages. "zone-.*" matches zone-b-zone-a-usage only by accident.
func asksForUsages(pattern string) bool { return strings.Contains(pattern, "usage") }
