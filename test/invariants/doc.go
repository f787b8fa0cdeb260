// Package invariants holds the property tests. They draw specs, edits, other
// writers and faults from a seed, and check that:
//
//  1. once faults stop, AWS converges and the provider writes nothing more;
//  2. in External mode, no request after create carries a desired capacity;
//  3. what another party made stays, and what is not ours gets no write;
//  4. no group, template version or refresh is made twice, and none is leaked;
//  5. the spec is never written, and management policies are never overstepped;
//  6. a resource writes to no AWS account but its own;
//  7. at rest, the conditions tell the truth about a rollout and about work under way;
//  8. with nodes, no instance is released with a pod on it before its deadline, and no
//     mark of ours is left behind. TestDrains checks this one.
//
// The faults are errors, lost replies, crashes, stale reads, replies that are not
// AWS's, false absences and refused edits. In Kubernetes, the record is stripped or
// restored, the finalizer is removed, a delete races the create, and credentials change.
//
// TestControllers runs the real controllers on a real API server. TestPlanner
// runs only the engine, for a group, and so gets through far more specs. Both are
// judged from the simulator's state and requests, by rules written apart from
// the planner's.
//
// By default the seeds are fixed. -rapid.checks sets how many cases TestPlanner
// runs, from a random seed, and TestControllers runs a tenth as many.
// -rapid.seed sets the first seed.
package invariants
