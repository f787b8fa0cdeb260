package sdk

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// A Group is an Auto Scaling group as the sweep keeps it.
type Group struct {
	v1beta1.AutoScalingGroupObservation

	// Members are the instances outside the warm pool, sorted by ID. They are never part of a status.
	Members []Instance `json:"-"`
}

// An Instance is what the provider keeps of one instance between two sweeps.
type Instance struct {
	ID string

	// InstanceDetails is shared by a group's instances that are alike, and is never nil.
	*InstanceDetails
}

// InstanceDetails are what many instances have in common.
type InstanceDetails struct {
	Zone   string
	State  State
	Source InstanceSource

	// Weight is the capacity that the instance counts for.
	Weight int32

	// Protected means protected from scale-in.
	Healthy, Protected bool
}

// An InstanceSource is what an instance was launched from: a template's version, or a launch configuration.
type InstanceSource struct {
	LaunchTemplateID, LaunchTemplateName, Version string
	LaunchConfigurationName                       string
	InstanceType                                  string
}

// A Stage is the part of its life that an instance is in.
type Stage int

// The stages. An instance that rests in the warm pool, or is in a state that we do not know, is Idle.
const (
	Idle Stage = iota
	Launching
	InService
	Standby
	ReplacingRootVolume
	Detaching
	Terminating
)

var stages = map[string]Stage{
	"Pending": Launching, "InService": InService, "EnteringStandby": Standby, "Standby": Standby,
	"ReplacingRootVolume": ReplacingRootVolume,
	"Detaching":           Detaching, "Detached": Detaching, "Terminating": Terminating, "Terminated": Terminating,
}

// A State is an instance's lifecycle state.
type State struct {
	// Name is AWS's, such as Terminating:Wait.
	Name  types.LifecycleState
	Stage Stage

	// Warm is true in the warm pool, and on the way into it.
	Warm bool

	// InHook is true while a lifecycle hook holds the instance, and Retained while the lifecycle policy does.
	InHook, Retained bool
}

// ParseState reads AWS's name for a state.
func ParseState(name types.LifecycleState) State {
	rest, warm := strings.CutPrefix(string(name), "Warmed:")
	stage, step, _ := strings.Cut(rest, ":")
	return State{Name: name, Stage: stages[stage], Warm: warm, InHook: step == "Wait", Retained: step == "Retained"}
}

// Leaving says whether the instance will never serve the group again.
func (s State) Leaving() bool { return s.Stage == Terminating || s.Stage == Detaching }

// Stopping says whether the instance's programs are ending or have ended, if only for the warm pool or a new root volume.
func (s State) Stopping() bool {
	return s.Stage == Terminating || s.Stage == ReplacingRootVolume || s.Warm
}

// Joining says whether the instance is on its way into service.
func (s State) Joining() bool { return s.Stage == Launching && !s.Warm }

// Serving says whether the instance is in service.
func (s State) Serving() bool { return s.Stage == InService }
