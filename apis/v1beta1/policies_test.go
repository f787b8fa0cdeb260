package v1beta1

import (
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
)

func TestEverySetOfPoliciesAllowsWhatCrossplaneAllows(t *testing.T) {
	g := NewWithT(t)
	actions := []xpv2.ManagementAction{
		xpv2.ManagementActionAll, xpv2.ManagementActionObserve, xpv2.ManagementActionLateInitialize,
		xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionDelete,
	}
	for subset := range 1 << len(actions) {
		var listed xpv2.ManagementPolicies
		for i, action := range actions {
			if subset&(1<<i) != 0 {
				listed = append(listed, action)
			}
		}
		mg := &AutoScalingGroup{}
		mg.SetManagementPolicies(listed)
		want := managed.NewManagementPoliciesResolver(true, listed)
		g.Expect(MayCreate(mg)).To(Equal(want.ShouldCreate()), "create, with %v", listed)
		g.Expect(MayUpdate(mg)).To(Equal(want.ShouldUpdate()), "update, with %v", listed)
		g.Expect(MayDelete(mg)).To(Equal(want.ShouldDelete()), "delete, with %v", listed)
	}
}
