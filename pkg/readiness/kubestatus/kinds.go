package kubestatus

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// A rule says why an object is not ready, or returns "" if it is.
type rule func(o Object) string

var rules = map[GroupKind]rule{
	{"apps", "DaemonSet"}:         daemonSet,
	{"apps", "Deployment"}:        deployment,
	{"apps", "ReplicaSet"}:        replicaSet,
	{"apps", "StatefulSet"}:       statefulSet,
	{"", "ReplicationController"}: replicaSet,
	{"", "Pod"}:                   pod,
	{"batch", "CronJob"}:          cronJob,
	{"batch", "Job"}:              job,

	{"", "Namespace"}:             namespace,
	{"", "PersistentVolume"}:      phaseIn("Available", "Bound"),
	{"", "PersistentVolumeClaim"}: phaseIn("Bound"),
	{"", "Service"}:               service,
	{"apiextensions.k8s.io", "CustomResourceDefinition"}: conditionTrue("Established"),
	{"apiregistration.k8s.io", "APIService"}:             conditionTrue("Available"),
	{"autoscaling", "HorizontalPodAutoscaler"}:           horizontalPodAutoscaler,
	{"networking.k8s.io", "Ingress"}:                     loadBalancer,
	{"policy", "PodDisruptionBudget"}:                    unseenEdit,

	{"", "ConfigMap"}:      exists,
	{"", "Endpoints"}:      exists,
	{"", "LimitRange"}:     exists,
	{"", "PodTemplate"}:    exists,
	{"", "ResourceQuota"}:  exists,
	{"", "Secret"}:         exists,
	{"", "ServiceAccount"}: exists,
	{"admissionregistration.k8s.io", "MutatingAdmissionPolicy"}:          exists,
	{"admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding"}:   exists,
	{"admissionregistration.k8s.io", "MutatingWebhookConfiguration"}:     exists,
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicy"}:        exists,
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"}: exists,
	{"admissionregistration.k8s.io", "ValidatingWebhookConfiguration"}:   exists,
	{"coordination.k8s.io", "Lease"}:                                     exists,
	{"discovery.k8s.io", "EndpointSlice"}:                                exists,
	{"networking.k8s.io", "IngressClass"}:                                exists,
	{"networking.k8s.io", "NetworkPolicy"}:                               exists,
	{"node.k8s.io", "RuntimeClass"}:                                      exists,
	{"rbac.authorization.k8s.io", "ClusterRole"}:                         exists,
	{"rbac.authorization.k8s.io", "ClusterRoleBinding"}:                  exists,
	{"rbac.authorization.k8s.io", "Role"}:                                exists,
	{"rbac.authorization.k8s.io", "RoleBinding"}:                         exists,
	{"scheduling.k8s.io", "PriorityClass"}:                               exists,
	{"storage.k8s.io", "CSIDriver"}:                                      exists,
	{"storage.k8s.io", "StorageClass"}:                                   exists,
	{"storage.k8s.io", "VolumeAttributesClass"}:                          exists,
}

// Unready says why the object is not ready, or returns "" if it is. known is
// false for a kind that has no rule here.
func (o Object) Unready() (why string, known bool) {
	kind := o.GroupKind()
	if kind.Kind == "" {
		return "", false
	}
	judge, known := rules[kind]
	switch {
	case !known:
		return "", false
	case o.child("metadata").text("deletionTimestamp") != "":
		return "being deleted", true
	}
	return judge(o), true
}

func exists(Object) string { return "" }

func conditionTrue(conditionType string) rule {
	return func(o Object) string { return unlessTrue(o.Condition(conditionType), conditionType) }
}

func unlessTrue(c Condition, conditionType string) string {
	switch {
	case c.IsTrue():
		return ""
	case c.Status == "":
		return "no " + conditionType + " condition"
	}
	return c.String()
}

func ifTrue(c Condition) string {
	if c.IsTrue() {
		return c.String()
	}
	return ""
}

func ifFalse(c Condition) string {
	if c.IsFalse() {
		return c.String()
	}
	return ""
}

func phaseIn(ready ...string) rule {
	return func(o Object) string {
		if phase := o.status().text("phase"); !slices.Contains(ready, phase) {
			return "phase is " + cmp.Or(phase, "not set")
		}
		return ""
	}
}

func namespace(o Object) string {
	if o.status().text("phase") == "Terminating" {
		return "phase is Terminating"
	}
	return ""
}

func service(o Object) string {
	if o.spec().text("type") != "LoadBalancer" {
		return ""
	}
	return loadBalancer(o)
}

func loadBalancer(o Object) string {
	if len(o.status().child("loadBalancer").list("ingress")) == 0 {
		return "no load balancer address"
	}
	return ""
}

func job(o Object) string {
	if o.Condition("Complete").IsTrue() {
		return ""
	}
	return cmp.Or(ifTrue(o.Condition("Failed")), ifTrue(o.Condition("FailureTarget")), ifTrue(o.Condition("Suspended")), "not complete")
}

// cronJob goes by the last run. The status records no failure: a run that is
// over, with no success since it was scheduled, has failed.
func cronJob(o Object) string {
	status := o.status()
	if o.spec().flag("suspend") || len(status.list("active")) > 0 {
		return ""
	}
	scheduled, err := time.Parse(time.RFC3339, status.text("lastScheduleTime"))
	if err != nil {
		return "has not run yet"
	}
	if succeeded, err := time.Parse(time.RFC3339, status.text("lastSuccessfulTime")); err != nil || succeeded.Before(scheduled) {
		return "its last run did not succeed"
	}
	return ""
}

func horizontalPodAutoscaler(o Object) string {
	able, active := autoscalerCondition(o, "AbleToScale"), autoscalerCondition(o, "ScalingActive")
	switch why := unseenEditIfReported(o); {
	case why != "":
		return why
	// AbleToScale is also False during the ordinary pause between two scalings.
	case able.IsFalse() && !strings.HasPrefix(able.Reason, "Backoff"):
		return able.String()
	// Only an autoscaler that has worked out a replica count can be limited.
	case active.Status == "" && autoscalerCondition(o, "ScalingLimited").IsTrue():
		return ""
	}
	return unlessTrue(active, "ScalingActive")
}

// autoscalerCondition also reads autoscaling/v1, which keeps its conditions in an annotation.
func autoscalerCondition(o Object, conditionType string) Condition {
	annotation := o.child("metadata").child("annotations").text("autoscaling.alpha.kubernetes.io/conditions")
	if c := o.Condition(conditionType); c.Status != "" || annotation == "" {
		return c
	}
	// An autoscaler has four types of condition. The array drops any excess.
	var conditions [8]Condition
	if json.Unmarshal([]byte(annotation), &conditions) == nil {
		for _, c := range conditions {
			if c.Type == conditionType {
				return c
			}
		}
	}
	return Condition{}
}
