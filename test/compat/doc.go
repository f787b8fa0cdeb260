// Package compat checks that what was written against the release still works:
// its CRDs, flags and examples, and the digests that it stored.
// test/upgrade covers what only a running provider shows.
package compat
