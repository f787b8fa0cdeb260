// Package targets stands in for the providers whose resources ours refer to:
// provider-upjet-aws and crossplane-contrib/provider-aws. Its CRDs have their
// names, scopes and status fields, and nothing else. It is written apart from
// the provider's own table, so that tests hold one against the other.
package targets

import (
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Kind is one kind of another provider.
type Kind struct {
	Group, Version, Kind string
	Namespaced           bool

	// ValuePath is where the AWS identifier is, under status.atProvider. It is
	// empty for a kind that has it only as its external name.
	ValuePath string
	// VersionPath is where a launch template's latest version number is.
	VersionPath string
}

// The namespaced kinds of provider-upjet-aws. Cluster gives their other scope.
var (
	Subnet            = upjet("ec2", "Subnet", "id")
	LaunchTemplate    = upjet("ec2", "LaunchTemplate", "id").withVersion("latestVersion")
	SecurityGroup     = upjet("ec2", "SecurityGroup", "id")
	PlacementGroup    = upjet("ec2", "PlacementGroup", "id")
	TargetGroup       = upjet("elbv2", "LBTargetGroup", "arn")
	ELB               = upjet("elb", "ELB", "id")
	Role              = upjet("iam", "Role", "arn")
	ServiceLinkedRole = upjet("iam", "ServiceLinkedRole", "arn")
	InstanceProfile   = upjet("iam", "InstanceProfile", "arn")
	Topic             = upjet("sns", "Topic", "arn")
	Key               = upjet("kms", "Key", "arn")
)

// The kinds of crossplane-contrib/provider-aws, which are all cluster-scoped.
var (
	ContribSubnet         = contrib("ec2", "v1beta1", "Subnet", "subnetId")
	ContribLaunchTemplate = contrib("ec2", "v1alpha1", "LaunchTemplate",
		"launchTemplate.launchTemplateID").withVersion("launchTemplate.latestVersionNumber")
	ContribSecurityGroup     = contrib("ec2", "v1beta1", "SecurityGroup", "securityGroupID")
	ContribTargetGroup       = contrib("elbv2", "v1alpha1", "TargetGroup", "")
	ContribELB               = contrib("elasticloadbalancing", "v1alpha1", "ELB", "")
	ContribRole              = contrib("iam", "v1beta1", "Role", "arn")
	ContribServiceLinkedRole = contrib("iam", "v1alpha1", "ServiceLinkedRole", "arn")
	ContribInstanceProfile   = contrib("iam", "v1alpha1", "InstanceProfile", "arn")
	ContribTopic             = contrib("sns", "v1beta1", "Topic", "arn")
	ContribKey               = contrib("kms", "v1alpha1", "Key", "arn")
)

// Namespaced returns the namespaced kinds: one for each thing that can be referred to.
func Namespaced() []Kind {
	return []Kind{
		Subnet, LaunchTemplate, SecurityGroup, PlacementGroup, TargetGroup, ELB, Role, ServiceLinkedRole, InstanceProfile, Topic, Key,
	}
}

// All returns every kind of both providers.
func All() []Kind {
	all := []Kind{
		ContribSubnet, ContribLaunchTemplate, ContribSecurityGroup, ContribTargetGroup, ContribELB,
		ContribRole, ContribServiceLinkedRole, ContribInstanceProfile, ContribTopic, ContribKey,
	}
	for _, k := range Namespaced() {
		all = append(all, k, k.Cluster())
	}
	return all
}

func upjet(service, kind, value string) Kind {
	return Kind{Group: service + ".aws.m.upbound.io", Version: "v1beta1", Kind: kind, Namespaced: true, ValuePath: value}
}

func contrib(service, version, kind, value string) Kind {
	return Kind{Group: service + ".aws.crossplane.io", Version: version, Kind: kind, ValuePath: value}
}

func (k Kind) withVersion(path string) Kind {
	k.VersionPath = path
	return k
}

// Cluster returns the cluster-scoped twin of a namespaced upjet kind.
func (k Kind) Cluster() Kind {
	k.Group, k.Namespaced = strings.Replace(k.Group, ".aws.m.", ".aws.", 1), false
	return k
}

// Plural is the kind's resource name.
func (k Kind) Plural() string {
	return strings.ToLower(k.Kind) + "s"
}

// CRD returns the kind's definition. Its spec and status take any field.
func (k Kind) CRD() *extv1.CustomResourceDefinition {
	scope := extv1.ClusterScoped
	if k.Namespaced {
		scope = extv1.NamespaceScoped
	}
	open := extv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	return &extv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: extv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: k.Plural() + "." + k.Group},
		Spec: extv1.CustomResourceDefinitionSpec{
			Group: k.Group,
			Scope: scope,
			Names: extv1.CustomResourceDefinitionNames{Kind: k.Kind, Plural: k.Plural()},
			Versions: []extv1.CustomResourceDefinitionVersion{{
				Name: k.Version, Served: true, Storage: true,
				Subresources: &extv1.CustomResourceSubresources{Status: &extv1.CustomResourceSubresourceStatus{}},
				Schema: &extv1.CustomResourceValidation{OpenAPIV3Schema: &extv1.JSONSchemaProps{
					Type:       "object",
					Properties: map[string]extv1.JSONSchemaProps{"spec": open, "status": open},
				}},
			}},
		},
	}
}

// CRDs returns the definitions of the kinds, for envtest to install.
func CRDs(kinds ...Kind) []*extv1.CustomResourceDefinition {
	crds := make([]*extv1.CustomResourceDefinition, len(kinds))
	for i, k := range kinds {
		crds[i] = k.CRD()
	}
	return crds
}
