package awssim

import "slices"

// There is no IAM engine. What is simulated is that Auto Scaling checks its
// caller's right to actions of other services, which a test can see and deny.

const (
	actionRunInstances      = "ec2:RunInstances"
	actionPassRole          = "iam:PassRole"
	actionGetParameters     = "ssm:GetParameters"
	actionGetMetricData     = "cloudwatch:GetMetricData"
	actionRegisterTargets   = "vpc-lattice:RegisterTargets"
	actionDeregisterTargets = "vpc-lattice:DeregisterTargets"
)

// A TemplateRefusal is an error code with which Auto Scaling refuses a launch template.
type TemplateRefusal string

// The values of TemplateRefusal.
const (
	// TemplateAccessDenied is for a version that the caller may not launch.
	TemplateAccessDenied TemplateRefusal = "AccessDenied"
	// TemplateInvalidQueryParameter is for a version that does not suit the group.
	TemplateInvalidQueryParameter TemplateRefusal = "InvalidQueryParameter"
)

// RefuseTemplateVersion refuses every call that sends a launch source with one
// version of the named template, which need not exist yet. Other updates of a
// group that already has that version succeed, and so do its launches.
func (r *Region) RefuseTemplateVersion(templateName string, version int64, code TemplateRefusal) (accept func()) {
	return setCondition(r, r.refusedVersions, versionRef{templateName, version}, code)
}

// DenyAction takes one of the actions of Call.DependentActions from every
// caller. The calls that need it get AccessDenied.
func (r *Region) DenyAction(action string) (allow func()) {
	return setCondition(r, r.deniedActions, action, true)
}

func templateRefused(v versionRef, code TemplateRefusal) *apiError {
	if code == TemplateAccessDenied {
		return refuse(string(code), "You are not authorized to use launch template: %s", v.template)
	}
	return refuse(string(code), "Incompatible launch template: version %d of %s cannot be used with this Auto Scaling group.",
		v.version, v.template)
}

// authorizeIf notes that the call needs an action, and checks that it has it.
func (q *request) authorizeIf(needed bool, action string) *apiError {
	if !needed {
		return nil
	}
	if !slices.Contains(q.call.DependentActions, action) {
		q.call.DependentActions = append(q.call.DependentActions, action)
	}
	if q.deniedActions[action] {
		return refuse("AccessDenied", "User: %s is not authorized to perform: %s", q.callerARN(), action)
	}
	return nil
}
