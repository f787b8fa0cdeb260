package nodes

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// A memory is what is kept of one group between reconciles.
type memory struct {
	uid types.UID
	arn string
	// since is when this process began to follow the group.
	since time.Time

	// group and warm are what AWS last showed. group is nil until then.
	group          *sdk.Group
	warm           []sdk.Instance
	missingSince   time.Time
	watchesPool    bool
	watchesTargets bool
	// unserved holds the instances that were seen launching, and never in service.
	unserved map[string]bool

	// These are keyed by the instance's ID.
	holds     map[string]*hold
	drains    map[string]*drain
	joins     map[string]*join
	heldCount int64
	// readySince is when a new instance's node was first seen with nothing but DaemonSet pods to wait for.
	readySince map[string]time.Time
	// joinsKnown is false while only the stored status has the joins.
	joinsKnown bool

	// notices and retirements are keyed by the instance's ID.
	notices     map[string]*notice
	retirements map[string]retirement
	// spotEra has the instances from when the group last had a share of Spot. spotVersion is true if one's template asks for Spot.
	spotEra     []sdk.Instance
	spotVersion bool
	series      *v1beta1.Repairs

	// trial is nil unless a replacement is under way.
	trial *trial

	cluster *cluster
	// lastAccess is the last that worked, and accessLost is when its Secret was first missed.
	lastAccess access
	accessLost time.Time
	// lastKubeconfig is what lastAccess was parsed from.
	lastKubeconfig []byte
	// confirmed is the address of the cluster that has shown a node of this group.
	confirmed string
	// rolloutCheck is the check of the cluster that the due rollout waits for.
	rolloutCheck checkNumber

	// unlistedSince and failedMarks are keyed by the node's name.
	unlistedSince map[string]time.Time
	failedMarks   map[string]failedMark
	// removedAt is since when the spec has had no nodes, and no drain has run.
	removedAt time.Time
	// last is the status of the last report, or the stored one until reported is true.
	last     v1beta1.NodesStatus
	reported bool
}

// A reconciliation is one reconcile of one group.
type reconciliation struct {
	*Controller
	*memory
	target  wake.Target
	work    *Work
	orders  Orders
	account *clients.Account
	log     logging.Logger
	now     time.Time

	// instances has those of the warm pool too. complete is false if some could not be read.
	instances []sdk.Instance
	complete  bool
	warmErr   error
	view      view
	// pods is nil unless they are needed and up to date. podProblem says why they cannot be read.
	pods         *podMirror
	podProblem   *problem
	readsTargets bool
	// refusals are the calls for notices that failed, and repairHold says why a repair must wait.
	refusals   []error
	repairHold *problem

	requeueMu sync.Mutex
	requeueAt time.Time
}

func (c *Controller) begin(target wake.Target, work *Work) *reconciliation {
	now, m := c.Clock.Now(), c.memory(target)
	if m == nil || m.uid != work.Resource.UID || m.arn != work.ARN {
		c.forget(target)
		stored := plan.OrZero(work.Resource.Status.Nodes)
		m = &memory{
			uid: work.Resource.UID, arn: work.ARN, since: now, last: stored, confirmed: stored.ConfirmedCluster,
			unserved: map[string]bool{}, holds: map[string]*hold{}, readySince: map[string]time.Time{},
			drains: map[string]*drain{}, joins: map[string]*join{}, failedMarks: map[string]failedMark{},
			notices: map[string]*notice{}, series: stored.Repairs,
		}
		c.mu.Lock()
		c.memories[target.NamespacedName] = m
		c.mu.Unlock()
	}
	return &reconciliation{
		Controller: c, memory: m, target: target, work: work, orders: plan.OrZero(work.Orders), now: now,
		account: c.Pool.Account(target, work.Account.Credentials()),
		log:     c.Log.WithValues("resource", target.String(), "externalName", work.Name),
	}
}

func (r *reconciliation) run(ctx context.Context) {
	if !r.readInstances() {
		return
	}
	r.readNotices()
	r.trackDrains()
	r.readCluster(ctx)
	r.trackTrial()
	r.trackJoins()
	findings := r.find(ctx)
	// Every leaving node is cordoned before any pod is evicted, so that no pod moves twice.
	if r.markNodes(ctx) {
		r.advanceDrains(ctx)
	}
	r.answerHooks(ctx)
	report := r.report(findings)
	r.last, r.reported = report.Status, true
	r.assigned.publish(r.target.NamespacedName, r.work, report)
	r.replaceNoticed(ctx)
}

// settings returns the spec's nodes block, or nil if that was removed.
func (r *reconciliation) settings() *v1beta1.Nodes { return r.work.Resource.Spec.ForProvider.Nodes }

// orderFor returns the order to drain an instance. It is empty if there is none.
func (r *reconciliation) orderFor(id string) DrainOrder {
	if n := slices.IndexFunc(r.orders.Drains, func(o DrainOrder) bool { return o.InstanceID == id }); n >= 0 {
		return r.orders.Drains[n]
	}
	return DrainOrder{}
}

// requeueBy makes sure that there is another reconcile by the given time. Tasks may call it.
func (r *reconciliation) requeueBy(at time.Time) {
	r.requeueMu.Lock()
	defer r.requeueMu.Unlock()
	if r.requeueAt.IsZero() || at.Before(r.requeueAt) {
		r.requeueAt = at
	}
}

// reached says whether a time has come. If not, there is another reconcile when it does.
func (r *reconciliation) reached(at time.Time) bool {
	if r.now.Before(at) {
		r.requeueBy(at)
		return false
	}
	return true
}

func (r *reconciliation) result() reconcile.Result {
	if r.requeueAt.IsZero() {
		return reconcile.Result{}
	}
	return reconcile.Result{RequeueAfter: max(r.requeueAt.Sub(r.Clock.Now()), time.Millisecond)}
}

// retryInterval is the wait before a refused or failed request to the cluster is made again.
func (r *reconciliation) retryInterval() time.Duration {
	return min(max(r.Timing.Poll/6, 250*time.Millisecond), 5*time.Second)
}

// stageBudget is how long a stage starts tasks, so that many drains delay no heartbeat.
const stageBudget = 500 * time.Millisecond

// inParallel runs tasks in their order, some at a time, and says whether it got to them all.
// If not, the group is reconciled again at once.
func (r *reconciliation) inParallel(width int, tasks []func()) bool {
	var running sync.WaitGroup
	defer running.Wait()
	slots, end := make(chan struct{}, width), r.Clock.Now().Add(stageBudget)
	for _, task := range tasks {
		if slots <- struct{}{}; r.Clock.Now().After(end) {
			r.requeueBy(r.now)
			return false
		}
		running.Go(func() {
			defer func() { <-slots }()
			task()
		})
	}
	return true
}
