package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// RecordAnnotation holds a resource's Record.
const RecordAnnotation = v1beta1.Group + "/applied"

const recordVersion = 1

// A Record says what the provider applied to an AWS resource: names and keys,
// never values. Only what it lists is ever removed or reset.
type Record struct {
	Version int `json:"v"`

	// Name is the AWS resource that the record is about.
	Name string `json:"name,omitempty"`

	// ID tells that resource from an earlier or later one of the same name.
	ID string `json:"id,omitempty"`

	// Account is the AWS account that the resource is in, or that a create was sent to.
	Account string `json:"account,omitempty"`

	// Named is true if the provider, not the user, set the external name.
	Named bool `json:"named,omitempty"`

	// Owned is true once the resource has been seen with our owner tag.
	Owned bool `json:"owned,omitempty"`

	// Creating is true until what the create call could not carry has been sent.
	Creating bool `json:"creating,omitempty"`

	// Fields lists the enforced fields, sorted, by their path under forProvider.
	Fields []string `json:"fields,omitempty"`

	// Keys lists the enforced entries of each keyed list, sorted.
	Keys map[string][]string `json:"keys,omitempty"`

	// Unconfirmed marks the fields and entries above that AWS has not been seen to take
	// from us. Each has a digest of what AWS held before the call, or "refused".
	Unconfirmed map[string]string `json:"unconfirmed,omitempty"`

	// Proposed lists the unconfirmed keys that a plan would change. It is never stored.
	Proposed []Proposal `json:"-"`

	// Recreated is the record for the resource that a create may have made in this one's
	// place. It takes over once AWS shows another ID, so a false absence loses nothing.
	Recreated *Record `json:"recreated,omitempty"`

	// Absent lists what a plan dropped because AWS does not show it. It is never
	// stored: it lets those keys be kept while the read could be stale.
	Absent []Key `json:"-"`

	// JustReset lists the fields that were reset so recently that a read may not show it.
	// It is never stored: the engine keeps it in memory for that long.
	JustReset []Reset `json:"-"`

	// Launch is the digest of the launch source that needs no instance refresh.
	Launch string `json:"launch,omitempty"`

	// Refresh is the last instance refresh that the provider started or is about to.
	Refresh Refresh `json:"refresh,omitzero"`

	// Newest is the newest version of a launch template that AWS has shown.
	Newest Sighting `json:"newest,omitzero"`
	// Versions are the versions of a launch template that the next one may be built on.
	Versions Versions `json:"versions,omitzero"`
}

// Versions holds version numbers of a launch template.
type Versions struct {
	// Base is the last version that the provider made or took over.
	Base int64 `json:"base,omitempty"`
	// Adopted is the version that it took over, if another party made that.
	Adopted int64 `json:"adopted,omitempty"`
}

// A Reset is a field that was put back to its default, and the digest of the value that it had.
type Reset struct {
	Field, From string
}

// A Sighting is a version number, and the Unix time when it was first seen.
type Sighting struct {
	Number int64 `json:"number"`
	At     int64 `json:"at"`
}

// A Key names one thing in a Record: a field, or an entry of List.
type Key struct {
	List, Name string
}

// ParseRecord reads the annotation. An empty one is an empty record.
func ParseRecord(annotation string) (Record, error) {
	var r Record
	if annotation == "" {
		return r, nil
	}
	// A newer format may not decode at all, so its version is checked first.
	err := json.Unmarshal([]byte(annotation), &r)
	if r.Version > recordVersion {
		return Record{}, fmt.Errorf("it has version %d, and this release reads up to %d", r.Version, recordVersion)
	}
	if err != nil || r.Version < 1 {
		return Record{}, fmt.Errorf("it is not a version %d record", recordVersion)
	}
	return r, nil
}

// String returns the annotation's value.
func (r Record) String() string {
	r.Version, r.Unconfirmed = recordVersion, r.listedUnconfirmed()
	b, _ := json.Marshal(r) // Strings, numbers and booleans always encode.
	return string(b)
}

// Clone returns a deep copy.
func (r Record) Clone() Record {
	out := r.withoutKeys()
	out.Fields, out.Proposed = slices.Clone(r.Fields), r.Proposed
	for list, names := range r.Keys {
		out.set(list, slices.Clone(names))
	}
	return out
}

func (r Record) withoutKeys() Record {
	r.Fields, r.Keys, r.Absent, r.Proposed, r.Unconfirmed = nil, nil, nil, nil, maps.Clone(r.Unconfirmed)
	return r
}

// Has says whether the record lists k.
func (r Record) Has(k Key) bool { return slices.Contains(r.names(k.List), k.Name) }

// Add lists k.
func (r *Record) Add(k Key) {
	if !r.Has(k) {
		names := append(slices.Clone(r.names(k.List)), k.Name)
		slices.Sort(names)
		r.set(k.List, names)
	}
}

// Remove unlists k.
func (r *Record) Remove(k Key) {
	r.set(k.List, slices.DeleteFunc(slices.Clone(r.names(k.List)), func(n string) bool { return n == k.Name }))
}

func (r Record) names(list string) []string {
	if list == "" {
		return r.Fields
	}
	return r.Keys[list]
}

func (r *Record) set(list string, names []string) {
	switch {
	case list == "":
		r.Fields = names
	case len(names) == 0:
		delete(r.Keys, list)
	case r.Keys == nil:
		r.Keys = map[string][]string{list: names}
	default:
		r.Keys[list] = names
	}
}
