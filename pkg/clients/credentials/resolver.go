// Package credentials turns a resource's provider config into the settings of
// an AWS client. It holds a namespaced ProviderConfig to a tenant's limits, and
// shares temporary credentials among all the resources that have one identity.
package credentials

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/secrets"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

// secretPurpose is what the Secret cache knows our Secret by. A config names at most one.
const secretPurpose = "credentials"

// An Identity is who calls AWS, and where.
type Identity struct {
	// Key is an opaque digest. Two keys are equal exactly when the credentials,
	// the role chain and the endpoint are, whatever the region or the config's name.
	Key string

	// Config makes SDK clients. When its credentials cannot be had, a call fails
	// with an *Error. Append to its APIOptions; do not replace them.
	Config aws.Config
}

// A Resolver finds the Identity of managed resources.
type Resolver struct {
	configs  *configs
	secrets  *secrets.Cache
	http     aws.HTTPClient
	endpoint string

	mu       sync.Mutex
	sessions map[sessionKey]*session
	users    wake.Index[sessionKey]
}

// Temporary credentials are good in every region of one partition, and in no other.
type sessionKey struct{ identity, partition string }

// An Option configures a Resolver.
type Option func(*Resolver)

// WithDefaultEndpoint sets the endpoint of every config that has none, tenants'
// included. An empty URL means AWS's own endpoints.
func WithDefaultEndpoint(url string) Option {
	return func(r *Resolver) { r.endpoint = url }
}

// NewResolver returns a Resolver. It watches each kind of config from the first
// time that a resource names it, so it can be made before the CRDs exist.
func NewResolver(mgr ctrl.Manager, s *secrets.Cache, opts ...Option) *Resolver {
	r := &Resolver{
		configs:  &configs{cache: mgr.GetCache(), watched: map[string]bool{}},
		secrets:  s,
		http:     newHTTPClient(),
		sessions: map[sessionKey]*session{},
	}
	for _, o := range opts {
		o(r)
	}
	return r
}

// Resolve returns the Identity that mg uses in a region. It reads caches only:
// STS is called when a client first needs the credentials. Whether or not it
// succeeds, t is woken when the config or its Secret is made, changed or deleted.
func (r *Resolver) Resolve(ctx context.Context, t wake.Target, mg resource.ModernManaged, region string) (Identity, error) {
	config, err := r.settings(ctx, t, mg)
	if err == nil && !regionPattern.MatchString(region) {
		// The region becomes part of a host name, to which tokens are sent.
		err = errors.New("spec.forProvider.region: must be the name of an AWS region, such as eu-west-1")
	}
	if err != nil {
		r.leaveSession(t)
		return Identity{}, err
	}
	key := config.key()
	s := r.joinSession(t, sessionKey{key, partition(region)}, config)
	return Identity{Key: key, Config: aws.Config{
		Region:       region,
		Credentials:  s.in(region),
		HTTPClient:   r.http,
		BaseEndpoint: optional(config.endpoint),
		APIOptions:   []func(*middleware.Stack) error{s.watchCalls},
	}}, nil
}

// Forget releases all that was kept for t.
func (r *Resolver) Forget(t wake.Target) {
	r.configs.users.Set(t)
	r.secrets.Release(t, secretPurpose)
	r.leaveSession(t)
}

func (r *Resolver) settings(ctx context.Context, t wake.Target, mg resource.ModernManaged) (*settings, error) {
	usedSecret := false
	defer func() {
		if !usedSecret {
			r.secrets.Release(t, secretPurpose)
		}
	}()

	name, spec, err := r.configs.get(ctx, t, mg)
	if err != nil {
		return nil, fmt.Errorf("spec.providerConfigRef: %w", err)
	}
	config, err := newSettings(name.Namespace, spec, func(key secretName) (map[string][]byte, error) {
		usedSecret = true
		return r.secrets.Get(ctx, t, secretPurpose, key)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if config.endpoint == "" {
		config.endpoint = r.endpoint
	}
	return config, nil
}

func (r *Resolver) joinSession(t wake.Target, key sessionKey, config *settings) *session {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drop(r.users.Set(t, key))
	s, ok := r.sessions[key]
	if !ok {
		s = newSession(func(ctx context.Context, region string) (aws.Credentials, error) {
			return config.fetch(ctx, r.http, region)
		})
		r.sessions[key] = s
	}
	return s
}

func (r *Resolver) leaveSession(t wake.Target) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drop(r.users.Set(t))
}

func (r *Resolver) drop(unused []sessionKey) {
	for _, key := range unused {
		delete(r.sessions, key)
	}
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
