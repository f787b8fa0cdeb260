package nodes

import (
	"context"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

const (
	// marksAnnotation holds a node's marks.
	marksAnnotation = v1beta1.Group + "/node"
	// rolloutTaint has the prefix that cluster-autoscaler leaves out when it models a new node on an old one.
	rolloutTaint = "status-taint.cluster-autoscaler.kubernetes.io/outdated-instance"
	// scaleDownDisabled keeps cluster-autoscaler from removing a new node that is still empty.
	scaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
)

// traits are what we may put on a node.
type traits struct {
	Cordoned bool `json:"cordon,omitempty"`
	// Excluded is the label that takes a node out of load balancers.
	Excluded bool `json:"excludeFromLoadBalancers,omitempty"`
	Kept     bool `json:"scaleDownDisabled,omitempty"`
	Tainted  bool `json:"taint,omitempty"`
}

// marks are what a node records of our work on it, so that a crash loses nothing.
type marks struct {
	// Group is the ARN of the group that the marks were made for.
	Group string     `json:"group"`
	Drain drainMarks `json:"drain,omitzero"`
	// Added are the traits that the node did not have already. Only these are taken off again.
	Added traits `json:"added,omitzero"`
}

type drainMarks struct {
	// Leaving is true from the cordon on, which can be before the hook.
	Leaving bool `json:"leaving,omitempty"`
	// Ordered is the Unix time at which a replacement began the drain, and Started that at which our hook did.
	Ordered int64 `json:"ordered,omitempty"`
	Started int64 `json:"started,omitempty"`
	// Evicting is true once a replacement's drain has moved a pod, so that the end of a window does not stop it.
	Evicting bool `json:"evicting,omitempty"`
	// Excluded is when the node got the label for load balancers, in Unix milliseconds.
	Excluded int64 `json:"excluded,omitempty"`
	// Ending is true once the instance is being terminated, so that its Node is to be deleted.
	Ending bool `json:"ending,omitempty"`
	// Reclaimed is the Unix time at which AWS takes a Spot instance back.
	Reclaimed int64 `json:"reclaimed,omitempty"`
	// BootID is set if the instance will restart on a new root volume.
	BootID string `json:"bootID,omitempty"`
}

// desiredMarks say how a node should be marked. The zero value takes all of our marks off.
type desiredMarks struct {
	drain       drainMarks
	taint, keep bool
	// dying leaves a cordon in place: no pod should move to an instance that is ending.
	dying bool
	// gone is true if the Node is to be deleted, where we may.
	gone bool
}

// after returns what a node has, and records, once it has the desired marks.
func (n *node) after(group string, w desiredMarks) (traits, marks) {
	has, added := n.has, n.marks.Added
	grant := func(has, added *bool, wanted bool) {
		if wanted && !*has || !wanted && *added {
			*has, *added = wanted, wanted
		}
	}
	if !w.drain.Leaving && (w.dying || n.takenByAutoscaler) {
		added.Cordoned = false
	}
	grant(&has.Cordoned, &added.Cordoned, w.drain.Leaving)
	grant(&has.Excluded, &added.Excluded, w.drain.Started != 0 || w.drain.Ordered != 0)
	grant(&has.Kept, &added.Kept, w.keep)
	has.Tainted, added.Tainted = w.taint, w.taint // No one else uses the key.
	if w.drain == (drainMarks{}) && added == (traits{}) {
		return has, marks{}
	}
	return has, marks{Group: group, Drain: w.drain, Added: added}
}

func (n *node) satisfies(group string, w desiredMarks) bool {
	has, m := n.after(group, w)
	return has == n.has && m == n.marks
}

// A nodePatch is a JSON merge patch. A nil value in a map removes its key.
type nodePatch struct {
	Metadata struct {
		ResourceVersion string             `json:"resourceVersion"`
		Labels          map[string]*string `json:"labels,omitempty"`
		Annotations     map[string]*string `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Unschedulable *bool           `json:"unschedulable,omitempty"`
		Taints        *[]corev1.Taint `json:"taints,omitempty"`
	} `json:"spec"`
}

// mark gives a node the desired marks, and returns the node as it then is. It reads the node first: a
// patch replaces all taints, and must not undo another party's.
func (c *api) mark(ctx context.Context, known *node, group string, w desiredMarks) (*node, error) {
	return request(ctx, func(ctx context.Context) (n *node, err error) {
		err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
			full, err := c.core.Nodes().Get(ctx, known.name, metav1.GetOptions{})
			if err != nil {
				return err
			}
			if n = summarize(full); n.instanceID != known.instanceID {
				return &problem{reasonUnreachable, "the name " + known.name + " has passed to another instance's node"}
			}
			if n.satisfies(group, w) {
				return nil
			}
			if full, err = c.core.Nodes().Patch(ctx, n.name, types.MergePatchType, patchFor(full, n, group, w),
				metav1.PatchOptions{}); err == nil {
				n = summarize(full)
			}
			return err
		})
		return n, err
	})
}

func patchFor(full *corev1.Node, n *node, group string, w desiredMarks) []byte {
	valueIf := func(present bool, value string) *string {
		if present {
			return &value
		}
		return nil
	}
	has, m := n.after(group, w)
	recorded, _ := json.Marshal(m) // Strings, numbers and booleans always encode.

	var p nodePatch
	p.Metadata.ResourceVersion = n.resourceVersion
	p.Metadata.Annotations = map[string]*string{marksAnnotation: valueIf(m != marks{}, string(recorded))}
	if has.Kept != n.has.Kept {
		p.Metadata.Annotations[scaleDownDisabled] = valueIf(has.Kept, "true")
	}
	if has.Excluded != n.has.Excluded {
		p.Metadata.Labels = map[string]*string{corev1.LabelNodeExcludeBalancers: valueIf(has.Excluded, "true")}
	}
	if has.Cordoned != n.has.Cordoned {
		p.Spec.Unschedulable = &has.Cordoned
	}
	if has.Tainted != n.has.Tainted {
		taints := slices.DeleteFunc(full.Spec.Taints, func(t corev1.Taint) bool { return t.Key == rolloutTaint })
		if has.Tainted {
			taints = append(taints, corev1.Taint{Key: rolloutTaint, Effect: corev1.TaintEffectPreferNoSchedule})
		}
		p.Spec.Taints = &taints
	}
	data, _ := json.Marshal(p)
	return data
}

// deleteNode spares a Node that a new instance has registered under the same name.
func (c *api) deleteNode(ctx context.Context, n *node) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := c.core.Nodes().Delete(ctx, n.name, *metav1.NewPreconditionDeleteOptions(string(n.uid)))
	if kerrors.IsNotFound(err) || kerrors.IsConflict(err) {
		return nil
	}
	return err
}
