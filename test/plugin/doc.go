// Package plugin tests the kubectl-asg binary on a real API server, beside the real
// controllers and the AWS simulator.
//
// Two tests are properties over drawn specs: that the writes which plan predicts are
// the ones that the provider sends, and that an import is adopted with the owner tags
// alone. -seed and -cases draw others.
package plugin
