package credentials

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// A configName names a ProviderConfig or, with no namespace, a ClusterProviderConfig.
type configName types.NamespacedName

func (n configName) String() string {
	if n.Namespace == "" {
		return v1beta1.ClusterProviderConfigKind + " " + n.Name
	}
	return v1beta1.ProviderConfigKind + " " + n.Namespace + "/" + n.Name
}

type missingConfigError configName

func (e missingConfigError) Error() string {
	return fmt.Sprintf("%s not found: create it in API group %s, or name another", configName(e), v1beta1.Group)
}

// Missing says whether Resolve failed because the provider config or its Secret does not exist.
func Missing(err error) bool {
	_, noConfig := errors.AsType[missingConfigError](err)
	return noConfig || kerrors.IsNotFound(err)
}

// configs reads provider configs from the manager's cache, and wakes their users.
type configs struct {
	cache cache.Cache
	users wake.Index[configName]

	mu      sync.Mutex
	watched map[string]bool
}

func (c *configs) get(ctx context.Context, t wake.Target, mg resource.ModernManaged) (configName, *v1beta1.ProviderConfigSpec, error) {
	ref := mg.GetProviderConfigReference()
	if ref == nil {
		return configName{}, nil, errors.New("must name a provider config")
	}
	var (
		name = configName{Name: ref.Name}
		obj  client.Object
		spec *v1beta1.ProviderConfigSpec
	)
	switch {
	case ref.Kind == v1beta1.ClusterProviderConfigKind:
		pc := &v1beta1.ClusterProviderConfig{}
		obj, spec = pc, &pc.Spec
	case ref.Kind == v1beta1.ProviderConfigKind && mg.GetNamespace() != "":
		pc := &v1beta1.ProviderConfig{}
		obj, spec, name.Namespace = pc, &pc.Spec, mg.GetNamespace()
	default:
		return name, nil,
			fmt.Errorf("kind must be %s or %s, not %q", v1beta1.ClusterProviderConfigKind, v1beta1.ProviderConfigKind, ref.Kind)
	}

	c.users.Set(t, name)
	if err := c.watch(ctx, ref.Kind, obj); err != nil {
		return name, nil, fmt.Errorf("cannot watch %s: %w", name, err)
	}
	err := c.cache.Get(ctx, client.ObjectKey(name), obj)
	if kerrors.IsNotFound(err) {
		return name, nil, missingConfigError(name)
	}
	if err != nil {
		return name, nil, fmt.Errorf("cannot get %s: %w", name, err)
	}
	return name, spec, nil
}

func (c *configs) watch(ctx context.Context, kind string, obj client.Object) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watched[kind] {
		return nil
	}
	informer, err := c.cache.GetInformer(ctx, obj, cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(obj any, initial bool) {
			// Every read comes after the initial list.
			if !initial {
				c.wake(obj)
			}
		},
		UpdateFunc: func(before, after any) {
			// status.users changes with every new user, and must not wake the others.
			b, bOK := before.(client.Object)
			a, aOK := after.(client.Object)
			if !bOK || !aOK || a.GetGeneration() != b.GetGeneration() || a.GetUID() != b.GetUID() {
				c.wake(after)
			}
		},
		DeleteFunc: c.wake,
	})
	c.watched[kind] = err == nil
	return err
}

func (c *configs) wake(obj any) {
	if name, err := toolscache.DeletionHandlingObjectToName(obj); err == nil {
		c.users.Wake(configName(name.AsNamespacedName()))
	}
}
