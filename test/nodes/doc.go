// Package nodes tests draining and the join gate. The API server, the scheduler and the
// controllers of Deployments and disruption budgets are real. The provider reaches the
// cluster with the shipped ClusterRole.
package nodes
