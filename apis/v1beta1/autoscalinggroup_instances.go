package v1beta1

// An InstanceRecord is what the provider keeps of one instance between two sweeps.
// It is never stored in Kubernetes.
type InstanceRecord struct {
	ID string

	// InstanceDetails is shared by a group's instances that are alike, and is never nil.
	*InstanceDetails
}

// InstanceDetails are what many instances have in common.
type InstanceDetails struct {
	Zone string

	// LifecycleState is AWS's, such as InService or Terminating:Wait.
	LifecycleState string

	Source InstanceSource

	// Weight is the capacity that the instance counts for.
	Weight int32

	// Protected means protected from scale-in.
	Healthy, Protected bool
}

// An InstanceSource is what an instance was launched from: a template's version,
// or a launch configuration.
type InstanceSource struct {
	LaunchTemplateID, LaunchTemplateName, Version string
	LaunchConfigurationName                       string
	InstanceType                                  string
}
