package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/awsread"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/plugin/preview"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/rollout"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/template"
)

// A fleetRow is one group at a glance. docs/plugin.md documents its JSON.
type fleetRow struct {
	Namespace       string `json:"namespace"`
	Name            string `json:"name"`
	NeedsPerson     bool   `json:"needsPerson"`
	DesiredCapacity *int32 `json:"desiredCapacity,omitempty"`
	MinSize         *int32 `json:"minSize,omitempty"`
	MaxSize         *int32 `json:"maxSize,omitempty"`
	Instances       int32  `json:"instances"`
	ReadyNodes      *int32 `json:"readyNodes,omitempty"`
	// Image is the one that the group launches now.
	Image    v1beta1.Image        `json:"image,omitzero"`
	Sequence string               `json:"sequence,omitempty"`
	Wave     *int32               `json:"wave,omitempty"`
	Rollout  xpv2.ConditionReason `json:"rollout,omitempty"`
	Message  string               `json:"message,omitempty"`

	group   *v1beta1.AutoScalingGroup
	urgency int
}

// concerns lists the conditions that a row can quote, the most urgent first.
var concerns = []struct {
	condition   xpv2.ConditionType
	status      corev1.ConditionStatus
	needsPerson bool
}{
	{v1beta1.TypeStalled, corev1.ConditionTrue, true},
	{v1beta1.TypeDrainBlocked, corev1.ConditionTrue, true},
	{v1beta1.TypeClusterReachable, corev1.ConditionFalse, true},
	{xpv2.TypeSynced, corev1.ConditionFalse, false},
	{v1beta1.TypeRolledOut, corev1.ConditionFalse, false},
	{v1beta1.TypeNodesReady, corev1.ConditionFalse, false},
	{v1beta1.TypeChangesHeld, corev1.ConditionTrue, false},
	{xpv2.TypeReady, corev1.ConditionFalse, false},
}

func newFleetRow(g *v1beta1.AutoScalingGroup) *fleetRow {
	o := &g.Status.AtProvider
	r := &fleetRow{
		Namespace: g.Namespace, Name: g.Name, DesiredCapacity: o.DesiredCapacity, MinSize: o.MinSize, MaxSize: o.MaxSize,
		Instances: plan.OrZero(o.Instances).Total, Rollout: g.GetCondition(v1beta1.TypeRolledOut).Reason, group: g, urgency: len(concerns),
	}
	if g.Status.Nodes != nil {
		r.ReadyNodes = &g.Status.Nodes.Ready
	}
	if place := rollout.Sequence(g); place.Name != "" {
		r.Sequence, r.Wave = place.Name, &place.Wave
	}
	for i, concern := range slices.Backward(concerns) {
		if c := g.GetCondition(concern.condition); c.Status == concern.status {
			r.urgency, r.NeedsPerson, r.Message = i, concern.needsPerson, cmp.Or(c.Message, string(c.Reason))
		}
	}
	// Nothing is wrong with these, but nothing goes on until someone acts.
	r.NeedsPerson = r.NeedsPerson || r.Rollout == v1beta1.ReasonPaused || r.Rollout == v1beta1.ReasonOutdatedInstances ||
		g.GetCondition(v1beta1.TypeChangesHeld).Reason == v1beta1.ReasonUndrained
	return r
}

func (r *fleetRow) rank() int {
	if r.NeedsPerson {
		return r.urgency
	}
	return r.urgency + len(concerns)
}

// source returns the version of the group's main template, which has no ID if there is none.
func (r *fleetRow) source() rollout.VersionRef {
	o := &r.group.Status.AtProvider
	all := append(rollout.TemplatesIn(o.LaunchTemplate, o.MixedInstancesPolicy), &v1beta1.LaunchTemplateSpecification{})
	return rollout.VersionRef{
		ID: plan.OrZero(all[0].LaunchTemplateID), Name: plan.OrZero(all[0].LaunchTemplateName),
		Version: cmp.Or(plan.OrZero(all[0].Version), "$Default"),
	}
}

func (r *fleetRow) cells() []string {
	number := func(n *int32) string {
		if n == nil {
			return ""
		}
		return strconv.Itoa(int(*n))
	}
	var age, wave string
	if created := r.Image.CreationDate; created != nil {
		age = duration.ShortHumanDuration(time.Since(created.Time))
	}
	if r.Wave != nil {
		wave = r.Sequence + "/" + number(r.Wave)
	}
	message := r.Message
	if r.NeedsPerson {
		message = "needs a person: " + message
	}
	return []string{
		r.Namespace, r.Name, number(r.DesiredCapacity), number(r.MinSize), number(r.MaxSize), plan.OrZero(r.group.Status.Nodes).Summary,
		r.Image.ID, age, wave, string(r.Rollout), message,
	}
}

// fleet prints a row for each group. Only the images come from AWS, and the rows stand without it.
func (a *app) fleet(ctx context.Context, s selection, asJSON bool) error {
	kube, err := a.kube.connect()
	if err != nil {
		return err
	}
	groups, err := a.listGroups(ctx, kube, s)
	if err != nil {
		return err
	}
	rows := make([]*fleetRow, len(groups))
	for i, g := range groups {
		rows[i] = newFleetRow(g)
	}
	slices.SortStableFunc(rows, func(x, y *fleetRow) int { return cmp.Compare(x.rank(), y.rank()) })
	namespace, where := a.scope(s)
	if unread := a.readImages(ctx, rows); len(unread) > 0 {
		imagesFromTemplates(ctx, kube, namespace, unread)
	}

	switch {
	case asJSON:
		e := json.NewEncoder(a.Out)
		e.SetIndent("", "  ")
		return e.Encode(struct {
			FormatVersion int         `json:"formatVersion"`
			Groups        []*fleetRow `json:"groups"`
		}{1, rows})
	case len(rows) == 0:
		a.say("No AutoScalingGroup was found in %s.", where)
		return nil
	}
	header, first := "NAME SIZE MIN MAX NODES IMAGE IMAGE-AGE WAVE ROLLOUT MESSAGE", 1
	if s.allNamespaces {
		header, first = "NAMESPACE "+header, 0
	}
	table := make([][]string, len(rows))
	for i, r := range rows {
		table[i] = r.cells()[first:]
	}
	a.printRows(header, table)
	return nil
}

// readImages asks AWS once for each region, and returns the rows whose image it did not learn.
func (a *app) readImages(ctx context.Context, rows []*fleetRow) []*fleetRow {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *fleetRow) bool { return r.source().ID == "" })
	if len(rows) == 0 {
		return nil
	}
	session, err := a.connectAWS(ctx)
	if err != nil {
		a.say("warning: cannot read the images: %s", err)
		return rows
	}
	byRegion := map[string][]*fleetRow{}
	for _, r := range rows {
		byRegion[r.group.Spec.ForProvider.Region] = append(byRegion[r.group.Spec.ForProvider.Region], r)
	}
	for _, region := range slices.Sorted(maps.Keys(byRegion)) {
		if err := readImagesIn(ctx, session.Account(ctx, region), byRegion[region]); err != nil {
			a.say("warning: cannot read all images in %s: %s", region, awsread.WithRemedy(err, region))
		}
	}
	return slices.DeleteFunc(rows, func(r *fleetRow) bool { return r.Image.ID != "" })
}

func readImagesIn(ctx context.Context, account *clients.Account, rows []*fleetRow) error {
	caller, err := account.ID(ctx)
	if err != nil {
		return err
	}
	var versions []rollout.VersionRef
	var elsewhere error
	for _, r := range rows {
		if preview.AccountOf(r.group) == caller {
			versions = append(versions, r.source())
		} else {
			elsewhere = fmt.Errorf("some groups are not in account %s, which your credentials are for", caller)
		}
	}
	images, err := template.ImagesOf(ctx, account, versions)
	for _, r := range rows {
		r.Image = images[r.source()]
	}
	return cmp.Or(err, elsewhere)
}

// imagesFromTemplates fills in the rows that are on the version that a LaunchTemplate shows.
func imagesFromTemplates(ctx context.Context, kube client.Client, namespace string, rows []*fleetRow) {
	var list v1beta1.LaunchTemplateList
	_ = kube.List(ctx, &list, client.InNamespace(namespace)) // A warning has said that images may be missing.
	for i := range list.Items {
		s := &list.Items[i].Status
		shown := v1beta1.Image{ID: plan.OrZero(plan.OrZero(s.AtProvider.LaunchTemplateData).ImageID)}
		for _, r := range rows {
			if source := r.source(); source.ID == s.AtProvider.ID && source.Version == strconv.FormatInt(s.AtProvider.LatestVersion, 10) {
				r.Image = *cmp.Or(plan.OrZero(s.Image).Current, &shown)
			}
		}
	}
}
