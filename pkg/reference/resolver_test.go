package reference

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/wake"
)

const (
	upjetNamespaced = "ec2.aws.m.upbound.io"
	upjetCluster    = "ec2.aws.upbound.io"
	contribEC2      = "ec2.aws.crossplane.io"

	subnetsPath  = "spec.forProvider.vpcZoneIdentifier"
	templatePath = "spec.forProvider.launchTemplate.launchTemplateID"
)

var (
	pin       = &v1beta1.ReferencePolicy{Resolve: new(ifNotPresent)}
	optional  = &v1beta1.ReferencePolicy{Resolution: new(xpv2.ResolutionPolicyOptional)}
	private   = map[string]string{"tier": "private"}
	forbidden = kerrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))

	owner = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: "team-a", Name: "workers",
		OwnerReferences: []metav1.OwnerReference{{UID: "xr", Controller: new(true)}},
	}}
)

func sourceIn(t Target, group string) *source {
	return (&query{field: &Field{target: t}, apiGroup: group}).sources()[0]
}

func subnet(name, id string) object {
	return object{source: sourceIn(Subnet, upjetNamespaced), namespace: "team-a", name: name, value: id, labels: private}
}

func template(name, id, version string) object {
	return object{
		source: sourceIn(LaunchTemplate, v1beta1.Group), namespace: "team-a", name: name, value: id, version: version, labels: private,
	}
}

func (o object) with(change func(*object)) object {
	change(&o)
	return o
}

func (o object) beingDeleted() object {
	return o.with(func(o *object) { o.deleting = true })
}

func (o object) in(t Target, group string) object {
	s := sourceIn(t, group)
	return o.with(func(o *object) { o.source, o.namespace = s, s.scope(o.namespace) })
}

// A spec is the referring part of a group.
type spec struct {
	subnetRefs       []v1beta1.Reference
	subnetSelector   *v1beta1.Selector
	templateRef      *v1beta1.Reference
	templateSelector *v1beta1.Selector
	version          *string
	overrides        []v1beta1.Selector
}

// A step is one reconcile. Its result is the next one's previous.
type step struct {
	spec    spec
	objects []object
	// groups overrides the state of API groups. Ours and upjet's namespaced one are
	// readable, and the others absent.
	groups map[string]error

	want    string // the values written, in field order
	wantErr string
}

// run resolves against caches that hold the step's objects and have no watch.
func (s step) run(t *testing.T, previous []v1beta1.ResolvedReference) (string, []v1beta1.ResolvedReference, error) {
	r := &Resolver{kinds: map[*source]*kind{}, blocked: map[wake.Target][]*source{}}
	settled := make(chan struct{})
	close(settled)
	for _, row := range sources {
		for i := range row {
			err, ok := s.groups[row[i].group]
			if !ok && row[i].group != upjetNamespaced && row[i].group != v1beta1.Group {
				err = errNotInstalled
			}
			r.kinds[&row[i]] = &kind{source: &row[i], settled: settled, err: err, objects: map[string]map[string]*object{}}
		}
	}
	for _, o := range s.objects {
		r.kinds[o.source].put(&o)
	}

	var subnets []string
	var id *string
	version := s.spec.version
	overrides := make([]*string, len(s.spec.overrides))
	fields := []Field{
		Many(subnetsPath, Subnet, &subnets, s.spec.subnetRefs, s.spec.subnetSelector),
		One(templatePath, LaunchTemplate, &id, s.spec.templateRef, s.spec.templateSelector).WithVersion(&version),
	}
	for i := range overrides {
		fields = append(fields,
			One(fmt.Sprintf("spec.overrides[%d].launchTemplateID", i), LaunchTemplate, &overrides[i], nil, &s.spec.overrides[i]))
	}
	resolved, err := r.Resolve(t.Context(), new(wake.Queue).Target(types.NamespacedName{}), owner, fields, previous)
	for _, v := range append([]*string{id, version}, overrides...) {
		if v != nil {
			subnets = append(subnets, *v)
		}
	}
	return strings.Join(subnets, " "), resolved, err
}

func TestResolve(t *testing.T) {
	var (
		a, b       = subnet("a", "subnet-a"), subnet("b", "subnet-b")
		t1, t2     = template("t1", "lt-1", "1"), template("t2", "lt-2", "7")
		refsAB     = spec{subnetRefs: []v1beta1.Reference{{Name: "a"}, {Name: "b"}}}
		selectAll  = spec{subnetSelector: &v1beta1.Selector{MatchLabels: private}}
		refT1      = spec{templateRef: &v1beta1.Reference{Name: "t1"}}
		selectOne  = spec{templateSelector: &v1beta1.Selector{MatchLabels: private}}
		pinnedT1   = spec{templateRef: &v1beta1.Reference{Name: "t1", Policy: pin}}
		optionalB  = spec{subnetRefs: []v1beta1.Reference{{Name: "a"}, {Name: "b", Policy: optional}}}
		withOthers = map[string]error{upjetCluster: nil, contribEC2: nil}
		arm        = map[string]string{"arch": "arm"}
	)
	const (
		empty = ": referenced field was empty (referenced resource may not yet be ready): "
		get   = ": cannot get referenced resource: "
		list  = ": cannot list resources that match selector: "
		none  = ": no resources matched selector: "
		rbac  = ": apply the ClusterRole and binding in cluster/rbac/references.yaml"
	)

	cases := map[string]struct {
		reason string
		steps  []step
	}{
		"NothingToResolve": {"A spec of plain values has no entries.", []step{{objects: []object{a}}}},
		"Follows": {"A reference takes its target's value and version each time.", []step{
			{spec: refT1, objects: []object{t1}, want: "lt-1 1"},
			{spec: refT1, objects: []object{template("t1", "lt-9", "2")}, want: "lt-9 2"},
		}},
		"GivenVersion": {"A version that the user gave is left alone, and the target need not report one.", []step{
			{spec: spec{templateRef: refT1.templateRef, version: new("$Default")}, objects: []object{template("t1", "lt-1", "")},
				want: "lt-1 $Default"},
		}},
		"NoVersionYet": {"An ID alone would make AWS use $Default.", []step{
			{spec: refT1, objects: []object{template("t1", "lt-1", "")}, wantErr: templatePath + empty +
				"launchTemplateIDRef: LaunchTemplate team-a/t1"},
		}},
		"EveryFailureSorted": {"One message names them all, with real indexes.", []step{{
			spec:    spec{subnetRefs: refsAB.subnetRefs, templateRef: &v1beta1.Reference{Name: "workers"}},
			objects: []object{a, subnet("b", "")},
			wantErr: templatePath + get + "launchTemplateIDRef: LaunchTemplate team-a/workers not found; " + subnetsPath + empty +
				"vpcZoneIdentifierRefs[1]: Subnet team-a/b",
		}}},
		"NeverShrinks": {"A list is written whole or not at all.", []step{
			{spec: refsAB, objects: []object{a, b}, want: "subnet-a subnet-b"},
			{spec: refsAB, objects: []object{a}, wantErr: subnetsPath + get + "vpcZoneIdentifierRefs[1]: Subnet team-a/b not found"},
		}},
		"OtherNamespace": {"The default namespace is the owner's, and can be overridden.", []step{
			{spec: refT1, objects: []object{t1.with(func(o *object) { o.namespace = "net" })}, wantErr: templatePath + get +
				"launchTemplateIDRef: LaunchTemplate team-a/t1 not found"},
			{spec: spec{templateRef: &v1beta1.Reference{Name: "t1", Namespace: "net"}}, objects: []object{
				t1.with(func(o *object) { o.namespace = "net" }),
			}, want: "lt-1 1"},
		}},
		"TwoKinds": {"A name in two kinds needs apiGroup.", []step{
			{
				spec: spec{subnetRefs: []v1beta1.Reference{{Name: "a"}}}, groups: withOthers,
				objects: []object{a, subnet("a", "subnet-x").in(Subnet, contribEC2)},
				wantErr: subnetsPath + get + "vpcZoneIdentifierRefs[0]: Subnet team-a/a: the name a is found in ec2.aws.crossplane.io " +
					"and ec2.aws.m.upbound.io: set apiGroup to one of them",
			},
			{spec: spec{subnetRefs: []v1beta1.Reference{{Name: "a", APIGroup: contribEC2}}}, groups: withOthers, objects: []object{
				a, subnet("a", "subnet-x").in(Subnet, contribEC2),
			}, want: "subnet-x"},
		}},
		"UnknownGroup": {"Users cannot point the provider at other kinds, even optionally.", []step{{
			spec: spec{subnetRefs: []v1beta1.Reference{{Name: "a", APIGroup: "example.org", Policy: optional}}},
			wantErr: subnetsPath + get + "vpcZoneIdentifierRefs[0]: Subnet team-a/a: " +
				"apiGroup is example.org but must be one of ec2.aws.m.upbound.io, ec2.aws.upbound.io, ec2.aws.crossplane.io",
		}}},
		"NotInstalled": {"The remedy names the CRDs.", []step{{
			spec: selectAll, groups: map[string]error{upjetNamespaced: errNotInstalled},
			wantErr: subnetsPath + list + "vpcZoneIdentifierSelector: Subnet in namespace team-a: the kind is not installed: install a " +
				"provider that serves subnets.ec2.aws.m.upbound.io or subnets.ec2.aws.upbound.io or subnets.ec2.aws.crossplane.io",
		}}},
		"OneKindForbidden": {"The forbidden kind may hold more matches, so the rest are not enough.", []step{
			{
				spec: selectAll, objects: []object{a}, groups: map[string]error{upjetCluster: forbidden},
				wantErr: subnetsPath + list + "vpcZoneIdentifierSelector: Subnet in namespace team-a: RBAC forbids the provider to list " +
					"and watch subnets.ec2.aws.upbound.io" + rbac + ", or set apiGroup to search another kind only",
			},
			{spec: spec{subnetSelector: &v1beta1.Selector{APIGroup: upjetNamespaced}}, objects: []object{a}, groups: map[string]error{
				upjetCluster: forbidden,
			}, want: "subnet-a"},
		}},
		"OwnKindNeedsNoRBAC": {"Having another AWS provider installed must not break a reference to our own template.", []step{
			{spec: refT1, objects: []object{t1}, groups: map[string]error{upjetNamespaced: forbidden}, want: "lt-1 1"},
		}},
		"LostAccessDoesNotSwitchKinds": {"Revoking RBAC must not move a group to another template of the same name.", []step{
			{spec: refT1, objects: []object{t2.with(func(o *object) { o.name = "t1" }).in(LaunchTemplate, upjetNamespaced)},
				want: "lt-2 7"},
			{
				spec: refT1, objects: []object{t1}, groups: map[string]error{upjetNamespaced: forbidden},
				wantErr: templatePath + get + "launchTemplateIDRef: LaunchTemplate team-a/t1: RBAC forbids the provider to list and " +
					"watch launchtemplates.ec2.aws.m.upbound.io" + rbac + ", or set apiGroup to search another kind only",
			},
		}},
		"KindVanishes": {"A kind that is no longer served takes no subnet out of a list, unless another kind now has it.", []step{
			{spec: selectAll, groups: withOthers, objects: []object{a, b.in(Subnet, contribEC2)}, want: "subnet-a subnet-b"},
			{
				spec: selectAll, objects: []object{a},
				wantErr: subnetsPath + list + "vpcZoneIdentifierSelector: Subnet: the kind is not installed: " +
					"install a provider that serves subnets.ec2.aws.crossplane.io, or set apiGroup",
			},
			{spec: selectAll, objects: []object{a, b}, want: "subnet-a subnet-b"},
		}},
		"NoMatch": {"People mistake labels for AWS tags.", []step{{
			spec: spec{subnetSelector: &v1beta1.Selector{MatchLabels: arm}}, objects: []object{a},
			wantErr: subnetsPath + none +
				"vpcZoneIdentifierSelector: Subnet in namespace team-a with Kubernetes labels arch=arm (AWS tags are not searched)",
		}}},
		"MatchNotReady": {"A selector waits for every match, and names a few.", []step{{
			spec:    selectAll,
			objects: []object{a, subnet("c", ""), subnet("d", ""), subnet("e", ""), subnet("f", ""), subnet("g", ""), subnet("h", "")},
			wantErr: subnetsPath + empty +
				"vpcZoneIdentifierSelector: Subnet team-a/c, Subnet team-a/d, Subnet team-a/e, Subnet team-a/f, Subnet team-a/g and 1 more",
		}}},
		"SameValueTwice": {"Two resources may observe one subnet, and AWS wants it once.", []step{
			{spec: selectAll, objects: []object{a, subnet("b", "subnet-a")}, want: "subnet-a"},
		}},
		"SameController": {"Compositions select their own resources.", []step{{
			spec: spec{subnetSelector: &v1beta1.Selector{MatchControllerRef: new(true)}},
			objects: []object{
				a, b.with(func(o *object) { o.controller = "xr" }), subnet("c", "").with(func(o *object) { o.controller = "other" }),
			},
			want: "subnet-b",
		}}},
		"KeepsItsChoice": {"A new match must not roll the nodes, not even after a failure in between.", []step{
			{spec: selectOne, objects: []object{t2}, want: "lt-2 7"},
			{spec: selectOne, objects: []object{template("t1", "", ""), t2}, want: "lt-2 7"},
			{spec: selectOne, objects: []object{t1, template("t2", "", "")}, wantErr: templatePath + empty +
				"launchTemplateIDSelector: LaunchTemplate team-a/t2"},
			{spec: selectOne, objects: []object{t1, t2}, want: "lt-2 7"},
			{spec: selectOne, objects: []object{t1, t2.with(func(o *object) { o.labels = nil })}, want: "lt-1 1"},
		}},
		"EditedSelectorKeepsItsChoice": {"The choice stands for as long as it matches.", []step{
			{spec: selectOne, objects: []object{t2}, want: "lt-2 7"},
			{spec: spec{templateSelector: &v1beta1.Selector{}}, objects: []object{t1, t2}, want: "lt-2 7"},
		}},
		"ChoiceMovesWithItsOverride": {"Reordering overrides does not choose anew.", []step{
			{spec: spec{overrides: []v1beta1.Selector{{MatchLabels: private}}}, objects: []object{t2}, want: "lt-2"},
			{
				spec:    spec{overrides: []v1beta1.Selector{{MatchLabels: arm}, {MatchLabels: private}}},
				objects: []object{t1, t2, template("t3", "lt-3", "1").with(func(o *object) { o.labels = arm })}, want: "lt-3 lt-2",
			},
		}},
		"Pin": {"IfNotPresent holds the first result until the reference is edited.", []step{
			{spec: pinnedT1, objects: []object{t1}, want: "lt-1 1"},
			{spec: pinnedT1, objects: []object{template("t1", "lt-9", "2")}, want: "lt-1 1"},
			{spec: pinnedT1, want: "lt-1 1"},
			{spec: spec{templateRef: &v1beta1.Reference{Name: "t2", Policy: pin}}, objects: []object{t1, t2}, want: "lt-2 7"},
		}},
		"PinSurvivesFailure": {"A broken neighbour in the list does not release a pin.", []step{
			{spec: spec{subnetRefs: []v1beta1.Reference{{Name: "a", Policy: pin}}}, objects: []object{a}, want: "subnet-a"},
			{spec: spec{subnetRefs: []v1beta1.Reference{{Name: "b"}, {Name: "a", Policy: pin}}}, wantErr: subnetsPath + get +
				"vpcZoneIdentifierRefs[0]: Subnet team-a/b not found"},
			{spec: spec{subnetRefs: []v1beta1.Reference{{Name: "b"}, {Name: "a", Policy: pin}}}, objects: []object{b},
				want: "subnet-b subnet-a"},
		}},
		"Optional": {"It is left out until it resolves, and then never shrinks the list.", []step{
			{spec: optionalB, objects: []object{a}, want: "subnet-a"},
			{spec: optionalB, objects: []object{a, b}, want: "subnet-a subnet-b"},
			{spec: optionalB, objects: []object{a}, want: "subnet-a subnet-b"},
		}},
		"OptionalEdited": {"An optional reference that fails leaves its field as it was.", []step{
			{spec: refT1, objects: []object{t1}, want: "lt-1 1"},
			{spec: spec{templateRef: &v1beta1.Reference{Name: "t2", Policy: optional}}, objects: []object{t1}, want: "lt-1 1"},
		}},
		"OptionalUnreadable": {"After a restore nothing is remembered, and an unread cache is not an absent subnet.", []step{{
			spec: spec{subnetRefs: optionalB.subnetRefs[1:]}, groups: map[string]error{upjetNamespaced: errNotListed},
			wantErr: subnetsPath + get +
				"vpcZoneIdentifierRefs[0]: Subnet team-a/b: cannot read subnets.ec2.aws.m.upbound.io: the API server has not answered yet",
		}}},
		"DeletingTarget": {"It gains no new user, but a template's deletion waits for its groups, which must stay editable.", []step{
			{spec: refT1, objects: []object{t1.beingDeleted()}, wantErr: templatePath + get +
				"launchTemplateIDRef: LaunchTemplate team-a/t1 is being deleted"},
			{spec: refT1, objects: []object{t1}, want: "lt-1 1"},
			{spec: refT1, objects: []object{t1.beingDeleted()}, want: "lt-1 1"},
		}},
		"DeletingMatch": {"AWS cannot delete a subnet while the group launches into it, but the list is never emptied.", []step{
			{spec: selectAll, objects: []object{a, b}, want: "subnet-a subnet-b"},
			{spec: selectAll, objects: []object{a, b.beingDeleted()}, want: "subnet-a"},
			{
				spec: selectAll, objects: []object{a.beingDeleted()},
				wantErr: subnetsPath + none + "vpcZoneIdentifierSelector: Subnet in namespace team-a with Kubernetes labels tier=private " +
					"(AWS tags are not searched), other than Subnet team-a/a (being deleted)",
			},
		}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var previous []v1beta1.ResolvedReference
			for i, s := range tc.steps {
				got, resolved, err := s.run(t, previous)
				g.Expect(got).To(Equal(s.want), "step %d: %s", i, tc.reason)
				if s.wantErr == "" {
					g.Expect(err).NotTo(HaveOccurred(), "step %d: %s", i, tc.reason)
				} else {
					g.Expect(err).To(MatchError("cannot resolve references: "+s.wantErr), "step %d: %s", i, tc.reason)
					g.Expect(resolved).To(ConsistOf(previous), "step %d: a failure keeps the previous entries", i)
				}
				_, again, _ := s.run(t, resolved)
				g.Expect(again).To(Equal(resolved), "step %d: status must not change while nothing else does", i)
				previous = resolved
			}
		})
	}
}

func TestReferenceNames(t *testing.T) {
	g := NewWithT(t)
	f := Many("spec.forProvider.targetGroupARNs", TargetGroup, new([]string), []v1beta1.Reference{{Name: "a"}}, nil)
	g.Expect(f.queries(owner, nil)[0].label).To(Equal("targetGroupARNRefs[0]"))
	f = Many("spec.forProvider.networkInterfaces[1].groups", SecurityGroup, new([]string), nil, &v1beta1.Selector{})
	g.Expect(f.queries(owner, nil)[0].label).To(Equal("groupSelector"))
}
