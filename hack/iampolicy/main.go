// Command iampolicy writes the provider's IAM policy from the actions that its facets register.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/controller/eventqueue"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/nodes"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

type policy struct {
	Version   string
	Statement []statement
}

type statement struct {
	Sid, Effect      string
	Action, Resource []string
	Condition        condition `json:",omitempty"`
}

// A condition maps an operator and a key to the values that it allows.
type condition map[string]map[string][]string

func main() {
	data, err := json.MarshalIndent(policy{Version: "2012-10-17", Statement: statements()}, "", "  ")
	if err == nil {
		err = os.WriteFile(os.Args[1], append(data, '\n'), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "iampolicy:", err)
		os.Exit(1)
	}
}

func statements() []statement {
	const groups, templates = "arn:aws:autoscaling:*:*:autoScalingGroup:*:autoScalingGroupName/*", "arn:aws:ec2:*:*:launch-template/*"
	reads, writes := facetActions()
	return []statement{
		allow("Read", reads, "*", nil),
		allow("WriteGroups", writes["autoscaling"], groups, nil),
		allow("WriteTemplates", writes["ec2"], templates, nil),
		// Only a group with nodes needs these. DescribeWarmPool takes no narrower resource.
		allow("DrainNodes", nodes.Actions, "*", nil),
		allow("EndDrainedInstances", group.TerminateActions, groups,
			condition{"StringLike": {"autoscaling:ResourceTag/" + plan.OwnerTag: {"?*"}}}),

		// Only a config with eventQueues needs this.
		allow("ReadEventQueues", eventqueue.Actions, "arn:aws:sqs:*:111122223333:REPLACE-WITH-YOUR-EVENT-QUEUES", nil),
		// AWS checks the rest on the caller, although the provider never makes these calls.
		// Its guide does not say which condition keys that check supplies, so RunInstances has no condition.
		allow("UseTemplatesInGroups", []string{"ec2:RunInstances"}, "*", nil),
		allow("TagWhatTemplatesLaunch", []string{"ec2:CreateTags"}, "*",
			condition{"StringEquals": {"ec2:CreateAction": {"RunInstances"}}}),
		// imageFrom needs this too. The same action reads secrets, so it is not granted on every parameter.
		{Sid: "ResolveImageParameters", Effect: "Allow", Action: []string{"ssm:GetParameters"}, Resource: []string{
			"arn:aws:ssm:*::parameter/aws/service/*", "arn:aws:ssm:*:111122223333:parameter/REPLACE-WITH-YOUR-IMAGE-PARAMETERS",
		}},
		allow("AttachLatticeTargetGroups", []string{"vpc-lattice:DeregisterTargets", "vpc-lattice:RegisterTargets"},
			"arn:aws:vpc-lattice:*:*:targetgroup/*", nil),
		allow("PredictFromCustomMetrics", []string{"cloudwatch:GetMetricData"}, "*", nil),
		allow("PassNodeAndHookRoles", []string{"iam:PassRole"}, "arn:aws:iam::111122223333:role/REPLACE-WITH-YOUR-NODE-AND-HOOK-ROLES",
			condition{"StringEquals": {"iam:PassedToService": {"ec2.amazonaws.com", "autoscaling.amazonaws.com"}}}),
		allow("CreateTheServiceLinkedRole", []string{"iam:CreateServiceLinkedRole"},
			"arn:aws:iam::*:role/aws-service-role/autoscaling.amazonaws.com/*",
			condition{"StringEquals": {"iam:AWSServiceName": {"autoscaling.amazonaws.com"}}}),
	}
}

func allow(sid string, actions []string, resource string, c condition) statement {
	return statement{Sid: sid, Effect: "Allow", Action: actions, Resource: []string{resource}, Condition: c}
}

// facetActions returns the actions that read, and by service those that write.
func facetActions() (reads []string, writes map[string][]string) {
	all := append(group.Actions(), template.Actions()...)
	slices.Sort(all)

	writes = map[string][]string{}
	for _, action := range slices.Compact(all) {
		if service, operation, _ := strings.Cut(action, ":"); strings.HasPrefix(operation, "Describe") {
			reads = append(reads, action)
		} else {
			writes[service] = append(writes[service], action)
		}
	}
	return reads, writes
}
