// Package harm grades what an AWS call costs the user beyond the change that it makes.
package harm

// A Level is a grade of harm. A higher one is worse, so max combines two.
type Level int

// The levels.
const (
	// None leaves running instances alone.
	None Level = iota

	// MayEndInstances lets AWS end running instances later, as a schedule or a new health check does.
	MayEndInstances
	// ReplacesInstances ends running instances, and launches others in their place.
	ReplacesInstances

	// TerminatesInstances ends running instances, and launches none in their place.
	TerminatesInstances

	// DeletesData removes what no edit of the spec can bring back, such as a template's versions.
	DeletesData
)

func (l Level) String() string {
	return [...]string{"none", "may end instances", "replaces instances", "terminates instances", "deletes data"}[l]
}

// If returns the level if the condition holds, and otherwise None.
func (l Level) If(condition bool) Level {
	if condition {
		return l
	}
	return None
}

// Manner completes "AWS terminates instances".
func Manner(drained bool) string {
	if drained {
		return "once their nodes are drained"
	}
	return "without draining them"
}
