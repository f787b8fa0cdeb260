package invariants

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/test/harness"
)

// silence outlasts a back-off, AWS's lag, and the second that records round times by.
var silence = timing.MaxRetry + timing.Lag + timing.Poll

// TestControllers runs each seed as a test of its own. A seed fixes the scenario
// but not the timing, so a failure may take some runs to repeat, and is not shrunk.
func TestControllers(t *testing.T) {
	first := rapidFlag("seed")
	for seed := first; seed < first+max(rapidFlag("checks")/10, 1); seed++ {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			s := scenarios.Example(seed)
			p := newPlayer(t, s)
			defer func() {
				if t.Failed() {
					t.Logf("To repeat: -run TestControllers -rapid.seed=%d -rapid.checks=1\ngroup %s, template %s, %+v\n%s", seed, s.Group,
						s.Template, s.Shape, p.report())
				}
			}()
			for _, r := range s.Rounds {
				p.play(r)
			}
		})
	}
}

type object interface {
	resource.Managed
	GetLastHandledReconcileAt() string
}

// A managed is a subject as Kubernetes has it.
type managed struct {
	*subject

	plural string
	empty  func() object

	// generation is that of the user's last edit, and reported the newest that the provider wrote a status for.
	generation, reported int64
	status               facts

	// finalizerRemoved is true from the finalizer's removal until it is seen again.
	finalizerRemoved bool
}

// A player plays a scenario against the real controllers.
type player struct {
	*cloud

	world     *harness.World
	resources [2]*managed
	targets   map[string]bool

	slowDelete bool

	// writing counts the writes to the API server that are under way.
	writing       int
	lastKubeWrite time.Time
}

func newPlayer(t *testing.T, s scenario) *player {
	t.Helper()
	k := cluster.Get(t)
	p := &player{cloud: newCloud(t.Context(), s), targets: map[string]bool{}}
	server := httptest.NewServer(p.cloud)
	t.Cleanup(server.Close)
	p.world = harness.New(t, k,
		harness.Options{Endpoint: server.URL, Timing: timing, Workers: 100, Wrap: p.gate, Stopped: true, ClusterID: "drawn"})

	id := metav1.ObjectMeta{Namespace: p.world.Namespace, Name: subjectName}
	p.owner = p.world.Owner(id.Name)
	p.resources = [2]*managed{
		{subject: p.group, plural: "autoscalinggroups", empty: func() object { return &v1beta1.AutoScalingGroup{ObjectMeta: id} }},
		{subject: p.template, plural: "launchtemplates", empty: func() object { return &v1beta1.LaunchTemplate{ObjectMeta: id} }},
	}
	p.world.Expect(p.furnish()).To(Succeed())
	if p.slowDelete = s.SlowDelete; p.slowDelete {
		p.holdDeletes(t)
	}
	p.start()
	return p
}

// start replaces the provider with one that has nothing in memory.
func (p *player) start() {
	p.world.Stop()
	var key string
	p.locked(func() {
		p.life++
		p.crashed, key = false, p.accessKey()
		p.registerKey()
		for _, m := range p.resources {
			m.saw(m.generation)
		}
		p.note("the provider starts")
	})
	p.world.Configure(p.world.Namespace, "default", key)
	p.world.Start()
}

// await polls until done returns nil. Meanwhile it restarts a provider that has
// crashed, and fails at once on a violation.
func (p *player) await(done func() error) {
	p.world.Eventually(func() error {
		var crashed bool
		var violations error
		p.locked(func() { crashed, violations = p.crashed, errors.Join(p.violations...) })
		if violations != nil {
			return StopTrying(violations.Error())
		}
		if crashed {
			p.start()
		}
		if err := done(); err != nil {
			return errors.New(err.Error()) // Gomega would print a joined error's insides.
		}
		return nil
	}).WithPolling(timing.Poll / 4).Should(Succeed())
}

func (p *player) play(r round) {
	p.locked(func() {
		p.round = r
		p.note("a round starts: one read in %d is stale by %s", r.StaleEvery, r.StaleBy)
	})
	for _, st := range r.Steps {
		p.take(st)
	}
	if r.Steps[len(r.Steps)-1].Delete {
		p.comeHome()
		p.awaitDeletion()
		return
	}
	// The last edit meets the faults too.
	p.allow(20)
	p.calm()
	p.comeHome()
	p.awaitRest()
	p.locked(p.settle)
}

func (p *player) take(st step) {
	p.locked(func() {
		if st.Fault != nil {
			p.faults = append(p.faults, *st.Fault)
		}
		if st.Outsider != nil {
			p.meddle(*st.Outsider)
		}
	})
	p.suffer(st.Mishap)
	if st.Group != nil {
		spec := withIDs(*st.Group, p.templateIDs)
		p.world.Expect(provide(p.ctx, p.world.Kube.Client, p.world.Namespace, p.targets, st.Referring.refer(&spec))).To(Succeed())
		apply(p, p.resources[0], groupWish(*st.Group), st.Refused, &spec.ManagedResourceSpec, &spec)
	}
	if st.Template != nil {
		spec := st.Template.DeepCopy()
		apply(p, p.resources[1], templateWish(*st.Template), st.Refused, &spec.ManagedResourceSpec, spec)
	}
	if st.Reverts {
		p.awaitRevert()
	}
	if st.Delete {
		p.delete()
	}
	p.allow(st.Calls)
}

// allow waits for some calls, unless the provider has none to make.
func (p *player) allow(calls int) {
	var before int
	p.locked(func() { before = p.calls })
	deadline := time.Now().Add(2*timing.Lag + timing.Poll)
	p.await(func() (err error) {
		p.locked(func() {
			if p.tend(); p.calls < before+calls && time.Now().Before(deadline) {
				err = errors.New("too few calls")
			}
		})
		return err
	})
}

// apply replaces a resource's spec, or creates the resource.
func apply[Spec any](p *player, m *managed, w wish, refused bool, common *xpv2.ManagedResourceSpec, spec *Spec) {
	common.ProviderConfigReference = &xpv2.ProviderConfigReference{Kind: "ProviderConfig", Name: "default"}
	members := recast[map[string]json.RawMessage](spec)
	members["managementPolicies"] = recast[json.RawMessage](w.policies) // Go would drop an empty list, which means paused.
	o, kube := m.empty(), p.world.Kube.Client
	gvk, err := kube.GroupVersionKindFor(o)
	p.world.Expect(err).NotTo(HaveOccurred())

	p.locked(func() { p.edit(m.subject, w, refused) })
	text := recast[json.RawMessage](members)
	if m.generation == 0 {
		annotations := map[string]string{}
		if m.origin.named() {
			annotations[meta.AnnotationKeyExternalName] = subjectName
		}
		manifest := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{"name":%q,"annotations":%s},"spec":%s}`,
			gvk.GroupVersion(), gvk.Kind, subjectName, recast[json.RawMessage](annotations), text)
		err = kube.Patch(p.ctx, o, client.RawPatch(types.ApplyPatchType, manifest), client.FieldOwner("user"))
	} else {
		// Only a write to the spec moves the generation.
		err = kube.Patch(p.ctx, o, client.RawPatch(types.JSONPatchType,
			fmt.Appendf(nil, `[{"op":"test","path":"/metadata/generation","value":%d},{"op":"replace","path":"/spec","value":%s}]`,
				m.generation, text)))
	}
	p.world.Expect(err).NotTo(HaveOccurred(), "invariant 5, or a spec that is not valid: %s", text)
	p.locked(func() {
		m.generation = o.GetGeneration()
		m.wishes[len(m.wishes)-1].generation = m.generation
		m.saw(m.reported)
	})
}

// awaitRest waits until AWS is right, and neither polls nor a requested reconcile write to it.
func (p *player) awaitRest() {
	// A reconcile that a loaded machine held up can end one silence, but not several.
	for range 3 {
		p.awaitSilence()
		asked := time.Now()
		p.requestReconcile()
		var wrote bool
		if p.locked(func() { wrote = p.lastWrite.After(asked) }); !wrote {
			return
		}
	}
	p.world.Expect(errors.New("invariant 1: each reconcile writes again")).To(Succeed())
}

func (p *player) requestReconcile() {
	token := fmt.Sprint(time.Now().UnixNano())
	for _, m := range p.resources {
		p.world.Annotate(m.empty(), meta.AnnotationKeyReconcileRequestedAt, token)
	}
	for _, m := range p.resources {
		p.await(func() error {
			o := m.empty()
			err := p.world.Kube.Client.Get(p.ctx, client.ObjectKeyFromObject(o), o)
			if err == nil && len(o.GetManagementPolicies()) > 0 && o.GetLastHandledReconcileAt() != token {
				return fmt.Errorf("invariant 1: the %s is not reconciled on demand", m.noun)
			}
			return err
		})
	}
}

func (p *player) awaitSilence() {
	var since time.Time
	var sweeps int
	p.await(func() (err error) {
		rolledOut := p.get(p.resources[0]).GetCondition(v1beta1.TypeRolledOut).Status
		p.locked(func() {
			p.advance()
			p.rolledOut = string(rolledOut)
			if err = p.converged(); err == nil && (p.lastWrite.After(since) || p.writing > 0 || p.lastKubeWrite.After(since)) {
				err = errors.New("invariant 1: the provider keeps writing")
			}
			for _, m := range p.resources {
				if err == nil && m.reported < m.generation {
					err = fmt.Errorf("invariant 1: the %s has no status for its last edit", m.noun)
				}
			}
			polling := len(p.group.latest().policies) > 0
			if err != nil || since.IsZero() {
				since, sweeps = time.Now(), p.sweeps
			}
			if err == nil && (time.Since(since) < silence || polling && p.sweeps < sweeps+3) {
				err = errors.New("invariant 1: the provider keeps writing, or has stopped polling")
			}
		})
		if err != nil {
			return err
		}
		return p.admitted()
	})
}

// admitted checks that the status agrees with the oracle.
func (p *player) admitted() error {
	for _, m := range p.resources {
		o := m.empty()
		if err := p.world.Kube.Client.Get(p.ctx, client.ObjectKeyFromObject(o), o); err != nil {
			return err
		}
		var w wish
		var exists bool
		p.locked(func() { w, exists = m.latest(), m.creates > 0 || m.origin != absent })
		synced := o.GetCondition(xpv2.TypeSynced)
		switch {
		case o.GetGeneration() != m.generation:
			return fmt.Errorf("invariant 5: the %s's spec was written", m.noun)
		case exists && w.may(xpv2.ManagementActionUpdate) && (synced.Status == corev1.ConditionTrue) == m.origin.foreign():
			return fmt.Errorf("invariant 1: the %s has Synced=%s: %s", m.noun, synced.Status, synced.Message)
		case !exists || !w.may(xpv2.ManagementActionUpdate) || m.origin.foreign():
		case len(o.GetFinalizers()) == 0:
			return fmt.Errorf("invariant 4: the %s has no finalizer", m.noun)
		case o.GetCondition(v1beta1.TypeReconciling).Reason == "Updating":
			return fmt.Errorf("invariant 7: the %s is at rest, but says: %s", m.noun, o.GetCondition(v1beta1.TypeReconciling).Message)
		default:
			m.finalizerRemoved = false
		}
	}
	return nil
}

func (p *player) delete() {
	var deletes errgroup.Group
	for _, m := range p.resources {
		unguarded := (m.finalizerRemoved || m.origin == adopted) && len(p.get(m).GetFinalizers()) == 0
		p.locked(func() {
			m.deleting, m.unguarded = true, unguarded
			p.note("the user deletes the %s", m.noun)
		})
		deletes.Go(func() error { return p.world.Kube.Client.Delete(p.ctx, m.empty()) })
	}
	p.world.Expect(deletes.Wait()).To(Succeed())
}

func (p *player) get(m *managed) object {
	o := m.empty()
	p.world.Expect(p.world.Kube.Client.Get(p.ctx, client.ObjectKeyFromObject(o), o)).To(Succeed())
	return o
}

// awaitDeletion leaves the faults on. A paused resource rightly stays. So does a group
// that lacks a declared termination hook, if its policies do not let the provider put it.
func (p *player) awaitDeletion() {
	p.await(func() error {
		p.locked(p.tend)
		for _, m := range p.resources {
			o := m.empty()
			err := p.world.Kube.Client.Get(p.ctx, client.ObjectKeyFromObject(o), o)
			lacksHook := strings.Contains(o.GetCondition(v1beta1.TypeDeletionBlocked).Message, "until AWS shows the termination hook")
			var stays bool
			p.locked(func() {
				m.stays = len(m.latest().policies) == 0 || lacksHook && !m.latest().may(xpv2.ManagementActionUpdate)
				stays = m.stays
			})
			if !kerrors.IsNotFound(err) && !stays {
				p.locked(func() { p.sim.Advance(p.hurry()) })
				return fmt.Errorf("invariant 4: the %s is not deleted: %v %v", m.noun, o.GetCondition(xpv2.TypeSynced),
					o.GetCondition(v1beta1.TypeDeletionBlocked))
			}
		}
		return nil
	})
	p.awaitCleanUp()
	p.world.Stop()
	p.locked(func() {
		p.advance()
		p.violated(p.leaks())
	})
	p.world.Expect(p.violations).To(BeEmpty())
}

// hurry skips a running refresh's waits. Skipping time at any other moment would hide stale reads.
func (p *player) hurry() time.Duration {
	if g, _ := p.region.Group(subjectName); len(g.Refreshes) > 0 && g.Refreshes[0].EndTime == nil {
		return 10 * time.Minute
	}
	return 0
}
