package plan

import (
	"slices"
	"strings"
)

// A Replacement is what the provider remembers while it replaces a group's nodes itself. Each
// step is decided afresh from AWS and the cluster, so this holds only what neither shows.
type Replacement struct {
	Run  Run  `json:"run,omitzero"`
	Loan Loan `json:"loan,omitzero"`

	// Previous is the launch source to go back to, as JSON. It stays until a rollout has reached its end, or been undone.
	Previous string `json:"previous,omitempty"`

	// Refused is a value of the annotation replace-instances that could not be carried out, and Refusal says why.
	Refused string  `json:"refused,omitempty"`
	Refusal string  `json:"refusal,omitempty"`
	Setback Setback `json:"setback,omitzero"`
}

// A Setback keeps retirements and repairs from being tried again at once, after one has failed.
type Setback struct {
	// Count is the number of failures in a row, and Until the Unix time of the next attempt.
	Count int   `json:"count,omitempty"`
	Until int64 `json:"until,omitempty"`
	// Source is the digest of the declared launch source. Another may work.
	Source  string `json:"source,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// A Run is one pass of the replacement loop over a group: a rollout, its way back, or a request.
type Run struct {
	ID string `json:"id,omitempty"`

	// Request is true for a run that is no part of a rollout.
	Request bool `json:"request,omitempty"`
	// Back is true once the run has failed or was aborted. Undo is true if it takes bad nodes away, for that reason or after an edit.
	Back bool `json:"back,omitempty"`
	Undo bool `json:"undo,omitempty"`
	// OneWay is true if there is no going back, and Restored once the group was given its previous source.
	OneWay   bool `json:"oneWay,omitempty"`
	Restored bool `json:"restored,omitempty"`

	// Old and Kept hold digests of the instances that were there at the start, and are to go or to stay. Any other is new.
	Old  Words `json:"old,omitempty"`
	Kept Words `json:"kept,omitempty"`
	// Zones holds how many instances each zone had then, as zone=count.
	Zones Words `json:"zones,omitempty"`
	// Total counts the instances to replace, and Inherited the spare capacity that an earlier run left.
	Total     int32 `json:"total,omitempty"`
	Inherited int32 `json:"inherited,omitempty"`

	// Going holds the IDs of the instances that are being drained, and Floor the capacity that was to stay when that began.
	Going Words `json:"going,omitempty"`
	Floor int32 `json:"floor,omitempty"`

	// Shedding is true if what is going is a spare that no old node is left for.
	Shedding bool `json:"shedding,omitempty"`

	// Progressed is true once an instance was ended, and Proven once pods have then run on a new node.
	Progressed bool `json:"progressed,omitempty"`
	Proven     bool `json:"proven,omitempty"`

	// Losses counts how often others have ended new instances while LostAt old ones were left. Lost has their digests.
	LostAt int32 `json:"lostAt,omitempty"`
	Losses int32 `json:"losses,omitempty"`
	Lost   Words `json:"lost,omitempty"`

	// Unfilled is true while AWS fails to launch.
	Unfilled bool `json:"unfilled,omitempty"`

	// Trial is true while an empty group is to show, with one instance, that its source works.
	Trial bool `json:"trial,omitempty"`
	// Flushed is true once the warm pool has no old instance.
	Flushed bool `json:"flushed,omitempty"`
	// ZonesTried is true once spares have failed to reach the zones of the nodes that are left.
	ZonesTried bool `json:"zonesTried,omitempty"`
	// Denied names an IAM action that AWS refused.
	Denied string `json:"denied,omitempty"`

	// Checkpoint counts the checkpoints that were passed.
	Checkpoint int `json:"checkpoint,omitempty"`
	// These are the Unix times at which the run came to a checkpoint, to protected instances, to its bake time and to its end.
	CheckpointAt int64 `json:"checkpointAt,omitempty"`
	ProtectedAt  int64 `json:"protectedAt,omitempty"`
	BakeAt       int64 `json:"bakeAt,omitempty"`
	ClosingAt    int64 `json:"closingAt,omitempty"`
}

// A Loan is what a replacement has changed on the group, and must put back.
type Loan struct {
	// Open is true from just before the first call until AWS shows that all is back.
	Open bool `json:"open,omitempty"`

	// Spare is the part of the desired capacity that is ours.
	Spare int32 `json:"spare,omitempty"`
	// Size is the desired capacity that our last call left, at the time At in Unix milliseconds.
	Size int32 `json:"size,omitempty"`
	At   int64 `json:"at,omitempty"`

	Min Bound `json:"min,omitzero"`
	Max Bound `json:"max,omitzero"`

	// Call is the next call, or one whose outcome is not known.
	Call Call `json:"call,omitzero"`
	// Ended holds the IDs of the instances that we terminated, for as long as AWS lists them.
	Ended Words `json:"ended,omitempty"`

	// Pool has the warm pool's own settings as JSON, while it is being emptied.
	Pool string `json:"pool,omitempty"`
}

// A Bound is a group's minimum or maximum size.
type Bound struct {
	// Own is the value to put back, and Set the last that we gave it. Held is true until it is back.
	Own  int32 `json:"own,omitempty"`
	Set  int32 `json:"set,omitempty"`
	Held bool  `json:"held,omitempty"`
}

// A Call changes a group's size, and so must be accounted for exactly once.
type Call struct {
	Kind CallKind `json:"kind,omitempty"`
	// Instance is the one to end.
	Instance string `json:"instance,omitempty"`
	// Size and Spare are the loan's afterwards.
	Size  int32 `json:"size,omitempty"`
	Spare int32 `json:"spare,omitempty"`
	// Sent is true if the call may have reached AWS.
	Sent bool `json:"sent,omitempty"`
}

// A CallKind says what a Call does.
type CallKind string

// The kinds.
const (
	// AddSpare raises the minimum, which lifts the desired capacity.
	AddSpare CallKind = "add"
	// CancelSpare lowers the maximum, to take back capacity that no instance stands for.
	CancelSpare CallKind = "cancel"
	EndInstance CallKind = "end"
)

// Words is a sorted set. Spaces separate its items, so that the record stays comparable.
type Words string

// WordsOf returns the set of some items.
func WordsOf(items ...string) Words {
	return Words(strings.Join(slices.Compact(slices.Sorted(slices.Values(items))), " "))
}

// Items returns the items in order.
func (w Words) Items() []string { return strings.Fields(string(w)) }

// Has says whether the set has an item.
func (w Words) Has(item string) bool {
	_, found := slices.BinarySearch(w.Items(), item)
	return found
}

// With returns the set with one more item.
func (w Words) With(item string) Words { return WordsOf(append(w.Items(), item)...) }

// Keep returns the set of the items for which keep says so.
func (w Words) Keep(keep func(string) bool) Words {
	return WordsOf(slices.DeleteFunc(w.Items(), func(item string) bool { return !keep(item) })...)
}
