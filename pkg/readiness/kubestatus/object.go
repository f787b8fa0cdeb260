// Package kubestatus says whether an object of one of Kubernetes' own kinds is
// ready. Most of these kinds have no Ready condition.
//
// It reads protobuf in place. kstatus would need a copy of each object, and it
// answers another question: it calls a running Job, or a load balancer with no
// address, current.
package kubestatus

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
)

// An Object is a Kubernetes object, or a part of one. A field that is absent
// or of the wrong type reads as its zero value.
type Object struct {
	*structpb.Struct
}

func (o Object) child(name string) Object { return Object{o.GetFields()[name].GetStructValue()} }
func (o Object) text(name string) string  { return o.GetFields()[name].GetStringValue() }
func (o Object) flag(name string) bool    { return o.GetFields()[name].GetBoolValue() }
func (o Object) number(name string) int64 { return o.numberOr(name, 0) }
func (o Object) spec() Object             { return o.child("spec") }
func (o Object) status() Object           { return o.child("status") }

func (o Object) list(name string) []*structpb.Value {
	return o.GetFields()[name].GetListValue().GetValues()
}

func (o Object) numberOr(name string, absent int64) int64 {
	if n, ok := o.GetFields()[name].GetKind().(*structpb.Value_NumberValue); ok {
		return int64(n.NumberValue)
	}
	return absent
}

// A GroupKind names a kind in all its versions.
type GroupKind struct {
	Group, Kind string
}

// GroupKind is empty unless the object has both a kind and an apiVersion.
func (o Object) GroupKind() GroupKind {
	apiVersion := o.text("apiVersion")
	if apiVersion == "v1" {
		return GroupKind{Kind: o.text("kind")}
	}
	if group, _, ok := strings.Cut(apiVersion, "/"); ok && group != "" {
		return GroupKind{Group: group, Kind: o.text("kind")}
	}
	return GroupKind{}
}

// A Condition is an entry of status.conditions. An absent one has no Status.
type Condition struct {
	Type, Status, Reason, Message string
}

// Condition returns the object's condition of a type.
func (o Object) Condition(conditionType string) Condition {
	for _, v := range o.status().list("conditions") {
		if c := (Object{v.GetStructValue()}); c.text("type") == conditionType {
			return Condition{Type: conditionType, Status: c.text("status"), Reason: c.text("reason"), Message: c.text("message")}
		}
	}
	return Condition{}
}

// IsTrue reports whether the condition is present and True.
func (c Condition) IsTrue() bool { return c.Status == "True" }

// IsFalse reports whether the condition is present and False.
func (c Condition) IsFalse() bool { return c.Status == "False" }

func (c Condition) String() string {
	s := c.Type + "=" + c.Status
	if c.Reason != "" {
		s += ", " + c.Reason
	}
	if c.Message != "" {
		s += ": " + c.Message
	}
	return s
}
