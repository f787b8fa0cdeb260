package nodes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const builtInTaints = "node.kubernetes.io/"

// startUpTaint says whether a taint is one that an agent takes off once it works.
func startUpTaint(key string) bool {
	return strings.HasSuffix(key, "not-ready") || slices.ContainsFunc([]string{
		corev1.TaintNodeNetworkUnavailable, "node.cloudprovider.kubernetes.io/uninitialized", "readiness.k8s.io/",
		"startup-taint.cluster-autoscaler.kubernetes.io/", "ignore-taint.cluster-autoscaler.kubernetes.io/",
	}, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// A model is what the nodes that are being replaced have, and so what a new one needs.
type model struct {
	nodes int
	// hasPods is true if there is a pod to move.
	hasPods bool
	// taints holds the keys that an old node has, or that one of their pods tolerates.
	taints map[string]bool
	// resources lists the extended resources of each instance type, and requested those that pods ask for.
	resources map[string][]string
	requested []string
	// daemons counts the Ready pods of each DaemonSet. sound says of each revision whether all of its pods are Ready.
	daemons map[revision]int
	sound   map[revision]bool
}

func (r *reconciliation) modelOf(ids []string) model {
	m := model{taints: map[string]bool{}, resources: map[string][]string{}, daemons: map[revision]int{}, sound: map[revision]bool{}}
	for _, id := range ids {
		n := r.view.nodes[id]
		if !n.isReady() {
			continue
		}
		i, _ := find(r.instances, id)
		m.nodes++
		m.resources[i.Source.InstanceType] = append(m.resources[i.Source.InstanceType], strings.Fields(n.resources)...)
		taints := strings.Fields(n.taints)
		for _, p := range r.pods.on(n) {
			if p.movable {
				m.hasPods, m.requested, taints = true, append(m.requested, p.resources...), append(taints, p.tolerated...)
			} else if sound, seen := m.sound[p.revision]; p.daemon() {
				if m.sound[p.revision] = r.steady(p) && (sound || !seen); r.steady(p) {
					m.daemons[ownerOf(p.revision)]++
				}
			}
		}
		for _, key := range taints {
			m.taints[key] = true
		}
	}
	return m
}

// A lack is why a node is not usable. If excused, it does not show that the instance is at fault.
type lack struct {
	what    string
	excused bool
}

// basicLack needs to know nothing of other nodes.
func basicLack(n *node) lack {
	switch {
	case n == nil:
		return lack{what: "the cluster has no node for it"}
	case !n.isReady():
		return lack{what: "its node " + n.name + " is not Ready"}
	case n.networkDown:
		return lack{what: "the network of its node " + n.name + " is unavailable"}
	}
	for key := range strings.FieldsSeq(n.taints) {
		if startUpTaint(key) {
			return lack{what: "its node " + n.name + " still has the start-up taint " + key}
		}
	}
	return lack{}
}

// lackBeside compares a node with the ones that it is to replace.
func (r *reconciliation) lackBeside(m model, i instance, n *node) lack {
	if n.has.Cordoned || n.takenByAutoscaler {
		return lack{"its node " + n.name + " is cordoned", true}
	}
	for key := range strings.FieldsSeq(n.taints) {
		if m.hasPods && !m.taints[key] {
			return lack{what: fmt.Sprintf("its node %s has the taint %s, which no pod on the old nodes tolerates", n.name, key)}
		}
	}
	for _, name := range m.resourcesFor(i.Source.InstanceType) {
		if !slices.Contains(strings.Fields(n.resources), name) {
			return lack{what: fmt.Sprintf("its node %s has no %s", n.name, name)}
		}
	}
	var found lack
	for _, p := range r.pods.on(n) {
		if p.daemon() && !r.steady(p) && m.daemons[ownerOf(p.revision)] > 0 && (found.what == "" || found.excused) {
			// A DaemonSet that is being released, or fails on old nodes too, says nothing about this one.
			found = lack{fmt.Sprintf("the DaemonSet pod %s on its node %s is not Ready", p.name, n.name), !m.sound[p.revision]}
		}
	}
	return found
}

// resourcesFor returns what an instance type had. Of another type, only what pods ask for and every old type has is expected.
func (m model) resourcesFor(instanceType string) []string {
	if had, same := m.resources[instanceType]; same {
		return had
	}
	return slices.DeleteFunc(slices.Clone(m.requested), func(name string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(m.resources)), func(had []string) bool { return !slices.Contains(had, name) })
	})
}

// missingDaemon names a DaemonSet that runs on every old node, and has no pod on this one.
func (r *reconciliation) missingDaemon(m model, n *node) string {
	pods := r.pods.on(n)
	for _, owner := range slices.SortedFunc(maps.Keys(m.daemons), byName) {
		if m.daemons[owner] >= m.nodes && !slices.ContainsFunc(pods, func(p *pod) bool { return ownerOf(p.revision) == owner }) {
			return fmt.Sprintf("the DaemonSet %s/%s has no pod on its node %s yet", owner.Namespace, owner.Name, n.name)
		}
	}
	return ""
}
