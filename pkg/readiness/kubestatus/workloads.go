package kubestatus

import (
	"cmp"
	"fmt"
)

// unseenEdit is for kinds whose controller always sets observedGeneration.
func unseenEdit(o Object) string {
	if len(o.status().GetFields()) == 0 {
		return "no status yet"
	}
	if generation := o.child("metadata").number("generation"); o.status().number("observedGeneration") < generation {
		return fmt.Sprintf("its controller has not seen generation %d", generation)
	}
	return ""
}

// unseenEditIfReported is for kinds that have observedGeneration only in some versions of Kubernetes.
func unseenEditIfReported(o Object) string {
	if o.status().number("observedGeneration") == 0 {
		return ""
	}
	return unseenEdit(o)
}

func tooFew(have, want int64, state string) string {
	if have < want {
		return fmt.Sprintf("%d of %d pods are %s", have, want, state)
	}
	return ""
}

func tooMany(have, want int64) string {
	if have > want {
		return fmt.Sprintf("has %d pods and wants %d", have, want)
	}
	return ""
}

func wantedReplicas(o Object) int64 { return o.spec().numberOr("replicas", 1) }

func deployment(o Object) string {
	status, want := o.status(), wantedReplicas(o)
	return cmp.Or(
		unseenEdit(o),
		ifTrue(o.Condition("ReplicaFailure")),
		ifFalse(o.Condition("Progressing")),
		tooFew(status.number("updatedReplicas"), want, "updated"),
		// Old pods count as available, so they must be gone before that count means anything.
		tooMany(max(status.number("replicas"), status.number("updatedReplicas")), want),
		tooFew(status.number("availableReplicas"), want, "available"),
		ifFalse(o.Condition("Available")),
	)
}

func replicaSet(o Object) string {
	status, want := o.status(), wantedReplicas(o)
	return cmp.Or(
		unseenEdit(o),
		ifTrue(o.Condition("ReplicaFailure")),
		tooMany(status.number("replicas"), want),
		tooFew(status.number("availableReplicas"), want, "available"),
	)
}

func daemonSet(o Object) string {
	status := o.status()
	want := status.number("desiredNumberScheduled")
	return cmp.Or(
		unseenEdit(o),
		tooFew(status.number("updatedNumberScheduled"), want, "updated"),
		tooFew(status.number("numberReady"), want, "ready"),
		tooFew(status.number("numberAvailable"), want, "available"),
	)
}

func statefulSet(o Object) string {
	status, want := o.status(), wantedReplicas(o)
	return cmp.Or(
		unseenEdit(o),
		statefulSetUpdate(o),
		tooMany(status.number("replicas"), want),
		tooFew(status.number("readyReplicas"), want, "ready"),
		tooFew(status.numberOr("availableReplicas", want), want, "available"),
	)
}

func statefulSetUpdate(o Object) string {
	status, strategy := o.status(), o.spec().child("updateStrategy")
	updated, want := status.number("updatedReplicas"), wantedReplicas(o)
	// Pods below the partition are meant to keep the old revision.
	partition := strategy.child("rollingUpdate").number("partition")

	if status.text("currentRevision") == status.text("updateRevision") {
		// Both counts are of the same revision.
		return tooFew(status.numberOr("updatedReplicas", status.number("currentReplicas")), want-partition, "updated")
	}
	why := tooFew(updated, want-partition, "updated")
	// With a partition or OnDelete, currentRevision may never catch up.
	if partition > 0 || strategy.text("type") == "OnDelete" {
		return why
	}
	return cmp.Or(why, "its update is not finished")
}

func pod(o Object) string {
	switch o.status().text("phase") {
	case "Succeeded":
		return ""
	case "Failed":
		return "phase is Failed"
	}
	if why := unlessTrue(o.Condition("Ready"), "Ready"); why != "" {
		return cmp.Or(waitingContainer(o), why)
	}
	return unseenEditIfReported(o)
}

// waitingContainer gives causes such as ImagePullBackOff, which the Ready condition leaves out.
func waitingContainer(o Object) string {
	for _, list := range []string{"initContainerStatuses", "containerStatuses"} {
		for _, v := range o.status().list(list) {
			container := Object{v.GetStructValue()}
			if reason := container.child("state").child("waiting").text("reason"); reason != "" {
				return fmt.Sprintf("container %s is waiting: %s", container.text("name"), reason)
			}
		}
	}
	return ""
}
