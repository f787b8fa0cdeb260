package plan

// A Harm is a grade of harm. A higher one is worse, so max combines two.
type Harm int

// The levels.
const (
	// Harmless leaves running instances alone.
	Harmless Harm = iota

	// MayEndInstances lets AWS end running instances later, as a schedule or a new health check does.
	MayEndInstances
	// ReplacesInstances ends running instances, and launches others in their place.
	ReplacesInstances

	// TerminatesInstances ends running instances, and launches none in their place.
	TerminatesInstances

	// DeletesData removes what no edit of the spec can bring back, such as a template's versions.
	DeletesData
)

func (l Harm) String() string {
	return [...]string{"none", "may end instances", "replaces instances", "terminates instances", "deletes data"}[l]
}

// If returns the level if the condition holds, and otherwise Harmless.
func (l Harm) If(condition bool) Harm {
	if condition {
		return l
	}
	return Harmless
}

// Manner completes "AWS terminates instances".
func Manner(drained bool) string {
	if drained {
		return "once their nodes are drained"
	}
	return "without draining them"
}
