package nodes

import (
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// warningLife is how long a warning is kept for an instance that its group does not list yet.
	warningLife = 10 * time.Minute
	// maxWarnings bounds what a flooded queue can make us keep.
	maxWarnings = 10000
)

// A Scope is the groups that one queue's message may affect.
type Scope struct {
	// Config has no namespace if it is a ClusterProviderConfig.
	Config          types.NamespacedName
	Account, Region string
}

// ScopeOf returns the scope of a group that has the given ARN.
func ScopeOf(g *v1beta1.AutoScalingGroup, arn string) Scope {
	ref := plan.OrZero(g.GetProviderConfigReference())
	s := Scope{Config: types.NamespacedName{Name: ref.Name}, Account: engine.AccountOf(arn), Region: g.Spec.ForProvider.Region}
	if ref.Kind == v1beta1.ProviderConfigKind {
		s.Config.Namespace = g.Namespace
	}
	return s
}

// Warnings holds the Spot warnings that queues have brought. The zero value is ready to use.
type Warnings struct {
	mu      sync.Mutex
	byScope map[Scope][]warning
}

type warning struct {
	instanceID      string
	given, received time.Time
}

// Add keeps a warning. The caller wakes the instance's group.
func (w *Warnings) Add(s Scope, instanceID string, given time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byScope == nil {
		w.byScope = map[Scope][]warning{}
	}
	maps.DeleteFunc(w.byScope, func(_ Scope, all []warning) bool { return time.Since(all[len(all)-1].received) > warningLife })
	kept := w.byScope[s]
	w.byScope[s] = append(kept[max(len(kept)+1-maxWarnings, 0):], warning{instanceID, given, time.Now()})
}

// about returns when each instance in a group's scope was warned.
func (w *Warnings) about(g *v1beta1.AutoScalingGroup, arn string) map[string]time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	given := map[string]time.Time{}
	for _, one := range slices.Backward(w.byScope[ScopeOf(g, arn)]) {
		if time.Since(one.received) > warningLife {
			break
		}
		given[one.instanceID] = one.given
	}
	return given
}
