package plan

// A Refresh remembers an instance refresh, because AWS offers no token that
// would make starting one idempotent.
type Refresh struct {
	// Target is the digest of the launch source to roll out.
	Target string `json:"target,omitempty"`

	// State is Owed, Started, or the status that AWS ended it with.
	State string `json:"state,omitempty"`

	// ID is AWS's ID for the refresh, once known.
	ID string `json:"id,omitempty"`

	// At is the Unix time of the start or, once it is seen, of the success.
	At int64 `json:"at,omitempty"`

	// These find the refresh while it has no ID: the ID of the group's previous
	// one, and a digest of the request, which had the template's name in place of
	// its ID if ByName.
	After   string `json:"after,omitempty"`
	Request string `json:"request,omitempty"`
	ByName  bool   `json:"byName,omitempty"`

	// Retry is the value that the retry annotation had at the start.
	Retry string `json:"retry,omitempty"`

	// Mixed is true if an earlier refresh stopped halfway.
	Mixed bool `json:"mixed,omitempty"`
}
