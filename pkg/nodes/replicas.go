package nodes

import (
	"context"
	"math"
	"time"

	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A replicaCount is how many pods an owner wanted when it was last asked.
type replicaCount struct {
	replicas int32
	known    bool
	at       time.Time
}

// replicasOf tells an owner that has shrunk from one that cannot make its pods. One that does
// not say is taken to want the pods that it has, once it has had the time to make more.
func (r *reconciliation) replicasOf(ctx context.Context, rev revision, now tally) int32 {
	count := r.trial.replicas[rev]
	if r.now.Sub(count.at) >= r.retryInterval() && r.view.readable() {
		replicas, err := request(ctx, func(ctx context.Context) (*int32, error) { return r.view.api.replicas(ctx, rev) })
		switch count = (replicaCount{plan.OrZero(replicas), replicas != nil, r.now}); {
		case kerrors.IsNotFound(err):
			count.known = true
		case err != nil && !kerrors.IsForbidden(err):
			count.replicas, count.known = math.MaxInt32, true
		}
		r.trial.replicas[rev] = count
	}
	switch {
	case count.known:
		return count.replicas
	case r.now.Sub(r.trial.moved[rev]) < r.Timing.Lag:
		return math.MaxInt32
	}
	return now.all + now.others
}

// replicas returns nil for a kind of owner that it does not know.
func (c *api) replicas(ctx context.Context, rev revision) (*int32, error) {
	switch rev.Kind {
	case "ReplicaSet":
		set, err := c.apps.ReplicaSets(rev.Namespace).Get(ctx, rev.Name, metav1.GetOptions{})
		return plan.OrZero(set).Spec.Replicas, err
	case "StatefulSet":
		set, err := c.apps.StatefulSets(rev.Namespace).Get(ctx, rev.Name, metav1.GetOptions{})
		return plan.OrZero(set).Spec.Replicas, err
	}
	return nil, nil
}
