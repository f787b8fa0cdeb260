// Package faults does to the real provider binary what clusters do: it kills the
// leader, restarts the API server, restores a backup and changes credentials. The
// provider serves a whole cluster, so each test has an API server of its own.
package faults
