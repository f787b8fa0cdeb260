package plan

import "strings"

// ClaimFor records a declared block or list whose members have the given changes, which
// one call makes. It is ours at once if there are none, and otherwise with that call.
func (l *Ledger) ClaimFor(k Key, changes []Change, observed string) {
	if len(changes) == 0 {
		l.Confirm(k)
		return
	}
	l.Claim(k, strings.TrimPrefix(changes[0].Path, Path("")), observed)
}
