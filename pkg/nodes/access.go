package nodes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

const (
	secretPurpose = "kubeconfig"
	// deletedTogether is how long after its kubeconfig a group may be deleted, and still use it.
	deletedTogether = 10 * time.Minute
)

// An access is one way into one cluster.
type access struct {
	// key is equal for two accesses only if each holds all of the other's credentials.
	key [sha256.Size]byte
	// address tells the cluster from others, whatever the credentials.
	address string
	config  func(context.Context) (*rest.Config, error)
}

func accessKey(source v1beta1.ClusterSource, parts ...string) [sha256.Size]byte {
	data, _ := json.Marshal(append(parts, string(source))) // Strings always encode.
	return sha256.Sum256(data)
}

// readCluster connects to the group's cluster, and takes a view of its nodes.
func (r *reconciliation) readCluster(ctx context.Context) {
	wanted := plan.OrZero(r.work.Resource.Status.Nodes).Cluster
	if s := r.settings(); s != nil {
		wanted = s.NodeCluster
	}
	a, err := r.findAccess(ctx, wanted)
	if err != nil {
		r.clusters.leave(r.target)
		r.useCluster(nil)
		r.view = view{problem: &problem{reasonInvalidAccess, err.Error()}}
		return
	}
	r.useCluster(r.clusters.join(r.target, a, interest{arn: r.arn, instances: r.instances,
		rolling: r.orders.Due || r.orders.Run != "", pods: r.needsAllPods()}))
	r.view = r.cluster.view(r.arn, r.instances)
	if r.needsAllPods() {
		r.pods, r.podProblem = r.cluster.mirroredPods()
		r.requeueBy(r.now.Add(min(r.retryInterval(), time.Second))) // A busy cluster's pods would wake every group all the time.
	}
	r.recallNotices()
	for _, d := range r.drains {
		r.noteNode(d)
	}
	switch {
	case len(r.view.nodes) > 0:
		r.confirmed = r.cluster.address
	case r.view.readable() && slices.ContainsFunc(r.instances, inService):
		r.view.api, r.view.problem = nil, &problem{reasonNoNodes,
			"the cluster has a node for none of the group's instances in service: check that " + plan.Path("nodes") +
				" leads to their cluster, and that its nodes have a providerID"}
	}
}

// needsAllPods says whether new nodes are being judged.
func (r *reconciliation) needsAllPods() bool {
	return r.orders.Run != "" || slices.ContainsFunc(r.draining(), func(d *drain) bool { return d.awaitsNode })
}

// useCluster drops the checks that were asked of the previous connection, if it has changed.
func (r *reconciliation) useCluster(c *cluster) {
	if r.cluster == c {
		return
	}
	r.cluster, r.rolloutCheck = c, 0
	for _, d := range r.drains {
		d.stopWatch()
		d.check = 0
	}
}

func (r *reconciliation) findAccess(ctx context.Context, c v1beta1.NodeCluster) (access, error) {
	if c.Source == v1beta1.ClusterSourceSecret && c.KubeconfigSecretRef != nil {
		a, err := r.secretAccess(ctx, *c.KubeconfigSecretRef)
		if err != nil {
			return a, fmt.Errorf("%s: %w", plan.Path("nodes.kubeconfigSecretRef"), err)
		}
		return a, nil
	}
	r.Secrets.Forget(r.target)
	r.lastAccess = access{}
	switch c.Source {
	case v1beta1.ClusterSourceEKS:
		return eksAccess(r.account, c.EKSClusterName), nil
	case v1beta1.ClusterSourceInCluster:
		// The API server checks this in the spec, but c may come from the status.
		if plan.OrZero(r.work.Resource.GetProviderConfigReference()).Kind != v1beta1.ClusterProviderConfigKind {
			return access{}, errors.New(plan.Path("nodes.source") + ": InCluster needs a ClusterProviderConfig")
		}
		own := r.ownConfig
		return access{key: accessKey(c.Source), address: plan.Digest(own.Host), config: func(context.Context) (*rest.Config, error) {
			return own, nil
		}}, nil
	default:
		return access{}, errors.New(plan.Path("nodes") + ": no cluster is named")
	}
}

func (r *reconciliation) secretAccess(ctx context.Context, ref v1beta1.KubeconfigSecretRef) (access, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	data, err := r.Secrets.Get(ctx, r.target, secretPurpose, types.NamespacedName{Namespace: r.target.Namespace, Name: ref.Name})
	if kerrors.IsNotFound(err) {
		// Deleting a namespace deletes its Secrets at once, and its groups still have nodes to drain.
		r.accessLost = cmp.Or(r.accessLost, r.now)
		if mg := r.work.Resource; r.lastAccess.config != nil && meta.WasDeleted(mg) &&
			mg.DeletionTimestamp.Sub(r.accessLost) < deletedTogether {
			return r.lastAccess, nil
		}
	}
	if err != nil {
		return access{}, err
	}
	r.accessLost = time.Time{}
	text, ok := data[ref.Key]
	if !ok {
		r.lastAccess = access{}
		return access{}, fmt.Errorf("the Secret %s has no key %s", ref.Name, ref.Key)
	}
	if !slices.Equal(text, r.lastKubeconfig) || r.lastAccess.config == nil {
		r.lastKubeconfig = text
		r.lastAccess, err = kubeconfigAccess(text)
	}
	return r.lastAccess, err
}
