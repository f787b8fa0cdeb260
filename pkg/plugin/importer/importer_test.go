package importer

import (
	"bytes"
	"encoding/base64"
	"errors"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

func TestNamesAreValidDistinctAndStable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		taken := names{}
		all := rapid.SliceOfDistinct(rapid.OneOf(rapid.StringMatching(`[aA._-]{1,3}`), rapid.StringMatching(`[ -~]{1,255}`)),
			rapid.ID).Draw(t, "names")
		for _, awsName := range all {
			name := taken.claim(awsName)
			if problems := validation.IsDNS1123Subdomain(name); len(problems) > 0 || name != (names{}).claim(awsName) {
				t.Fatalf("%q became %q, which is invalid or depends on the other names: %v", awsName, name, problems)
			}
		}
		if len(taken) != len(all) {
			t.Fatalf("%d names became %d", len(all), len(taken))
		}
	})
}

func TestAnyTextSurvivesYAML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[ \t\n\r#:a-]{1,8}`)).Draw(t, "text")
		template := &v1beta1.LaunchTemplate{}
		template.Spec.ForProvider.LaunchTemplateData = &v1beta1.LaunchTemplateData{UserData: &text}
		var out bytes.Buffer
		var read v1beta1.LaunchTemplate
		if err := errors.Join(Result{Templates: []*v1beta1.LaunchTemplate{template}}.WriteYAML(&out),
			yaml.Unmarshal(out.Bytes(), &read)); err != nil {
			t.Fatal(err)
		}
		if got := *read.Spec.ForProvider.LaunchTemplateData.UserData; got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestUserDataIsLeftOutIfItSuggestsASecret(t *testing.T) {
	for text, printed := range map[string]bool{
		"#!/bin/bash\n/etc/eks/bootstrap.sh prod\n":                true,
		"TOKEN=$(curl -X PUT $IMDS)\n":                             true,
		"export DB_PASSWORD='correct horse'\n":                     false,
		"kubeadm join --token abcdef.0123456789abcdef\n":           false,
		"git clone https://me:hunter2@example.com/repo\n":          false,
		"-----BEGIN RSA PRIVATE KEY-----\n":                        false,
		"AWS_SECRET_ACCESS_KEY=abcdefgh\n":                         false,
		"\x1f\x8b\x08 is gzip":                                     false,
		base64.StdEncoding.EncodeToString([]byte("#!/bin/bash\n")): false,
	} {
		notes := 0
		got := userData(base64.StdEncoding.EncodeToString([]byte(text)), func(string, ...any) { notes++ })
		if (got != nil) != printed || notes != 1 {
			t.Errorf("%q: printed is %t, with %d notes; want %t, with one", text, got != nil, notes, printed)
		}
	}
}
