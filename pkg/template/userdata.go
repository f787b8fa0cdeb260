package template

import (
	"context"
	"encoding/base64"
	"fmt"
	"regexp"

	kerrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/engine/plan"
)

// maxUserData is AWS's limit, in bytes before encoding.
const maxUserData = 16 * 1024

// startsUserData matches how scripts, cloud-init, nodeadm, Bottlerocket and gzip
// data begin. Encoded twice, any of them would launch nodes that never join.
var startsUserData = regexp.MustCompile(
	`(?i)^(\x1f|\s*(#!|#cloud-|MIME-Version|Content-Type|\[settings|apiVersion:|---|<powershell>|<script>))`)

func hasUserData(d *v1beta1.LaunchTemplateData) bool {
	return d != nil && (d.UserData != nil || d.UserDataSecretRef != nil)
}

// readUserData puts what d's Secret holds into d, and checks the user data wherever it came from.
func (p *planning) readUserData(ctx context.Context, at string, d *v1beta1.LaunchTemplateData) error {
	ref := plan.OrZero(plan.OrZero(d).UserDataSecretRef)
	secret, err := p.cluster.UserDataSecret(ctx, ref.Name)
	if p.Exists {
		p.Status.AtProvider.UserDataSecretVersion = secret.ResourceVersion
	}
	if ref.Name == "" {
		return checkUserData(at+"userData", d)
	}

	path, name := at+"userDataSecretRef", p.Resource.GetNamespace()+"/"+ref.Name
	switch {
	case kerrors.IsNotFound(err):
		return unusable(fmt.Errorf("%s: %w", path, err))
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case len(secret.Data[ref.Key]) == 0:
		// Nodes that are launched without their user data never join the cluster.
		return unusable(fmt.Errorf("%s: key %q of Secret %s is missing or empty", path, ref.Key, name))
	}
	d.UserData, p.SecretDigest = new(string(secret.Data[ref.Key])), plan.Digest(secret.Data[ref.Key])
	return checkUserData(path, d)
}

func checkUserData(path string, d *v1beta1.LaunchTemplateData) error {
	if d == nil || d.UserData == nil {
		return nil
	}
	if decoded, err := base64.StdEncoding.DecodeString(*d.UserData); err == nil && startsUserData.Match(decoded) {
		return unusable(fmt.Errorf("%s: the user data is already in base64; give it as plain text, because the provider encodes it", path))
	}
	if len(*d.UserData) > maxUserData {
		return unusable(fmt.Errorf("%s: the user data has %d bytes, and AWS allows %d", path, len(*d.UserData), maxUserData))
	}
	return nil
}

func unusable(err error) error {
	return engine.Problem{Reason: "CannotReadUserData", Err: err}
}
