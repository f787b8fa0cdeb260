package nodes

import (
	"cmp"
	"context"
	"net/http"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	storageclient "k8s.io/client-go/kubernetes/typed/storage/v1"
	"k8s.io/client-go/rest"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

const (
	// requestTimeout bounds each request, because a worker waits for it.
	requestTimeout = 10 * time.Second
	// requestsAtOnce is how many requests one group has under way.
	requestsAtOnce = 16
	pageSize       = 250
)

// An api is the clients of one connection.
type api struct {
	core    *coreclient.CoreV1Client
	apps    *appsclient.AppsV1Client
	storage *storageclient.StorageV1Client
	reviews *authorizationclient.AuthorizationV1Client
	http    *http.Client
	// ctx ends with the connection, and bounds its watches.
	ctx context.Context

	attachments attachmentCache
}

// dial makes the clients. It sends nothing to the cluster.
func dial(ctx context.Context, a access) (*api, error) {
	configCtx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	cfg, err := a.config(configCtx)
	if err != nil {
		return nil, err
	}
	cfg = rest.CopyConfig(cfg)
	cfg.UserAgent, cfg.QPS, cfg.Burst, cfg.RateLimiter = "provider-aws-autoscaling/"+apis.Version(), 200, 400, nil
	cfg.ContentType, cfg.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeProtobuf+","+runtime.ContentTypeJSON
	cfg.WarningHandler, cfg.WarningHandlerWithContext = nil, rest.NoWarnings{}
	if cfg.Proxy == nil {
		cfg.Proxy = http.ProxyFromEnvironment // With a function here, client-go does not keep the transport for ever.
	}
	unusable := &problem{reasonInvalidAccess, "the cluster's address, certificate authority or client certificate cannot be used"}
	transport, err := rest.TransportFor(cfg)
	if err != nil {
		return nil, unusable
	}
	// A redirect would take the token elsewhere, perhaps over plain HTTP.
	c := &api{ctx: ctx, http: &http.Client{
		Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	var errs [4]error
	c.core, errs[0] = coreclient.NewForConfigAndClient(cfg, c.http)
	c.storage, errs[1] = storageclient.NewForConfigAndClient(cfg, c.http)
	c.reviews, errs[2] = authorizationclient.NewForConfigAndClient(cfg, c.http)
	c.apps, errs[3] = appsclient.NewForConfigAndClient(cfg, c.http)
	if cmp.Or(errs[:]...) != nil {
		return nil, unusable
	}
	return c, nil
}

func (c *api) close() { utilnet.CloseIdleConnectionsFor(c.http.Transport) }

// request makes one request within the time that it may take.
func request[T any](ctx context.Context, send func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return send(ctx)
}

// drainPermissions are what a drain cannot do without, beside listing and watching nodes.
var drainPermissions = []authorizationv1.ResourceAttributes{
	{Verb: "get", Resource: "nodes"},
	{Verb: "patch", Resource: "nodes"},
	{Verb: "list", Resource: "pods"},
	{Verb: "create", Resource: "pods", Subresource: "eviction"},
	{Verb: "delete", Resource: "pods"},
}

// missingPermissions names what the cluster would refuse, before a drain depends on it.
func (c *api) missingPermissions(ctx context.Context) (missing *problem, err error) {
	var names []string
	for _, p := range drainPermissions {
		review, err := request(ctx, func(ctx context.Context) (*authorizationv1.SelfSubjectAccessReview, error) {
			return c.reviews.SelfSubjectAccessReviews().Create(ctx,
				&authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &p}},
				metav1.CreateOptions{})
		})
		switch {
		case kerrors.IsForbidden(err) || kerrors.IsNotFound(err):
			return nil, nil // The cluster does not say, so only a drain's own requests can.
		case err != nil:
			return nil, explain("check the permissions", err)
		case review.Status.Allowed:
		case p.Subresource != "":
			names = append(names, p.Verb+" "+p.Resource+"/"+p.Subresource)
		default:
			names = append(names, p.Verb+" "+p.Resource)
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	return &problem{reasonForbidden, "the cluster does not let the provider " + v1beta1.BoundedList(names, ", ", len(names)) +
		": bind it to the ClusterRole in cluster/rbac/nodes.yaml"}, nil
}
