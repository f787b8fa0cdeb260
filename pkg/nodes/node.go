package nodes

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// autoscalerTaint is on a node that cluster-autoscaler drains before it terminates it.
const autoscalerTaint = "ToBeDeletedByClusterAutoscaler"

// registration is how far the time of a node's first status can be from that of its creation.
const registration = 10 * time.Second

// A node is what is kept of a Node: a few hundred bytes. It is never modified once it is stored.
type node struct {
	name, resourceVersion string
	uid                   types.UID
	created               time.Time
	facts
}

// facts are the part of a node whose change is worth a reconcile.
type facts struct {
	instanceID, bootID string
	// ready is Unknown if the kubelet has stopped reporting.
	ready corev1.ConditionStatus
	// unreadySince is a Unix time. booting is true if the node has never been Ready, and its kubelet is at work.
	unreadySince int64
	booting      bool
	// volumes counts those that are attached.
	volumes                                     int
	takenByAutoscaler, networkDown, undisturbed bool
	// taints has the keys of those that keep pods off, and resources the extended ones. Spaces separate them.
	taints, resources string
	has               traits
	marks             marks
}

func (n *node) isReady() bool { return n != nil && n.ready == corev1.ConditionTrue }

func summarize(full *corev1.Node) *node {
	_, excluded := full.Labels[corev1.LabelNodeExcludeBalancers]
	_, kept := full.Annotations[scaleDownDisabled]
	n := &node{name: full.Name, uid: full.UID, resourceVersion: full.ResourceVersion, created: full.CreationTimestamp.Time, facts: facts{
		instanceID: instanceID(full.Spec.ProviderID), bootID: full.Status.NodeInfo.BootID,
		ready: corev1.ConditionFalse, volumes: len(full.Status.VolumesAttached), takenByAutoscaler: hasTaint(full, autoscalerTaint),
		has: traits{Cordoned: full.Spec.Unschedulable, Excluded: excluded, Kept: kept, Tainted: hasTaint(full, rolloutTaint)},
	}}
	changed := n.created
	for _, c := range full.Status.Conditions {
		if c.Type == corev1.NodeReady {
			n.ready, changed = c.Status, cmp.Or(c.LastTransitionTime.Time, time.Now())
		}
		n.networkDown = n.networkDown || c.Type == corev1.NodeNetworkUnavailable && c.Status == corev1.ConditionTrue
	}
	if !n.isReady() {
		n.unreadySince = nextSecond(changed).Unix()
		n.booting = n.ready == corev1.ConditionFalse && changed.Sub(n.created).Abs() < registration
	}
	for _, t := range full.Spec.Taints {
		if t.Effect != corev1.TaintEffectPreferNoSchedule {
			n.taints += t.Key + " "
		}
	}
	n.undisturbed = full.Annotations[doNotDisrupt] == "true"
	n.resources = strings.Join(extendedResources(full.Status.Allocatable), " ")
	if text, ok := full.Annotations[marksAnnotation]; ok && json.Unmarshal([]byte(text), &n.marks) != nil {
		n.marks = marks{}
	}
	return n
}

// follow carries over what only an earlier state shows: a change from False to Unknown is no recovery.
func (n *node) follow(old *node) {
	if old == nil || old.uid != n.uid || n.isReady() {
		return
	}
	if n.booting = n.booting && old.booting; !old.isReady() {
		n.unreadySince = min(n.unreadySince, old.unreadySince)
	}
}

func hasTaint(n *corev1.Node, key string) bool {
	return slices.ContainsFunc(n.Spec.Taints, func(t corev1.Taint) bool { return t.Key == key })
}

// instanceID reads a provider ID such as aws:///eu-west-1a/i-0123. It is empty for any other node.
func instanceID(providerID string) string {
	id := providerID[strings.LastIndex(providerID, "/")+1:]
	if !strings.HasPrefix(providerID, "aws://") || !strings.HasPrefix(id, "i-") {
		return ""
	}
	return id
}
