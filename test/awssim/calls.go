package awssim

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The values of Call.Service.
const (
	ServiceAutoScaling = "autoscaling"
	ServiceEC2         = "ec2"
	ServiceSTS         = "sts"
	ServiceELB         = "elasticloadbalancing"
	ServiceCloudWatch  = "cloudwatch"
	ServiceSQS         = "sqs"
	ServiceSSM         = "ssm"
)

// The values of Call.ErrorCode that are not AWS's.
const (
	// CodeDropped marks a call whose connection a Fault dropped.
	CodeDropped = "ConnectionDropped"
	// CodeRawReply marks a call that a Fault answered with a RawReply.
	CodeRawReply = "RawReply"
)

// A Call is one HTTP request. Each of the SDK's retries is another.
type Call struct {
	Service     string
	Operation   string
	Region      string
	Account     string
	AccessKeyID string
	// RoleARN is the role whose session made the call, if any.
	RoleARN string
	// Resource is the name of the group or template, if the call is about
	// exactly one, even if it gives the ID of the template or of an instance.
	Resource string
	// Params are as on the wire. Do not change them.
	Params url.Values
	// DependentActions are the IAM actions of other services that Auto Scaling
	// checked the caller for, such as iam:PassRole.
	DependentActions []string
	// Write is false for describes, and for STS, SQS and SSM.
	Write bool
	// ErrorCode is what the client was told, and empty for success.
	ErrorCode string
	// Applied reports that the call was carried out, whatever the client was told.
	Applied bool
	Time    time.Time
}

// Names reports whether the call is about a group or template, alone or in a batch.
func (c Call) Names(name string) bool {
	if c.Resource == name {
		return true
	}
	for key := range c.Params {
		listed := strings.HasPrefix(key, "AutoScalingGroupNames.") || strings.HasPrefix(key, "LaunchTemplateName.")
		if listed && c.Params.Get(key) == name {
			return true
		}
	}
	return false
}

// A CountKey is a kind of call.
type CountKey struct {
	Service   string
	Operation string
	Region    string
	Account   string
	ErrorCode string
	Write     bool
}

// Calls returns the calls since ResetCalls, in the order in which they took
// effect or were refused.
func (s *Sim) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Counts returns the number of calls of each kind since ResetCalls.
func (s *Sim) Counts() map[CountKey]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.counts)
}

// ResetCalls forgets the calls and their counts.
func (s *Sim) ResetCalls() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = nil
	clear(s.counts)
}

func (s *Sim) record(c Call) {
	s.counts[CountKey{c.Service, c.Operation, c.Region, c.Account, c.ErrorCode, c.Write}]++
	if !s.opts.CountOnly {
		s.calls = append(s.calls, c)
	}
}

// resourceOf finds the one group or template that a request is about.
func (r *Region) resourceOf(params url.Values) string {
	sole := func(list string) string {
		if params.Has(list + ".2") {
			return ""
		}
		return params.Get(list + ".1")
	}
	for _, name := range []string{
		params.Get("AutoScalingGroupName"), params.Get("Tags.member.1.ResourceId"), sole("AutoScalingGroupNames.member"),
		params.Get("LaunchTemplateName"), sole("LaunchTemplateName"),
	} {
		if name != "" {
			return name
		}
	}
	for _, id := range []string{params.Get("LaunchTemplateId"), sole("LaunchTemplateId"), sole("ResourceId")} {
		if id != "" {
			return r.templateNames[id]
		}
	}
	if id := params.Get("InstanceId"); id != "" {
		return r.groupOfInstance(id)
	}
	return ""
}
