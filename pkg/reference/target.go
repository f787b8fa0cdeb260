package reference

import "github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"

// A Target is a sort of AWS resource that a field can refer to.
type Target int

// The targets. Each is managed by up to four Kubernetes kinds.
const (
	Subnet Target = iota
	LaunchTemplate
	SecurityGroup
	PlacementGroup
	TargetGroup
	ClassicLoadBalancer
	Role
	ServiceLinkedRole
	InstanceProfile
	Topic
	KMSKey
	InstanceProfileName
)

// A source is one Kubernetes kind that holds a target's identifier.
type source struct {
	group, kind, plural string
	namespaced          bool

	// value and version are dotted paths under status.atProvider.
	value, version string
}

// externalName stands in for a path where a kind has the identifier only in its
// external-name annotation. That may be set before the AWS resource exists, so
// it counts only once the resource is Ready.
const externalName = ""

// sources is all that a reference can make the provider read. Users name neither
// kinds nor paths, so they cannot use the provider's access to read anything
// else. cluster/rbac/references.yaml grants exactly this.
var sources = map[Target][]source{
	Subnet: append(
		upjet("ec2", source{kind: "Subnet", plural: "subnets", value: "id"}),
		contrib("ec2", source{kind: "Subnet", plural: "subnets", value: "subnetId"})),
	LaunchTemplate: append(
		upjet("ec2", source{kind: "LaunchTemplate", plural: "launchtemplates", value: "id", version: "latestVersion"}),
		contrib("ec2", source{kind: "LaunchTemplate", plural: "launchtemplates", value: "launchTemplate.launchTemplateID",
			version: "launchTemplate.latestVersionNumber"}),
		source{group: v1beta1.Group, namespaced: true, kind: "LaunchTemplate", plural: "launchtemplates", value: "id",
			version: "latestVersion"}),
	SecurityGroup: append(
		upjet("ec2", source{kind: "SecurityGroup", plural: "securitygroups", value: "id"}),
		contrib("ec2", source{kind: "SecurityGroup", plural: "securitygroups", value: "securityGroupID"})),
	PlacementGroup: upjet("ec2", source{kind: "PlacementGroup", plural: "placementgroups", value: "id"}),
	TargetGroup: append(
		upjet("elbv2", source{kind: "LBTargetGroup", plural: "lbtargetgroups", value: "arn"}),
		contrib("elbv2", source{kind: "TargetGroup", plural: "targetgroups", value: externalName})),
	ClassicLoadBalancer: append(
		upjet("elb", source{kind: "ELB", plural: "elbs", value: "id"}),
		contrib("elasticloadbalancing", source{kind: "ELB", plural: "elbs", value: externalName})),
	Role:              both("iam", source{kind: "Role", plural: "roles", value: "arn"}),
	ServiceLinkedRole: both("iam", source{kind: "ServiceLinkedRole", plural: "servicelinkedroles", value: "arn"}),
	InstanceProfile:   both("iam", source{kind: "InstanceProfile", plural: "instanceprofiles", value: "arn"}),
	Topic:             both("sns", source{kind: "Topic", plural: "topics", value: "arn"}),
	KMSKey:            both("kms", source{kind: "Key", plural: "keys", value: "arn"}),

	InstanceProfileName: both("iam", source{kind: "InstanceProfile", plural: "instanceprofiles", value: externalName}),
}

// upjet places s in provider-upjet-aws, which has every kind in both scopes.
func upjet(service string, s source) []source {
	namespaced := s
	namespaced.group, namespaced.namespaced = service+".aws.m.upbound.io", true
	s.group = service + ".aws.upbound.io"
	return []source{namespaced, s}
}

// contrib places s in crossplane-contrib/provider-aws.
func contrib(service string, s source) source {
	s.group = service + ".aws.crossplane.io"
	return s
}

func both(service string, s source) []source {
	return append(upjet(service, s), contrib(service, s))
}

// crd is the name of the kind's CustomResourceDefinition, which is also how
// kubectl and RBAC errors spell the kind.
func (s *source) crd() string {
	return s.plural + "." + s.group
}

// scope is the namespace that holds this kind's resources for a query in namespace.
func (s *source) scope(namespace string) string {
	if s.namespaced {
		return namespace
	}
	return ""
}
