package group

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
)

// switchesPerCall is more than there are processes or metrics.
const switchesPerCall = 100

var (
	processesFacet = facet{
		name: "suspendedProcesses", before: (*planner).processes, actions: actions("SuspendProcesses", "ResumeProcesses"),
	}
	metricsFacet = facet{
		name: "enabledMetrics", before: (*planner).metrics, actions: actions("EnableMetricsCollection", "DisableMetricsCollection"),
	}
)

func (p *planner) suspensions() (suspend, resume []step) {
	put, remove := names("suspendedProcesses", p.keepPaused(allSuspensions(&p.want.GroupSettings)), allSuspensions(p.init),
		p.have.SuspendedProcesses).Plan(p.ledger)
	suspend = plan.Batches(put, switchesPerCall, func(processes []string) step {
		return plan.NewStep("suspend processes", Writer.SuspendProcesses,
			&autoscaling.SuspendProcessesInput{AutoScalingGroupName: &p.Name, ScalingProcesses: processes})
	})
	resume = plan.Batches(remove, switchesPerCall, func(processes []string) step {
		s := plan.NewStep("resume processes", Writer.ResumeProcesses,
			&autoscaling.ResumeProcessesInput{AutoScalingGroupName: &p.Name, ScalingProcesses: processes})
		s.Harm = slices.Max(mapped(processes, p.resumingHarm))
		return s
	})
	return suspend, resume
}

// resumingHarm grades the work that a suspension has held back, and that goes ahead once it ends.
func (p *planner) resumingHarm(process string) plan.Harm {
	perZone, unhealthy := make([]int, len(p.have.AvailabilityZones)), false
	for _, i := range p.have.Members {
		if !i.State.Serving() {
			continue
		}
		unhealthy = unhealthy || !i.Healthy
		if zone := slices.Index(p.have.AvailabilityZones, i.Zone); zone >= 0 {
			perZone[zone]++
		}
	}
	switch process {
	case "Terminate":
		return max(plan.ReplacesInstances.If(unhealthy),
			plan.TerminatesInstances.If(plan.OrZero(p.have.HealthyCapacity) > plan.OrZero(p.have.DesiredCapacity)))
	case "ReplaceUnhealthy":
		return plan.ReplacesInstances.If(unhealthy)
	case "AZRebalance":
		return plan.ReplacesInstances.If(len(perZone) > 0 && slices.Max(perZone)-slices.Min(perZone) > 1)
	case rollout.Process:
		return plan.ReplacesInstances.If(rollout.Runs(p.Record.Refresh))
	default:
		return plan.Harmless
	}
}

func (p *planner) processes() {
	suspend, resume := p.suspensions()
	p.add(finishing(suspend)...)
	p.add(resume...)
}

func (p *planner) metrics() {
	put, remove := names("enabledMetrics", p.want.EnabledMetrics, p.init.EnabledMetrics, p.have.EnabledMetrics).Plan(p.ledger)
	p.add(finishing(plan.Batches(put, switchesPerCall, func(metrics []string) step {
		return plan.NewStep("enable metrics", Writer.EnableMetricsCollection,
			&autoscaling.EnableMetricsCollectionInput{AutoScalingGroupName: &p.Name, Granularity: new("1Minute"), Metrics: metrics})
	}))...)
	p.add(plan.Batches(remove, switchesPerCall, func(metrics []string) step {
		return plan.NewStep("disable metrics", Writer.DisableMetricsCollection,
			&autoscaling.DisableMetricsCollectionInput{AutoScalingGroupName: &p.Name, Metrics: metrics})
	})...)
}

// keepPaused adds the InstanceRefresh process to the declared suspensions if it was removed
// from them during a pause. Resuming it, even for a moment, would replace instances.
func (p *planner) keepPaused(declared []string) []string {
	applied := p.ledger.Applied
	if plan.OrZero(p.want.InstanceRefresh).Paused && rollout.Runs(applied.Refresh) && !applied.Refresh.Aborted &&
		applied.Has(plan.Key{List: "suspendedProcesses", Name: rollout.Process}) {
		return append(slices.Clone(declared), rollout.Process)
	}
	return declared
}
