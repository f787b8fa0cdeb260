package invariants

import (
	"fmt"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// A mishap is something that happens to the resources, or to their credentials, in Kubernetes.
type mishap string

const (
	stripRecord     mishap = "the record is stripped"
	backUpRecord    mishap = "the record is backed up"
	restoreRecord   mishap = "the record is restored from the backup"
	removeFinalizer mishap = "the finalizer is removed"
	rotateKey       mishap = "the access key is rotated"
	switchAccount   mishap = "the credentials are another account's"
)

const otherAccount = "210987654321"

// A backup is an old record, and how many wishes there had been when it was taken.
type backup struct {
	record string
	wishes int
}

// tamper tells the oracle of a mishap to the record, and returns the record to store, or "" for none.
func (s *subject) tamper(m mishap, record string) string {
	if m == backUpRecord {
		s.backup = backup{record, len(s.wishes)}
		return record
	}
	next := backup{}
	if m == restoreRecord {
		next = s.backup
	}
	if next.record != record {
		s.forgot, s.recalled = true, max(s.recalled, next.wishes)
	}
	return next.record
}

// accessKey changes with each start of the provider, and with each change of credentials.
func (c *cloud) accessKey() string { return fmt.Sprintf("%s%04d", c.keyPrefix(), c.keys) }

func (c *cloud) keyPrefix() string { return fmt.Sprintf("AKIAPROVIDER%04d", c.life) }

// newKey replaces the access key. The other account is used only once every resource has
// been seen at work in the first, because until then it would be as good a home.
func (c *cloud) newKey(m mishap) {
	c.keys++
	c.abroad = m == switchAccount && c.group.homed && (c.template.homed || len(c.template.wishes) == 0)
	c.registerKey()
	c.note("the access key changes, to another account's: %t", c.abroad)
}

func (c *cloud) registerKey() {
	if c.abroad {
		c.sim.RegisterKey(c.accessKey(), otherAccount)
	}
}

// refuses says whether AWS refuses every write to a subject, because the provider may be acting on a refused edit.
func (s *subject) refuses() bool { return s.inForce(func(w wish) bool { return w.refused }) }

// refusedOver marks a wish as refused. Whatever it declares and AWS does not already
// hold takes a write, and so never becomes the provider's.
func (w wish) refusedOver(live facts) wish {
	w.refused, w.void = true, map[string]bool{}
	for path, value := range w.declared {
		if (facts{path: value}).get(path) != live.get(path) && w.may(xpv2.ManagementActionUpdate) {
			w.void[unitOf(path)] = true
		}
	}
	return w
}

// unitOf returns the list entry that a path lies in, or else the path.
func unitOf(path string) string {
	if end := strings.LastIndex(path, "]"); end >= 0 {
		return path[:end+1]
	}
	return path
}
