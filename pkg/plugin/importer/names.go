package importer

import (
	"cmp"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// maxStem leaves room for a suffix in 63 characters, so that the name also fits in a label.
const maxStem = 56

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// names holds the Kubernetes names that one kind has used.
type names map[string]bool

// claim returns an unused Kubernetes name for an AWS name. A name that has to change gains a
// digest of the original, so that Web and web differ even if they are imported on different days.
func (n names) claim(awsName string) string {
	stem := strings.Trim(notInName.ReplaceAllString(strings.ToLower(awsName), "-"), "-")
	stem = cmp.Or(strings.TrimRight(stem[:min(len(stem), maxStem)], "-"), "imported")
	name := awsName
	for n[name] || len(validation.IsDNS1123Subdomain(name)) > 0 {
		name = stem + "-" + plan.Digest(name)[:6]
	}
	n[name] = true
	return name
}
