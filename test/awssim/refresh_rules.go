package awssim

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

func checkPreferences(p types.RefreshPreferences) *apiError {
	previous := int32(0)
	for _, checkpoint := range p.CheckpointPercentages {
		if checkpoint <= previous || checkpoint > 100 {
			return invalid("CheckpointPercentages must be unique numbers from 1 to 100, in ascending order.")
		}
		previous = checkpoint
	}
	return cmp.Or(
		checkHealthyRange(p.MinHealthyPercentage, p.MaxHealthyPercentage),
		checkAtLeast("instanceWarmup", p.InstanceWarmup, 0),
		checkRange("bakeTime", p.BakeTime, 0, 172800),
		checkRange("checkpointDelay", p.CheckpointDelay, 0, 172800),
		invalidIf(p.CheckpointDelay != nil && previous == 0, "CheckpointPercentages must be specified with CheckpointDelay."),
	)
}

// fillPreferences adds the defaults that AWS echoes. Waiting for protected and
// standby instances is a default that it does not echo.
func (g *group) fillPreferences(asked types.RefreshPreferences) *types.RefreshPreferences {
	healthy := g.maintenanceRange()
	p := &types.RefreshPreferences{
		AlarmSpecification:   &types.AlarmSpecification{},
		AutoRollback:         new(false),
		SkipMatching:         new(false),
		InstanceWarmup:       cmp.Or(g.settings.DefaultInstanceWarmup, g.settings.HealthCheckGracePeriod),
		MinHealthyPercentage: &healthy.lowest,
		MaxHealthyPercentage: healthy.highest,
	}
	if len(asked.CheckpointPercentages) > 0 {
		p.CheckpointDelay = aws.Int32(3600)
	}
	overlay(p, asked)
	return p
}

// checkRefresh refuses the combinations that AWS does not support.
func (r *Region) checkRefresh(g *group, f *refresh) *apiError {
	target, obstacle := g.launchesFrom(), r.rollbackObstacle(g, f)
	compares := *f.Preferences.SkipMatching || f.DesiredConfiguration != nil
	return cmp.Or(
		invalidIf(*f.Preferences.AutoRollback && obstacle != "", "AutoRollback is not supported because %s.", obstacle),
		invalidIf(compares && cmp.Or(r.requirements(g.source), r.requirements(target)) != nil,
			"SkipMatching and DesiredConfiguration are not supported with attribute-based instance type selection."),
		invalidIf(compares && (r.anyTemplate(g.source, hasParameterImage) || r.anyTemplate(target, hasParameterImage)),
			"SkipMatching and DesiredConfiguration are not supported with a launch template that has a Systems Manager parameter."),
		g.checkRootVolumeReplacement(f, target),
	)
}

func (g *group) checkRootVolumeReplacement(f *refresh, target launchSource) *apiError {
	if f.Strategy != types.RefreshStrategyReplaceRootVolume {
		return nil
	}
	lacksImage := func(s launchSource) bool {
		return s.mixed == nil || slices.ContainsFunc(s.choices(), func(o types.LaunchTemplateOverrides) bool { return o.ImageId == nil })
	}
	switch {
	case f.DesiredConfiguration == nil:
		return invalid("The DesiredConfiguration parameter must be specified when using ReplaceRootVolume.")
	case lacksImage(g.source) || lacksImage(target):
		return invalid("ReplaceRootVolume needs the group and the desired configuration to have a mixed instances policy in which every " +
			"override has an ImageId.")
	}
	unlisted := g.firstInstance(func(i *instance) bool {
		_, listed := target.choiceFor(i.instanceType)
		return i.active() && !listed
	})
	return cmp.Or(
		invalidIf(g.warmPool.config != nil, "ReplaceRootVolume cannot be used with a warm pool."),
		invalidIf(g.source.usesAlias() ||
			target.usesAlias(), "ReplaceRootVolume cannot be used with the $Latest or $Default version of a launch template."),
		invalidIf(unlisted != nil, "ReplaceRootVolume needs the type of every instance to be in the mixed instances policy."),
	)
}

// rollbackObstacle says why a refresh cannot be rolled back, if so.
func (r *Region) rollbackObstacle(g *group, f *refresh) string {
	switch {
	case f.DesiredConfiguration == nil:
		return "the instance refresh has no desired configuration"
	case g.source.usesAlias():
		return "the group uses the $Latest or $Default version of a launch template"
	case r.anyTemplate(g.source, hasParameterImage):
		return "the group's launch template uses a Systems Manager parameter instead of an AMI ID"
	}
	return ""
}
