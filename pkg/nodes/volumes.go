package nodes

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	// detachLimit is how long volumes get to detach. One that is still attached when its
	// instance ends keeps its pod from starting elsewhere for minutes.
	detachLimit = 2 * time.Minute
	// attachmentsAge is how long one read of a cluster's attachments serves all of its drains.
	attachmentsAge = time.Second
)

// letNodeGo ends the drain of a node that has no pod left to leave, once its volumes and its load balancers have let go too.
func (r *reconciliation) letNodeGo(ctx context.Context, d *drain, n *node, staying []*corev1.Pod) {
	d.emptySince = cmp.Or(d.emptySince, r.now)
	if d.listedAt.Before(d.settled) {
		r.listAgainBy(d, d.settled)
		return
	}
	if d.finished || n.ready == corev1.ConditionUnknown || r.late(d) {
		r.finishEmpty(d)
		return
	}
	if r.now.Before(d.emptySince.Add(detachLimit)) {
		if d.waitingFor = r.attachedVolumes(ctx, d, n, staying); d.waitingFor != "" {
			r.listAgainBy(d, r.now.Add(attachmentsAge))
			return
		}
	}
	// A load balancer's controller does not say when it has acted on the label.
	if deregistered := time.UnixMilli(n.marks.Drain.Excluded).Add(r.Timing.Lag); r.now.Before(deregistered) {
		d.waitingFor = "load balancers to let go of the node"
		r.listAgainBy(d, deregistered)
		return
	}
	r.finishEmpty(d)
}

// finishEmpty believes only an exact list, because a cache may not show a pod yet.
func (r *reconciliation) finishEmpty(d *drain) {
	if d.finished || d.exact {
		r.finish(d, drainDrained)
		return
	}
	d.wantsExact = true
	r.listAgainBy(d, r.now)
}

// attachedVolumes words the volumes that have yet to detach. Those of the pods that stay never do.
func (r *reconciliation) attachedVolumes(ctx context.Context, d *drain, n *node, staying []*corev1.Pod) string {
	api := r.view.api
	attached, err := api.attachments.on(ctx, api, n.name)
	if len(attached)+n.volumes == 0 && (err == nil || !d.hadVolumes) {
		return ""
	}
	if err != nil {
		return "volumes to detach (" + explain("list volumeattachments", err).message + ")"
	}
	kept := map[string]bool{}
	for _, p := range slices.DeleteFunc(slices.Clone(staying), ended) {
		for _, name := range claimsOf(p) {
			claim, err := request(ctx, func(ctx context.Context) (*corev1.PersistentVolumeClaim, error) {
				return api.core.PersistentVolumeClaims(p.Namespace).Get(ctx, name, metav1.GetOptions{})
			})
			if err != nil {
				return "volumes to detach (" + explain("get persistentvolumeclaims", err).message + ")"
			}
			kept[claim.Spec.VolumeName] = true
		}
	}
	// The node stops listing a volume before the detach begins, and its attachment goes once that has ended.
	if left := slices.DeleteFunc(slices.Clone(attached), func(volume string) bool { return kept[volume] }); len(left) > 0 {
		return "volumes to detach: " + v1beta1.BoundedList(left, ", ", maxNamed)
	}
	if n.volumes > len(kept) {
		return "volumes to detach"
	}
	return ""
}

func claimsOf(p *corev1.Pod) (names []string) {
	for _, v := range p.Spec.Volumes {
		if v.PersistentVolumeClaim != nil {
			names = append(names, v.PersistentVolumeClaim.ClaimName)
		} else if v.Ephemeral != nil {
			names = append(names, p.Name+"-"+v.Name)
		}
	}
	return names
}

// An attachmentCache shares reads, because attachments cannot be listed for one node.
type attachmentCache struct {
	mu     sync.Mutex
	readAt time.Time
	byNode map[string][]string
	err    error
}

// on returns the names of the volumes that are attached to a node.
func (c *attachmentCache) on(ctx context.Context, a *api, node string) ([]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.readAt) >= attachmentsAge/2 {
		c.byNode, c.err = request(ctx, a.listAttachments)
		c.readAt = time.Now()
	}
	return c.byNode[node], c.err
}

func (c *api) listAttachments(ctx context.Context) (map[string][]string, error) {
	byNode := map[string][]string{}
	_, err := eachPage(ctx, c.storage.VolumeAttachments().List, metav1.ListOptions{}, func(page *storagev1.VolumeAttachmentList) {
		for _, a := range page.Items {
			byNode[a.Spec.NodeName] = append(byNode[a.Spec.NodeName], cmp.Or(plan.OrZero(a.Spec.Source.PersistentVolumeName), a.Name))
		}
	})
	return byNode, err
}
