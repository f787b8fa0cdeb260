// Package upgrade runs the release's provider, and then has today's take over
// its cluster and its simulated AWS.
package upgrade
