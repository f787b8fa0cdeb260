package controller

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/group"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

func TestIAMPolicyAllowsExactlyTheCallsInUse(t *testing.T) {
	// AWS checks these on the caller, although the provider never calls them.
	needed := []string{
		"ec2:RunInstances", "iam:PassRole", "iam:CreateServiceLinkedRole",
		"ssm:GetParameters", "vpc-lattice:RegisterTargets", "vpc-lattice:DeregisterTargets", "cloudwatch:GetMetricData",
	}
	// The released interfaces cannot gain these methods.
	needed = append(needed, "autoscaling:DescribeTags", "autoscaling:RollbackInstanceRefresh")
	// These are for groups with nodes.
	needed = append(needed, "autoscaling:CompleteLifecycleAction", "autoscaling:RecordLifecycleActionHeartbeat", "autoscaling:DescribeWarmPool", "eks:DescribeCluster")
	for service, interfaces := range map[string][]reflect.Type{
		"autoscaling": {reflect.TypeFor[clients.AutoScalingReader](), reflect.TypeFor[group.Writer]()},
		"ec2":         {reflect.TypeFor[clients.EC2](), reflect.TypeFor[template.Writer]()},
	} {
		for _, calls := range interfaces {
			for method := range calls.Methods() {
				needed = append(needed, service+":"+method.Name)
			}
		}
	}

	g := NewWithT(t)
	data, err := os.ReadFile("../../cluster/iam/policy.json")
	g.Expect(err).NotTo(HaveOccurred())
	var policy struct {
		Statement []struct {
			Effect string
			Action []string
		}
	}
	g.Expect(json.Unmarshal(data, &policy)).To(Succeed())
	var allowed []string
	for _, s := range policy.Statement {
		g.Expect(s.Effect).To(Equal("Allow"))
		allowed = append(allowed, s.Action...)
	}
	slices.Sort(allowed)
	g.Expect(slices.Compact(allowed)).To(ConsistOf(needed))
}
