package group

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/reference"
)

var settingsFacet = facet{
	name: "settings", update: (*planner).settings, references: settingReferences, actions: actions("UpdateAutoScalingGroup"),
}

// setting plans one field of the update call. A nil reset means that AWS cannot clear it.
func setting[T any](p *planner, name string, declared, initial, observed, reset *T, set func(*updateInput, *T)) part {
	var c part
	v, _ := plan.Field[T]{Name: name, Declared: declared, Initial: initial, Observed: observed, Default: reset}.Plan(p.ledger, &c.Delta)
	c.apply = func(in *updateInput) { set(in, v) }
	return c
}

// settings plans the fields of the update call other than the sizes, the placement and the launch source.
func (p *planner) settings() []part {
	w, i, h := p.want, p.init, p.have
	return []part{
		setting(p, "capacityRebalance", w.CapacityRebalance, i.CapacityRebalance, h.CapacityRebalance, new(false),
			func(in *updateInput, v *bool) { in.CapacityRebalance = v }),
		setting(p, "context", w.Context, i.Context, h.Context, new(""),
			func(in *updateInput, v *string) { in.Context = v }),
		setting(p, "defaultCooldown", w.DefaultCooldown, i.DefaultCooldown, h.DefaultCooldown, new(int32(300)),
			func(in *updateInput, v *int32) { in.DefaultCooldown = v }),
		setting(p, "defaultInstanceWarmup", w.DefaultInstanceWarmup, i.DefaultInstanceWarmup, h.DefaultInstanceWarmup, new(int32(-1)),
			func(in *updateInput, v *int32) { in.DefaultInstanceWarmup = v }),
		p.deletionProtection(),
		// A new check without its grace period would terminate booting instances.
		join(
			setting(p, "healthCheckType", healthChecks(w.HealthCheckType), i.HealthCheckType, healthChecks(h.HealthCheckType), new("EC2"),
				func(in *updateInput, v *string) { in.HealthCheckType = v }).
				doing(plan.MayEndInstances.If(addsHealthCheck(w.HealthCheckType, h.HealthCheckType))),
			setting(p, "healthCheckGracePeriod", w.HealthCheckGracePeriod, i.HealthCheckGracePeriod, h.HealthCheckGracePeriod,
				new(int32(0)),
				func(in *updateInput, v *int32) { in.HealthCheckGracePeriod = v })),
		setting(p, "instanceMaintenancePolicy", w.InstanceMaintenancePolicy, i.InstanceMaintenancePolicy, h.InstanceMaintenancePolicy,
			&v1beta1.InstanceMaintenancePolicy{MinHealthyPercentage: -1, MaxHealthyPercentage: -1},
			func(in *updateInput, v *v1beta1.InstanceMaintenancePolicy) {
				in.InstanceMaintenancePolicy = sdk.To[*types.InstanceMaintenancePolicy](v)
			}),
		setting(p, "maxInstanceLifetime", w.MaxInstanceLifetime, i.MaxInstanceLifetime, h.MaxInstanceLifetime, new(int32(0)),
			func(in *updateInput, v *int32) { in.MaxInstanceLifetime = v }).
			doing(shortening(plan.OrZero(w.MaxInstanceLifetime), plan.OrZero(h.MaxInstanceLifetime))),
		setting(p, "newInstancesProtectedFromScaleIn", w.NewInstancesProtectedFromScaleIn, i.NewInstancesProtectedFromScaleIn,
			h.NewInstancesProtectedFromScaleIn, new(false),
			func(in *updateInput, v *bool) { in.NewInstancesProtectedFromScaleIn = v }),
		setting(p, "serviceLinkedRoleARN", w.ServiceLinkedRoleARN,
			mentioned(i.ServiceLinkedRoleARN, cmp.Or(i.ServiceLinkedRoleARNRef, w.ServiceLinkedRoleARNRef),
				cmp.Or(i.ServiceLinkedRoleARNSelector, w.ServiceLinkedRoleARNSelector)),
			h.ServiceLinkedRoleARN, defaultRole(h.ARN),
			func(in *updateInput, v *string) { in.ServiceLinkedRoleARN = v }),
		setting(p, "terminationPolicies", plan.Ordered(w.TerminationPolicies), plan.Ordered(i.TerminationPolicies),
			plan.Ordered(h.TerminationPolicies), &[]string{"Default"},
			func(in *updateInput, v *[]string) { in.TerminationPolicies = *v }),
	}
}

func (p *planner) deletionProtection() part {
	return setting(p, "deletionProtection", p.want.DeletionProtection, p.init.DeletionProtection, plan.NonZero(p.have.DeletionProtection),
		new("none"),
		func(in *updateInput, v *string) { in.DeletionProtection = types.DeletionProtection(*v) })
}

// addsHealthCheck says whether AWS gets a new reason to replace an instance.
func addsHealthCheck(want, have *string) bool {
	return slices.ContainsFunc(strings.Split(plan.OrZero(healthChecks(want)), ","), func(check string) bool {
		return check != "EC2" && !strings.Contains(plan.OrZero(have), check)
	})
}

// shortening grades a new maximum lifetime, in which 0 means none. AWS replaces
// the instances that are already older at once.
func shortening(want, have int32) plan.Harm {
	return plan.ReplacesInstances.If(want > 0 && (have == 0 || want < have))
}

// mentioned returns a Field's Initial: a placeholder if a reference stands for the
// value. Such a field is still in the spec although it has no value now, so it must
// not be reset. initProvider's references are not resolved once the group exists,
// and an optional one in forProvider may not resolve.
func mentioned(value *string, ref *v1beta1.Reference, selector *v1beta1.Selector) *string {
	if ref != nil || selector != nil {
		return new("")
	}
	return value
}

// healthChecks puts a set of checks in one form. EC2 checks always run.
func healthChecks(list *string) *string {
	if list == nil {
		return nil
	}
	checks := strings.FieldsFunc(*list, func(r rune) bool { return r == ',' || r == ' ' })
	others := plan.Set(slices.DeleteFunc(checks, func(c string) bool { return c == "EC2" }))
	if others == nil {
		return new("EC2")
	}
	return new(strings.Join(*others, ","))
}

func defaultRole(groupARN string) *string {
	a, err := arn.Parse(groupARN)
	if err != nil {
		return nil
	}
	return new(fmt.Sprintf("arn:%s:iam::%s:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling", a.Partition,
		a.AccountID))
}

func settingReferences(b block) []reference.Field {
	return []reference.Field{
		reference.One(b.Path+"serviceLinkedRoleARN", reference.ServiceLinkedRole, &b.ServiceLinkedRoleARN, b.ServiceLinkedRoleARNRef,
			b.ServiceLinkedRoleARNSelector).
			WithLive(b.Live.ServiceLinkedRoleARN, nil),
	}
}
