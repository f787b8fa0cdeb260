package invariants

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var errCut = errors.New("the connection to the API server was cut")

// A kubeGate stands between one life of the provider and the API server.
type kubeGate struct {
	*player

	next http.RoundTripper
	life int
}

// gate is called at each start of the provider.
func (p *player) gate(cfg *rest.Config) *rest.Config {
	cfg = rest.CopyConfig(cfg)
	var life int
	p.locked(func() { life = p.life })
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper { return &kubeGate{player: p, next: next, life: life} })
	return cfg
}

func (g *kubeGate) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		var err error
		if body, err = io.ReadAll(r.Body); errors.Join(err, r.Body.Close()) != nil {
			return nil, errCut
		}
		r = r.Clone(r.Context())
		r.Body = io.NopCloser(bytes.NewReader(body))
	}

	var kind faultKind
	var target *managed
	g.locked(func() {
		switch {
		case g.crashed || g.life != g.cloud.life:
			kind = crashBefore
		case r.Method != http.MethodGet && !strings.Contains(r.URL.Path, "/events"):
			kind = g.strike(kubeWrite)
			target = g.judgeRequest(r, body, kind)
		}
	})
	if target != nil {
		g.locked(func() { g.writing++ })
		defer g.locked(func() { g.writing, g.lastKubeWrite = g.writing-1, time.Now() })
	}
	switch {
	case kind == crashBefore, kind == serverError:
		return nil, errCut
	case kind == conflict && target != nil:
		// A real conflict: another client gets in first.
		label := fmt.Appendf(nil, `{"metadata":{"labels":{"touched":"%d"}}}`, time.Now().UnixNano())
		if err := g.world.Kube.Client.Patch(r.Context(), target.empty(),
			client.RawPatch(client.Merge.Type(), label)); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	reply, err := g.next.RoundTrip(r)
	if err == nil && (kind == lostReply || kind == crashAfter) {
		return nil, errors.Join(errCut, reply.Body.Close())
	}
	return reply, err
}

// judgeRequest returns the managed resource that a write is to, if any.
func (g *kubeGate) judgeRequest(r *http.Request, body []byte, kind faultKind) *managed {
	g.calls++
	for _, m := range g.resources {
		if !strings.Contains(r.URL.Path, "/"+m.plural+"/") {
			continue
		}
		var sent struct {
			Metadata     struct{ Generation int64 }
			Spec, Status json.RawMessage
		}
		switch err := json.Unmarshal(body, &sent); {
		case strings.HasSuffix(r.URL.Path, "/status"):
			// The status is the last write of a reconcile, so no later one acts on an older spec.
			m.reported = max(m.reported, sent.Metadata.Generation)
			m.saw(m.reported)
			status := facts{}
			status.flatten("", recast[any](sent.Status))
			g.note("status of the %s %s %.300s", m.noun, kind, fmt.Sprint(changes(m.status, status)))
			m.status = status
		case err != nil || sent.Spec != nil || r.Method != http.MethodPatch:
			g.violated(fmt.Errorf("invariant 5: %s %s may write the spec: %.200s", r.Method, r.URL.Path, body))
		default:
			_, annotations, _ := strings.Cut(strings.ReplaceAll(string(body), `\"`, ""), `"annotations":`)
			g.note("patch of the %s %s %.700s", m.noun, kind, annotations)
		}
		return m
	}
	if kind != "" {
		g.note("%s %s %s", r.Method, r.URL.Path, kind)
	}
	return nil
}
