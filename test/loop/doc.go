// Package loop tests the decisions of the replacement loop on a stepped clock: the real engine and SDK, the
// simulator, and a model in place of the nodes' cluster. testdata has a log of the steps of each example.
package loop
