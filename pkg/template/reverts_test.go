package template

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

func TestARefusedVersionMakesNothingOurs(t *testing.T) {
	const anothers = "{imageID: a, keyName: theirs, userData: theirs, blockDeviceMappings: [{deviceName: d, ebs: {volumeSize: 20}}], " +
		"tagSpecifications: [{resourceType: volume, tags: [{key: k, value: theirs}]}]}"
	for name, edit := range map[string]string{
		"Field":    "keyName: ours",
		"UserData": "userData: ours",
		"Entry":    "blockDeviceMappings: [{deviceName: d, ebs: {volumeSize: 40}}]",
		"Tag":      "tagSpecifications: [{resourceType: volume, tags: [{key: k, value: ours}]}]",
	} {
		for outcome, settle := range map[string]func(*plan.Record, []plan.Change){
			"Refused": (*plan.Record).Refused, "Lost": func(*plan.Record, []plan.Change) {},
		} {
			t.Run(name+outcome, func(t *testing.T) {
				g, w := NewWithT(t), settled(t, "imageID: a")
				w.addVersion(request(parse(t, anothers)), nil)
				w.declare("{imageID: a, "+edit+"}", "")
				r := Update(w.in)
				w.in.Record = r.Record
				settle(&w.in.Record, r.Steps[0].Changes)
				g.Expect(w.in.Record.String()).NotTo(ContainSubstring(plan.Digest(w.in.Latest.LaunchTemplateData.UserData)),
					"a digest of user data can be guessed from")

				w.declare("imageID: a", "")
				g.Expect(Update(w.in).Steps).To(BeEmpty())
			})
		}
	}
}
