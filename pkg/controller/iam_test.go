package controller

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestIAMPolicyAllowsExactlyTheCallsInUse(t *testing.T) {
	// AWS checks these on the caller, although the provider never calls them.
	needed := []string{
		"ec2:RunInstances", "iam:PassRole", "iam:CreateServiceLinkedRole",
		"ssm:GetParameters", "vpc-lattice:RegisterTargets", "vpc-lattice:DeregisterTargets", "cloudwatch:GetMetricData",
	}
	g := NewWithT(t)
	input := regexp.MustCompile(`\b(autoscaling|cloudwatch|ec2|eks|elasticloadbalancingv2|sqs|ssm)\.(\w+)Input\b`)
	sources, err := filepath.Glob("../*/*.go")
	g.Expect(err).NotTo(HaveOccurred())
	sources = append(sources, "eventqueue/listener.go")
	for _, path := range slices.DeleteFunc(sources, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		text, err := os.ReadFile(path)
		g.Expect(err).NotTo(HaveOccurred())
		for _, call := range input.FindAllStringSubmatch(string(text), -1) {
			needed = append(needed, strings.TrimSuffix(call[1], "v2")+":"+call[2])
		}
	}
	needed = slices.Compact(slices.Sorted(slices.Values(needed)))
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
