package reference

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/stack"
)

var rbacFile = filepath.Join(stack.Root(), "cluster", "rbac", "references.yaml")

func TestClusterRoleGrantsExactlyTheTable(t *testing.T) {
	g := NewWithT(t)
	file, err := os.Open(rbacFile)
	g.Expect(err).NotTo(HaveOccurred())
	defer file.Close()
	var role rbacv1.ClusterRole
	g.Expect(yaml.NewYAMLToJSONDecoder(file).Decode(&role)).To(Succeed())

	var granted, read []string
	for _, rule := range role.Rules {
		g.Expect(rule.Verbs).To(ConsistOf("list", "watch"))
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				granted = append(granted, resource+"."+group)
			}
		}
	}
	for _, row := range sources {
		for _, s := range row {
			if s.group != v1beta1.Group && !slices.Contains(read, s.crd()) {
				read = append(read, s.crd())
			}
		}
	}
	g.Expect(granted).To(ConsistOf(read))
}
