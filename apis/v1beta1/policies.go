package v1beta1

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// These give the answers of crossplane-runtime's resolver, which builds a table of all valid policies at each use.

// MayCreate says whether the AWS resource may be created.
func MayCreate(mg resource.Manageable) bool { return allow(mg, xpv2.ManagementActionCreate) }

// MayUpdate says whether the AWS resource may be updated.
func MayUpdate(mg resource.Manageable) bool { return allow(mg, xpv2.ManagementActionUpdate) }

// MayDelete says whether the AWS resource may be deleted.
func MayDelete(mg resource.Manageable) bool { return allow(mg, xpv2.ManagementActionDelete) }

func allow(mg resource.Manageable, action xpv2.ManagementAction) bool {
	listed := mg.GetManagementPolicies()
	return slices.Contains(listed, action) || slices.Contains(listed, xpv2.ManagementActionAll)
}
