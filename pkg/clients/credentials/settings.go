package credentials

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
)

// The variables that EKS sets in a pod.
const (
	envRoleARN         = "AWS_ROLE_ARN"
	envRoleSessionName = "AWS_ROLE_SESSION_NAME"
	envRoleTokenFile   = "AWS_WEB_IDENTITY_TOKEN_FILE"
	envAgentURL        = "AWS_CONTAINER_CREDENTIALS_FULL_URI"
	envAgentTokenFile  = "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"
)

type (
	secretName   = types.NamespacedName
	secretReader func(secretName) (map[string][]byte, error)
)

// settings are all that it takes to get credentials, with Secrets already read.
// Every field is part of their key.
type settings struct {
	source    v1beta1.CredentialsSource
	keys      accessKeys          // Secret
	role      v1beta1.AssumedRole // IRSA, WebIdentity
	token     string              // WebIdentity
	tokenFile string              // IRSA, WebIdentity, PodIdentity
	agentURL  string              // PodIdentity
	chain     []v1beta1.AssumeRole
	endpoint  string
}

// newSettings reads what a config names. tenant is the namespace of a
// ProviderConfig, and empty for a ClusterProviderConfig.
func newSettings(tenant string, spec *v1beta1.ProviderConfigSpec, read secretReader) (*settings, error) {
	if tenant != "" {
		if err := checkTenantLimits(spec); err != nil {
			return nil, err
		}
	}
	s := &settings{source: spec.Credentials.Source, chain: spec.AssumeRoleChain}
	if spec.Endpoint != nil {
		s.endpoint = spec.Endpoint.URL
	}

	var err error
	switch s.source {
	case v1beta1.CredentialsSourceSecret:
		if s.keys, err = readSecret(tenant, spec.Credentials.SecretRef, read, parseAccessKeys); err != nil {
			return nil, fmt.Errorf("spec.credentials.secretRef: %w", err)
		}
	case v1beta1.CredentialsSourceWebIdentity:
		web := spec.Credentials.WebIdentity
		if web == nil {
			return nil, errors.New("spec.credentials.webIdentity: must be set")
		}
		if s.role, s.tokenFile = web.AssumedRole, web.TokenFile; s.tokenFile != "" {
			break
		}
		if s.token, err = readSecret(tenant, web.TokenSecretRef, read, parseToken); err != nil {
			return nil, fmt.Errorf("spec.credentials.webIdentity.tokenSecretRef: %w", err)
		}
	case v1beta1.CredentialsSourceIRSA:
		s.role = v1beta1.AssumedRole{RoleARN: os.Getenv(envRoleARN), RoleSessionName: os.Getenv(envRoleSessionName)}
		if s.tokenFile = os.Getenv(envRoleTokenFile); s.tokenFile == "" || s.role.RoleARN == "" {
			return nil, fmt.Errorf("spec.credentials.source: IRSA needs %s and %s in the provider's pod: "+
				"annotate its service account with eks.amazonaws.com/role-arn, then restart it", envRoleARN, envRoleTokenFile)
		}
	case v1beta1.CredentialsSourcePodIdentity:
		if s.agentURL, s.tokenFile = os.Getenv(envAgentURL), os.Getenv(envAgentTokenFile); s.agentURL == "" || s.tokenFile == "" {
			return nil, fmt.Errorf("spec.credentials.source: PodIdentity needs %s and %s in the provider's pod: "+
				"create a pod identity association for its service account, then restart it", envAgentURL, envAgentTokenFile)
		}
	case v1beta1.CredentialsSourceInjectedIdentity:
	default:
		return nil, fmt.Errorf("spec.credentials.source: %q is not a known source", s.source)
	}
	return s, nil
}

// checkTenantLimits repeats the CRD's rules, so that they hold even if the CRD
// is altered. readSecret keeps a tenant to its own Secrets.
func checkTenantLimits(spec *v1beta1.ProviderConfigSpec) error {
	switch c := spec.Credentials; {
	case c.Source != v1beta1.CredentialsSourceSecret && c.Source != v1beta1.CredentialsSourceWebIdentity:
		return errors.New("spec.credentials.source: a ProviderConfig cannot use the provider pod's identity: use Secret or WebIdentity, " +
			"or a ClusterProviderConfig")
	case c.WebIdentity != nil && c.WebIdentity.TokenFile != "":
		return errors.New("spec.credentials.webIdentity.tokenFile: a ProviderConfig cannot read the provider pod's files: " +
			"use tokenSecretRef, or a ClusterProviderConfig")
	case spec.Endpoint != nil:
		return errors.New("spec.endpoint: a ProviderConfig cannot set an endpoint: remove it, or use a ClusterProviderConfig")
	}
	return nil
}

func readSecret[T any](tenant string, ref *v1beta1.CredentialsSecretRef, read secretReader, parse func([]byte) (T, error)) (T, error) {
	var none T
	if ref == nil {
		return none, errors.New("must be set")
	}
	name := secretName{Namespace: ref.Namespace, Name: ref.Name}
	if tenant != "" {
		if ref.Namespace != "" && ref.Namespace != tenant {
			return none,
				fmt.Errorf("a ProviderConfig can read Secrets of its own namespace only: remove namespace %s, and put the Secret in %s",
					ref.Namespace, tenant)
		}
		name.Namespace = tenant
	}
	data, err := read(name)
	if err != nil {
		return none, err
	}
	raw, ok := data[ref.Key]
	if !ok {
		return none, fmt.Errorf("key %q is not in Secret %s: add it, or name another key", ref.Key, name)
	}
	parsed, err := parse(raw)
	if err != nil {
		return none, fmt.Errorf("key %q of Secret %s: %w", ref.Key, name, err)
	}
	return parsed, nil
}

func (s *settings) key() string {
	parts := []string{
		string(s.source), s.keys.id, s.keys.secret, s.keys.sessionToken,
		s.role.RoleARN, sessionName(s.role), s.token, s.tokenFile, s.agentURL,
		strings.TrimSuffix(s.endpoint, "/"),
	}
	for _, step := range s.chain {
		parts = append(parts, step.RoleARN, sessionName(step.AssumedRole), step.ExternalID)
	}
	// With each part's length in front, different settings never give the same text.
	text := make([]byte, 0, 512)
	for _, part := range parts {
		text = append(append(strconv.AppendInt(text, int64(len(part)), 10), ':'), part...)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

func sessionName(role v1beta1.AssumedRole) string {
	if role.RoleSessionName == "" {
		return "provider-aws-autoscaling"
	}
	return role.RoleSessionName
}
