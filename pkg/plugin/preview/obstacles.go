package preview

import (
	"context"
	"path"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/report"
)

const pageSize = 500

// eachPage lists a kind in all namespaces, and calls use for each page.
func eachPage[L any, P interface {
	*L
	client.ObjectList
}](ctx context.Context, kube client.Client, use func(P)) error {
	for token := ""; ; {
		page := P(new(L))
		if err := kube.List(ctx, page, client.Limit(pageSize), client.Continue(token)); err != nil {
			return err
		}
		use(page)
		if token = page.GetContinue(); token == "" {
			return nil
		}
	}
}

// ReadNodes returns the cluster's nodes by the instance ID that ends their provider ID.
func ReadNodes(ctx context.Context, kube client.Client) (map[string]*corev1.Node, error) {
	all := map[string]*corev1.Node{}
	return all, eachPage(ctx, kube, func(page *corev1.NodeList) {
		for i := range page.Items {
			all[path.Base(page.Items[i].Spec.ProviderID)] = &page.Items[i]
		}
	})
}

// addObstacles says what the plan's drains would meet. The plan stands without that.
func (p *preview) addObstacles(ctx context.Context) {
	drained := slices.DeleteFunc(p.itemsOf(v1beta1.AutoScalingGroupKind), func(it *item) bool {
		return !slices.ContainsFunc(it.disruptions, func(d report.Disruption) bool { return d.Drained })
	})
	if len(drained) == 0 {
		return
	}
	if err := p.survey(ctx, drained); err != nil {
		p.warnings = append(p.warnings, "cannot check all that would block a drain: "+err.Error())
	}
}

func (p *preview) survey(ctx context.Context, items []*item) error {
	kube, err := p.Nodes()
	if err != nil {
		return err
	}
	byID, err := ReadNodes(ctx, kube)
	if err != nil {
		return err
	}
	var going []*corev1.Node
	names := map[*item][]string{}
	for _, it := range items {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(it.going))) {
			if n := byID[id]; n != nil {
				going, names[it] = append(going, n), append(names[it], n.Name)
			}
		}
		if len(names[it]) == 0 {
			it.warn("its nodes are not in this cluster, so the plan cannot say what would block their drains; give --nodes-context")
		}
	}
	if len(going) == 0 {
		return nil
	}

	s := nodes.NewSurvey(going)
	err = plan.Join(
		eachPage(ctx, kube, func(page *policyv1.PodDisruptionBudgetList) { s.Budgets = append(s.Budgets, page.Items...) }),
		eachPage(ctx, kube, func(page *corev1.PodList) {
			for i := range page.Items {
				s.Add(&page.Items[i])
			}
		}))
	for _, it := range items {
		d := &it.disruptions[slices.IndexFunc(it.disruptions, func(d report.Disruption) bool { return d.Drained })]
		d.Blockers, d.SingleReplicas = s.Obstacles(names[it], time.Now())
	}
	return err
}
