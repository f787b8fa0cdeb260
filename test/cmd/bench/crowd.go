package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	otherCRDs    = 900
	otherSecrets = 4000
	secretBytes  = 4096
	schemaBytes  = 16384

	// crdsPerGroup is about what the AWS provider family has.
	crdsPerGroup = 6
)

// crowdFigures are the provider's usage after a start in each cluster.
type crowdFigures struct {
	groups         int
	empty, crowded usage
}

// measureCrowd uses a small fleet, beside which other objects would weigh the most.
func (b *rig) measureCrowd(ctx context.Context) (*crowdFigures, error) {
	f := fleets["50"]
	if _, err := b.launch(ctx, f); err != nil {
		return nil, err
	}
	empty, err := b.measureRestart(ctx, f)
	if err != nil {
		return nil, err
	}
	log.Printf("Making %d Secrets and %d CRDs", otherSecrets, otherCRDs)
	if err := each(ctx, otherSecrets, b.createSecret); err != nil {
		return nil, err
	}
	if err := each(ctx, otherCRDs, b.createCRD); err != nil {
		return nil, err
	}
	last := fmt.Sprintf("kind%ds.%s", otherCRDs-1, crdGroup(otherCRDs-1))
	err = b.until(ctx, "the last CRD is served", func(ctx context.Context) (bool, error) {
		crd := &extv1.CustomResourceDefinition{}
		err := b.kube.Client.Get(ctx, client.ObjectKey{Name: last}, crd)
		return apihelpers.IsCRDConditionTrue(crd, extv1.Established), err
	})
	if err != nil {
		return nil, err
	}
	crowded, err := b.measureRestart(ctx, f)
	if err != nil {
		return nil, err
	}
	return &crowdFigures{groups: f.groups, empty: empty.usage, crowded: crowded.usage}, nil
}

// createSecret makes one beside the provider's own.
func (b *rig) createSecret(ctx context.Context, i int) error {
	err := b.kube.Client.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("other-%d", i)},
		Data:       map[string][]byte{"data": make([]byte, secretBytes)},
	})
	if err != nil {
		return fmt.Errorf("cannot create a Secret: %w", err)
	}
	return nil
}

func crdGroup(i int) string { return fmt.Sprintf("group%d.example.org", i/crdsPerGroup) }

func (b *rig) createCRD(ctx context.Context, i int) error {
	return b.create(ctx, &extv1.CustomResourceDefinition{}, fmt.Sprintf(`
metadata: {name: kind%[1]ds.%[2]s}
spec:
  group: %[2]s
  names: {kind: Kind%[1]d, plural: kind%[1]ds}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, description: %[3]s}}`, i, crdGroup(i), strings.Repeat("x", schemaBytes)))
}
