package template

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A new version is built on the base: the last version that the provider made or took over.
// So a version that someone else makes is never passed on to a group.

// LatestIsBase says whether the latest version is known to be the base, which then needs no read.
func LatestIsBase(in Input) bool {
	known := in.Record.Versions.Base
	return in.Adopting && known == 0 || known == plan.OrZero(in.Latest.VersionNumber) || madeFrom(in.Latest, in.Spec)
}

// NewestTrusted returns the newest of the versions that the provider made or took over, or nil.
// Each of the provider's has a description of its own, so one that repeats an earlier one is a copy.
func NewestTrusted(all []types.LaunchTemplateVersion, known plan.Versions) (newest *types.LaunchTemplateVersion) {
	seen := map[string]bool{}
	for _, v := range slices.SortedFunc(slices.Values(all), func(a, b types.LaunchTemplateVersion) int {
		return cmp.Compare(plan.OrZero(a.VersionNumber), plan.OrZero(b.VersionNumber))
	}) {
		number, text := plan.OrZero(v.VersionNumber), plan.OrZero(v.VersionDescription)
		// A version after the recorded base may be the copy of one that was deleted since.
		ours := DescribedAsOurs(text) && !seen[text] && (known.Base == 0 || number < known.Base)
		if seen[text] = true; ours || number == known.Base || number == known.Adopted {
			newest = &v
		}
	}
	return newest
}

// findBase returns the base, or names the settings that keep the latest version from becoming it.
func (p *planner) findBase(declared *data) (base types.LaunchTemplateVersion, undeclared []string) {
	switch {
	case p.Base != nil:
		return *p.Base, nil
	case p.Record.Versions.Base == 0:
		return p.Latest, nil // The provider never made a version, so this is like an adoption.
	}
	// Every version that was ours is deleted. The latest will do if it adds nothing to the spec.
	fromSpec, fromLatest := request(p.Spec.InitProvider.LaunchTemplateData), carried(p.Latest.LaunchTemplateData)
	for _, d := range []*data{fromSpec, fromLatest} {
		(&merger{ledger: plan.NewLedger(plan.Record{})}).merge(declared, &data{}, d)
	}
	want := settingsOf(normalized(fromSpec))
	for name, digest := range settingsOf(normalized(fromLatest)) {
		if digest != want[name] {
			undeclared = append(undeclared, name)
		}
	}
	slices.Sort(undeclared)
	return p.Latest, undeclared
}

func (p *planner) recordBase(base types.LaunchTemplateVersion) {
	p.BaseVersion = plan.OrZero(base.VersionNumber)
	recorded := &p.ledger.Next.Versions
	if recorded.Base = p.BaseVersion; !DescribedAsOurs(plan.OrZero(base.VersionDescription)) {
		recorded.Adopted = p.BaseVersion
	}
}

// outsideChanges lists how a latest version that is not the base differs from the spec.
func (p *planner) outsideChanges(declared *data) []plan.Change {
	m := &merger{ledger: plan.NewLedger(plan.Record{})}
	if m.merge(declared, &data{}, carried(p.Latest.LaunchTemplateData)); !m.Changed() {
		m.Note(dataField, "the settings that Crossplane last applied", "a version that was made outside Crossplane")
	}
	return m.Changes
}
