package group

import (
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan"
)

// switchesPerCall is more than there are processes or metrics.
const switchesPerCall = 100

func (p *planner) suspensions() (suspend, resume []step) {
	put, remove := names("suspendedProcesses", allSuspensions(&p.want.GroupSettings), allSuspensions(p.init), p.have.SuspendedProcesses).Plan(p.ledger)
	suspend = plan.Batches(put, switchesPerCall, func(processes []string) step {
		return step{Action: "suspend processes", Call: plan.Call(Writer.SuspendProcesses,
			&autoscaling.SuspendProcessesInput{AutoScalingGroupName: &p.Name, ScalingProcesses: processes})}
	})
	resume = plan.Batches(remove, switchesPerCall, func(processes []string) step {
		return step{Action: "resume processes", Call: plan.Call(Writer.ResumeProcesses,
			&autoscaling.ResumeProcessesInput{AutoScalingGroupName: &p.Name, ScalingProcesses: processes})}
	})
	return suspend, resume
}

func (p *planner) processes() {
	suspend, resume := p.suspensions()
	p.add(finishing(suspend)...)
	p.add(resume...)
}

func (p *planner) metrics() {
	put, remove := names("enabledMetrics", p.want.EnabledMetrics, p.init.EnabledMetrics, p.have.EnabledMetrics).Plan(p.ledger)
	p.add(finishing(plan.Batches(put, switchesPerCall, func(metrics []string) step {
		return step{Action: "enable metrics", Call: plan.Call(Writer.EnableMetricsCollection,
			&autoscaling.EnableMetricsCollectionInput{AutoScalingGroupName: &p.Name, Granularity: new("1Minute"), Metrics: metrics})}
	}))...)
	p.add(plan.Batches(remove, switchesPerCall, func(metrics []string) step {
		return step{Action: "disable metrics", Call: plan.Call(Writer.DisableMetricsCollection,
			&autoscaling.DisableMetricsCollectionInput{AutoScalingGroupName: &p.Name, Metrics: metrics})}
	})...)
}
