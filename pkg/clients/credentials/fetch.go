package credentials

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	sdkcredentials "github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"

	"github.com/providerawsautoscaling/provider-aws-autoscaling/apis/v1beta1"
	"github.com/providerawsautoscaling/provider-aws-autoscaling/pkg/clients/sdk"
)

// fetch gets new credentials from the source and through the whole role chain.
// It caches nothing: that is the session's job.
func (s *settings) fetch(ctx context.Context, httpClient aws.HTTPClient, region string) (aws.Credentials, error) {
	// Built by hand: the SDK's loader would bring in the pod's environment and files.
	client := sts.New(sts.Options{Region: region, HTTPClient: httpClient, BaseEndpoint: optional(s.endpoint)},
		sts.WithAPIOptions(sdk.CheckReply))

	creds, err := s.fromSource(ctx, client, region)
	if err != nil {
		return aws.Credentials{}, err
	}
	for i, step := range s.chain {
		out, err := client.AssumeRole(ctx, &sts.AssumeRoleInput{
			RoleArn:         &step.RoleARN,
			RoleSessionName: aws.String(sessionName(step.AssumedRole)),
			ExternalId:      optional(step.ExternalID),
		}, func(o *sts.Options) { o.Credentials = sdkcredentials.StaticCredentialsProvider{Value: creds} })
		if err == nil {
			creds, err = fromSTS(out.Credentials)
		}
		if err != nil {
			return aws.Credentials{}, newError(fmt.Sprintf("spec.assumeRoleChain[%d]", i), "cannot assume role "+step.RoleARN, err)
		}
	}
	return creds, nil
}

func (s *settings) fromSource(ctx context.Context, client *sts.Client, region string) (aws.Credentials, error) {
	var (
		creds        aws.Credentials
		err          error
		path, action = "spec.credentials.source", ""
	)
	switch s.source {
	case v1beta1.CredentialsSourceSecret:
		creds = aws.Credentials{AccessKeyID: s.keys.id, SecretAccessKey: s.keys.secret, SessionToken: s.keys.sessionToken}
	case v1beta1.CredentialsSourceWebIdentity:
		path = "spec.credentials.webIdentity"
		fallthrough
	case v1beta1.CredentialsSourceIRSA:
		action = "cannot assume role " + s.role.RoleARN
		creds, err = s.fromWebIdentity(ctx, client)
	case v1beta1.CredentialsSourcePodIdentity:
		action = "cannot get credentials from the EKS Pod Identity agent"
		creds, err = s.fromAgent(ctx)
	case v1beta1.CredentialsSourceInjectedIdentity:
		action = "the AWS SDK's default chain found no usable credentials in the provider's pod"
		creds, err = s.fromDefaultChain(ctx, region)
	}
	if err == nil && !creds.HasKeys() {
		err = errNoCredentials
	}
	if err != nil {
		return aws.Credentials{}, newError(path, action, err)
	}
	return creds, nil
}

func (s *settings) fromWebIdentity(ctx context.Context, client *sts.Client) (aws.Credentials, error) {
	token, err := s.currentToken()
	if err != nil {
		return aws.Credentials{}, err
	}
	out, err := client.AssumeRoleWithWebIdentity(ctx, &sts.AssumeRoleWithWebIdentityInput{
		RoleArn:          &s.role.RoleARN,
		RoleSessionName:  aws.String(sessionName(s.role)),
		WebIdentityToken: &token,
	})
	if err != nil {
		return aws.Credentials{}, err
	}
	return fromSTS(out.Credentials)
}

func (s *settings) fromAgent(ctx context.Context) (aws.Credentials, error) {
	token, err := s.currentToken()
	if err != nil {
		return aws.Credentials{}, err
	}
	return endpointcreds.New(s.agentURL, func(o *endpointcreds.Options) {
		o.HTTPClient, o.AuthorizationToken = agentHTTP, token
	}).Retrieve(ctx)
}

func (s *settings) fromDefaultChain(ctx context.Context, region string) (aws.Credentials, error) {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithBaseEndpoint(s.endpoint))
	if err != nil {
		return aws.Credentials{}, err
	}
	return cfg.Credentials.Retrieve(ctx)
}

// currentToken reads a token file anew each time, because the kubelet rotates it.
func (s *settings) currentToken() (string, error) {
	if s.tokenFile == "" {
		return s.token, nil
	}
	raw, err := os.ReadFile(s.tokenFile)
	if err != nil {
		return "", err
	}
	return parseToken(raw)
}

var errNoCredentials = errors.New("the answer held no credentials")

func fromSTS(c *ststypes.Credentials) (aws.Credentials, error) {
	if c == nil || c.AccessKeyId == nil || c.SecretAccessKey == nil {
		return aws.Credentials{}, errNoCredentials
	}
	return aws.Credentials{
		AccessKeyID:     *c.AccessKeyId,
		SecretAccessKey: *c.SecretAccessKey,
		SessionToken:    aws.ToString(c.SessionToken),
		CanExpire:       c.Expiration != nil,
		Expires:         aws.ToTime(c.Expiration),
	}, nil
}
