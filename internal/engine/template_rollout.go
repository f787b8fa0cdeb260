package engine

import (
	"context"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plan/template"
)

// Followers finds the groups that roll out a template's versions.
type Followers interface{}

// showRollout says how far the groups that follow the template have rolled to it.
func (p *templatePlanning) showRollout(_ context.Context, _ template.Input, _ template.Result) error {
	return nil
}
