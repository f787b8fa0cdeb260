package reference

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// The release's code made these values, and they are in users' statuses. With any
// other, an upgrade would drop each pinned version and replace the instances.
func TestFingerprintsAreTheReleases(t *testing.T) {
	for name, tc := range map[string]struct {
		spec spec
		want string
	}{
		"Reference": {spec{templateRef: &v1beta1.Reference{Name: "t1"}}, "ee2c83a8132c"},
		"QualifiedReference": {
			spec{templateRef: &v1beta1.Reference{Name: "t1", Namespace: "team-a", APIGroup: v1beta1.Group, Policy: pin}}, "592264d91205",
		},
		"Labels": {
			spec{templateSelector: &v1beta1.Selector{MatchLabels: map[string]string{"tier": "private", "arch": "arm"}}}, "5a94687f09ea",
		},
		"SameController": {spec{templateSelector: &v1beta1.Selector{MatchControllerRef: new(true)}}, "a4842e4d1250"},
	} {
		t.Run(name, func(t *testing.T) {
			target := template("t1", "lt-1", "1")
			target.labels, target.controller = map[string]string{"tier": "private", "arch": "arm"}, "xr"
			_, resolved, err := step{spec: tc.spec, objects: []object{target}}.run(t, nil)
			NewWithT(t).Expect(resolved, err).To(ConsistOf(HaveField("Fingerprint", tc.want)))
		})
	}
}
