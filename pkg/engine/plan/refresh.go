package plan

// A Refresh remembers what was intended for a rollout. AWS offers no token that would
// make starting an instance refresh idempotent, and does not say who stopped one.
type Refresh struct {
	// Target is the digest of the launch source to roll out. It is empty once the
	// provider has cancelled the refresh for another source.
	Target string `json:"target,omitempty"`

	// Data is the same digest, with each template version replaced by its data.
	Data string `json:"data,omitempty"`

	// State is one of package rollout's states, or the status that AWS ended the refresh with.
	State string `json:"state,omitempty"`

	// ID is AWS's ID for the refresh, once known.
	ID string `json:"id,omitempty"`

	// Driven is the Unix time at which the provider began to replace the nodes itself. AWS then has no refresh, and ID is ours.
	Driven int64 `json:"driven,omitempty"`

	// At is the Unix time of the start or, once it is seen, of the end.
	At int64 `json:"at,omitempty"`

	// Noticed is when a group in a later wave learnt of the target, in Unix milliseconds.
	Noticed int64 `json:"noticed,omitempty"`

	// After is the ID of the newest earlier refresh that is accounted for.
	After string `json:"after,omitempty"`

	// These find the refresh while it has no ID: a digest of the request, which had
	// the template's name in place of its ID if ByName.
	Request string `json:"request,omitempty"`
	ByName  bool   `json:"byName,omitempty"`

	// Mixed is true if an earlier rollout stopped halfway.
	Mixed bool `json:"mixed,omitempty"`

	// Undo is true if an instance refresh is to take the group back from there.
	Undo bool `json:"undo,omitempty"`
	// BeyondVersions is true if the rollout changes what instances do not show, such as the Spot share.
	BeyondVersions bool `json:"opaque,omitempty"`

	// Every is true for a restart, which replaces the instances that have the source too.
	Every bool `json:"every,omitempty"`

	// SpecMovedOn is true if a refresh succeeded although the spec had moved on. AWS's history
	// then shows that another is needed, even if the group is still listed as it was.
	SpecMovedOn bool `json:"overtaken,omitempty"`

	// Direct is true if the group has the source before its refresh starts.
	Direct bool `json:"direct,omitempty"`

	// Aborted is true once the abort annotation has asked to stop the refresh.
	Aborted bool `json:"aborted,omitempty"`
	// Failure says why the provider stopped it for the sake of the group's nodes. Halted is
	// true if release 5844098 did, and found that it must not be rolled back.
	Failure string `json:"failure,omitempty"`
	Halted  bool   `json:"halted,omitempty"`

	// Awaited names a group in a lower wave that stopped while this rollout waited for it, and
	// AwaitedProofs is that group's count of proofs at the time.
	Awaited       string `json:"awaited,omitempty"`
	AwaitedProofs int64  `json:"awaitedProofs,omitempty"`
	// Insisted is true once a retry has sent the rollout ahead of what the lower waves have proved.
	Insisted bool `json:"insisted,omitempty"`
	// Cause, From and To word the rollout for the status and events.
	Cause string `json:"cause,omitempty"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`

	// The fields below outlive one rollout.

	// Retry, Abort and Restart are the values of those annotations that were last acted on.
	Restart string `json:"restart,omitempty"`
	Retry   string `json:"retry,omitempty"`
	Abort   string `json:"abort,omitempty"`

	// Suspended is true if the provider suspended the InstanceRefresh process for a pause.
	Suspended bool `json:"suspended,omitempty"`

	Replacement Replacement `json:"replacement,omitzero"`

	// Trials tells the later waves of a sequence what this group has not shown to be safe.
	Trials Trials `json:"trials,omitzero"`
	// Serial grows with each change. It tells whether the record or its copy in the status is newer.
	Serial int64 `json:"serial,omitempty"`
}

// Trials is what the rollouts of one group have shown.
type Trials struct {
	// Unproven holds digests of the settings that a rollout was to bring, and that the group has
	// not come to run since. Spaces separate them, so that the record stays comparable.
	Unproven string `json:"unproven,omitempty"`
	// Proofs counts how often the group has come to run a setting that was unproven.
	Proofs int64 `json:"proofs,omitempty"`
}
