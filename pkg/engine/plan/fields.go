package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
)

// Path returns the YAML path of a field under forProvider.
func Path(field string) string { return "spec.forProvider." + field }

// A Ledger applies the rules for who owns a field, and builds the next record
// on the way. Whatever no rule claims is left out of it, and so released.
type Ledger struct {
	// Applied is the stored record, and Next the one to store.
	Applied, Next Record
}

// NewLedger starts from a stored record.
func NewLedger(applied Record) *Ledger {
	return &Ledger{Applied: applied, Next: applied.withoutKeys()}
}

// Absent releases k because AWS does not show what was applied.
func (l *Ledger) Absent(k Key) { l.Next.Absent = append(l.Next.Absent, k) }

// A Delta collects the changes that one call will make.
type Delta struct {
	Changes []Change

	// released leaves the record once the call has succeeded.
	released []Key

	// reset holds the fields that the call puts back to their default.
	reset []Reset
}

// Changed says whether there is anything to do.
func (d *Delta) Changed() bool { return len(d.Changes) > 0 }

// Note adds a change to the field with the given path under forProvider.
func (d *Delta) Note(field, desired, observed string) {
	d.Changes = append(d.Changes, Change{Path: Path(field), Desired: desired, Observed: observed})
}

// Merge adds the changes of another delta.
func (d *Delta) Merge(other Delta) {
	d.Changes = append(d.Changes, other.Changes...)
	d.released = append(d.released, other.released...)
	d.reset = append(d.reset, other.reset...)
}

// ReleaseAfter keeps k in the record until the delta's call has succeeded.
func (d *Delta) ReleaseAfter(l *Ledger, k Key) {
	l.Next.Add(k)
	d.released = append(d.released, k)
}

// Release takes what the call removed out of the record. It is a Step's Succeeded.
func (d Delta) Release(r *Record) {
	for _, k := range d.released {
		r.Remove(k)
	}
	r.JustReset = slices.Concat(r.JustReset, d.reset)
}

// A Field is one setting, in the spec and in AWS. Nil means unset.
type Field[T any] struct {
	// Name is the field's path under forProvider.
	Name string

	// Declared is forProvider's value, and Initial is initProvider's.
	Declared, Initial *T

	// Observed is AWS's value.
	Observed *T

	// Default puts the field back when it is removed, and is what AWS means by
	// leaving it out. Nil if AWS cannot clear the field.
	Default *T
}

// Plan returns the value that AWS should hold, and whether that is a change.
func (f Field[T]) Plan(l *Ledger, d *Delta) (value *T, changed bool) {
	key, want, have := Key{Name: f.Name}, f.Declared, f.Observed
	if want == nil {
		if f.Initial != nil || f.Default == nil || !l.Applied.Has(key) {
			return f.inherited(l), false
		}
		want = f.Default
	}
	if have == nil {
		have = f.Default
	}
	switch settled := equality.Semantic.DeepEqual(want, have); {
	case f.Declared != nil && settled:
		l.Confirm(key)
		return want, false
	case f.Declared != nil:
		l.Claim(key, f.Name, Digest(have))
	case settled:
		l.Absent(key)
		return want, false
	case !l.Owns(key, Digest(have)):
		l.Absent(key)
		return f.Observed, false
	default:
		d.ReleaseAfter(l, key)
		d.reset = append(d.reset, Reset{Field: f.Name, From: Digest(have)})
	}
	d.Note(f.Name, Show(want), Show(f.Observed))
	return want, true
}

// inherited returns what to send for a field that is not ours, in a call that must carry it.
// A stale read can still show the value that we have just reset, which must not be sent back.
func (f Field[T]) inherited(l *Ledger) *T {
	if slices.ContainsFunc(l.Applied.JustReset, func(r Reset) bool { return r.Field == f.Name && r.From == Digest(f.Observed) }) {
		return f.Default
	}
	return f.Observed
}

// Entries is one keyed list, in the spec and in AWS.
type Entries[T any] struct {
	// Name is the list's path under forProvider.
	Name string

	// Key identifies an entry.
	Key func(T) string

	// Declared is forProvider's list, Initial is initProvider's, and Observed is AWS's.
	Declared, Initial, Observed []T

	// Settled says whether an entry needs no call; have is nil if AWS lacks it.
	// By default an entry is settled if it is present and equal.
	Settled func(want T, have *T) bool

	// Path returns an entry's path under forProvider. The default is Name[key].
	Path func(key string) string

	// AfterCreate is true if the create call may not have carried Initial.
	AfterCreate bool
}

// An Edit puts or removes one entry of a keyed list.
type Edit[T any] struct {
	Delta

	// Entry is the desired entry for a put, and the observed one for a removal.
	Entry T

	// Have is the entry that a put replaces, if any.
	Have *T
}

// Plan returns the entries to put and to remove. Those that others made are in neither.
func (e Entries[T]) Plan(l *Ledger) (put, remove []Edit[T]) {
	if e.Settled == nil {
		e.Settled = func(want T, have *T) bool { return have != nil && equality.Semantic.DeepEqual(want, *have) }
	}
	if e.Path == nil {
		e.Path = func(key string) string { return e.Name + "[" + key + "]" }
	}
	seen := map[string]bool{}
	for i, want := range slices.Concat(e.Declared, e.Initial) {
		key, declared := e.Key(want), i < len(e.Declared)
		if seen[key] || key == "" { // An unresolved reference leaves an entry without a key.
			continue
		}
		seen[key] = true
		have := e.observed(key)
		if !declared && (!e.AfterCreate || !l.Applied.Creating || have != nil) {
			continue
		}
		settled := e.Settled(want, have)
		if declared && settled {
			l.Confirm(Key{List: e.Name, Name: key})
		} else if declared {
			l.Claim(Key{List: e.Name, Name: key}, e.Path(key), Digest(have))
		}
		if !settled {
			edit := Edit[T]{Entry: want, Have: have}
			edit.Note(e.Path(key), Show(&want), Show(have))
			put = append(put, edit)
		}
	}
	for _, key := range l.Applied.Keys[e.Name] {
		switch have := e.observed(key); {
		case seen[key]:
		case have == nil || !l.Owns(Key{List: e.Name, Name: key}, Digest(have)):
			l.Absent(Key{List: e.Name, Name: key})
		default:
			edit := Edit[T]{Entry: *have}
			edit.Note(e.Path(key), Unset, Show(have))
			edit.ReleaseAfter(l, Key{List: e.Name, Name: key})
			remove = append(remove, edit)
		}
	}
	return put, remove
}

func (e Entries[T]) observed(key string) *T {
	if i := slices.IndexFunc(e.Observed, func(o T) bool { return e.Key(o) == key }); i >= 0 {
		return &e.Observed[i]
	}
	return nil
}

// Batches turns edits into steps of at most size entries each. It makes no step
// for no edits, which matters where AWS reads an empty list as "all". Parts that
// step gives are a fallback for a single entry.
func Batches[W, T any](edits []Edit[T], size int, step func(entries []T) Step[W]) []Step[W] {
	var steps []Step[W]
	for batch := range slices.Chunk(edits, size) {
		var d Delta
		entries := make([]T, len(batch))
		for i, e := range batch {
			d.Merge(e.Delta)
			entries[i] = e.Entry
		}
		s := step(entries)
		s.Changes, s.Succeeded = d.Changes, d.Release
		for i := range s.Parts {
			s.Parts[i].Changes, s.Parts[i].Succeeded = s.Changes, s.Succeeded
		}
		if len(batch) > 1 {
			s.Parts = Batches(batch, 1, step)
		}
		steps = append(steps, s)
	}
	return steps
}

// Set sorts a list whose order means nothing, for use as a Field. Empty is unset.
func Set(values []string) *[]string {
	return Ordered(slices.Compact(slices.Sorted(slices.Values(values))))
}

// Ordered returns a list for use as a Field. Empty is unset.
func Ordered[T any](values []T) *[]T {
	if len(values) == 0 {
		return nil
	}
	return &values
}

// NonZero returns nil for the zero value, for fields where that means unset.
func NonZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// OrZero returns what p points to, or the zero value.
func OrZero[T any](p *T) T {
	var zero T
	if p == nil {
		return zero
	}
	return *p
}
