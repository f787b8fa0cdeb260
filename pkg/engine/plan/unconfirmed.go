package plan

import (
	"slices"
	"strings"
)

// A key is recorded before the call that applies it, so that a crash leaks nothing. But
// AWS may refuse the call, and what it holds then is still another party's. So the key is
// unconfirmed until the call succeeds, or AWS shows something else than it did before.

// refused marks a key whose call AWS certainly did not carry out.
const refused = "refused"

// A Proposal is an unconfirmed key, and the path of the change that would confirm it.
type Proposal struct {
	Key  Key
	Path string
}

// Claim records a declared value that differs from AWS's. The field is the path of its
// change under forProvider, and observed is the Digest of AWS's value.
func (l *Ledger) Claim(k Key, field, observed string) {
	if l.Owns(k, observed) {
		l.Confirm(k)
		return
	}
	if l.Applied.Unconfirmed[k.id()] == refused {
		observed = refused // A retry then costs no write to Kubernetes.
	}
	l.Next.Add(k)
	l.Next.setUnconfirmed(k, observed)
	l.Next.Proposed = append(l.Next.Proposed, Proposal{Key: k, Path: Path(field)})
}

// Confirm records a declared value that AWS holds.
func (l *Ledger) Confirm(k Key) {
	l.Next.Add(k)
	delete(l.Next.Unconfirmed, k.id())
}

// Owns says whether we applied what AWS holds for k, of which observed is the Digest.
func (l *Ledger) Owns(k Key, observed string) bool {
	before, unconfirmed := l.Applied.Unconfirmed[k.id()]
	return l.Applied.Has(k) && (!unconfirmed || before != refused && before != observed)
}

// Accepted confirms the keys of changes that AWS has taken.
func (r *Record) Accepted(changes []Change) {
	for _, k := range r.proposedBy(changes) {
		delete(r.Unconfirmed, k.id())
	}
}

// Refused notes that changes were certainly not made.
func (r *Record) Refused(changes []Change) {
	for _, k := range r.proposedBy(changes) {
		r.setUnconfirmed(k, refused)
	}
}

// KeepProposed unlists the new keys that none of the changes is about to apply.
func (r *Record) KeepProposed(changes []Change, applied Record) {
	sent := r.proposedBy(changes)
	for _, p := range r.Proposed {
		if !slices.Contains(sent, p.Key) && !applied.Has(p.Key) {
			r.Remove(p.Key)
		}
	}
}

func (r *Record) proposedBy(changes []Change) []Key {
	var keys []Key
	for _, p := range r.Proposed {
		if slices.ContainsFunc(changes, func(c Change) bool { return c.Path == p.Path }) {
			keys = append(keys, p.Key)
		}
	}
	return keys
}

func (r *Record) setUnconfirmed(k Key, state string) {
	if r.Unconfirmed == nil {
		r.Unconfirmed = map[string]string{}
	}
	r.Unconfirmed[k.id()] = state
}

// listedUnconfirmed leaves out the marks of keys that are no longer in the record.
func (r Record) listedUnconfirmed() map[string]string {
	if len(r.Unconfirmed) == 0 {
		return nil
	}
	listed := map[string]string{}
	keep := func(list string, names []string) {
		for _, name := range names {
			if id := (Key{List: list, Name: name}).id(); r.Unconfirmed[id] != "" {
				listed[id] = r.Unconfirmed[id]
			}
		}
	}
	keep("", r.Fields)
	for list, names := range r.Keys {
		keep(list, names)
	}
	return listed
}

func (k Key) id() string {
	if k.List == "" {
		return k.Name
	}
	return k.List + "[" + k.Name + "]"
}

// ClaimFor records a declared block or list whose members have the given changes, which
// one call makes. It is ours at once if there are none, and otherwise with that call.
func (l *Ledger) ClaimFor(k Key, changes []Change, observed string) {
	if len(changes) == 0 {
		l.Confirm(k)
		return
	}
	l.Claim(k, strings.TrimPrefix(changes[0].Path, Path("")), observed)
}
