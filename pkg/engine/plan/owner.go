package plan

import (
	"fmt"
	"strings"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// OwnerTag marks an AWS resource as belonging to one Kubernetes resource.
const OwnerTag = v1beta1.Group + "/owner"

const maxTagValue = 256

// Owner returns the owner tag's value for a Kubernetes resource.
func Owner(namespace, name string) string {
	owner := namespace + "/" + name
	if len(owner) <= maxTagValue {
		return owner
	}
	suffix := "#" + Digest(owner)
	return owner[:maxTagValue-len(suffix)] + suffix
}

// A Claim is what is known when deciding who owns an AWS resource that exists.
type Claim struct {
	// Noun and Name word the resource in errors, as in: group "workers".
	Noun, Name string

	// Owner is our value of the owner tag, and Tag the one that AWS holds.
	Owner string
	Tag   *string

	// UserNamed is true if the user set the external name.
	UserNamed bool

	// Known is true if this very resource, not only its name, was ours before.
	Known bool
}

// Decide applies the rules for who owns a resource. It says whether the
// resource is being adopted, and returns an error if it is not ours to write.
func (c Claim) Decide() (adopting bool, err error) {
	switch {
	case c.Tag != nil && *c.Tag == c.Owner:
		return false, nil
	case c.Tag != nil:
		return false, fmt.Errorf("%s %q belongs to %s%s; to hand it over, pause or orphan that resource, then set the AWS tag %s to %s",
			c.Noun, c.Name, *c.Tag, c.otherCluster(), OwnerTag, c.Owner)
	case c.Known:
		// Someone removed the tag, which is drift like any other.
		return false, nil
	case c.UserNamed:
		return true, nil
	default:
		return false, fmt.Errorf("%s %q exists and was not created by this resource; to adopt it, "+
			"set the annotation crossplane.io/external-name to %q (if the provider set that, remove the annotation %s instead)",
			c.Noun, c.Name, c.Name, RecordAnnotation)
	}
}

// otherCluster says how to take over everything, if the tag is another cluster's.
func (c Claim) otherCluster() string {
	_, ours, _ := strings.Cut(c.Owner, "@")
	_, theirs, _ := strings.Cut(*c.Tag, "@")
	if theirs == "" || theirs == ours || strings.Contains(theirs, "#") { // A very long tag has lost the end of its ID.
		return ""
	}
	return fmt.Sprintf(" in another cluster; if this one replaces that cluster, take over all that it owned with the provider's flag "+
		"--cluster-id=%s", theirs)
}

// Stamp makes a step that sets tags into the one that sets the owner tag.
func Stamp[W any](s Step[W], owner string) Step[W] {
	s.Action = "set the owner tag"
	s.Changes = []Change{{Path: Path("tags[" + OwnerTag + "]"), Desired: owner, Observed: Unset}}
	return s
}

// StampOnly holds all but the first step, which stamps an adopted resource. Of
// two that adopt it, only the one whose tag a later read shows ever writes.
func (p *Plan[W]) StampOnly() {
	for _, s := range p.Steps[1:] {
		p.Held = append(p.Held, s.Changes...)
	}
	p.Steps = p.Steps[:1]
}
