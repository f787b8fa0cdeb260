package awssim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"
)

var (
	roleARNPattern     = regexp.MustCompile(`^arn:aws[\w-]*:iam::(\d{12}):role/.+$`)
	sessionNamePattern = regexp.MustCompile(`^[\w+=,.@-]{2,64}$`)
)

// A Role says who may assume an IAM role. Zero fields demand nothing, and
// anybody may assume a role that is not registered.
type Role struct {
	// ExternalID must be given to AssumeRole.
	ExternalID string
	// SessionTags must all be given to AssumeRole.
	SessionTags map[string]string
	// Trusted lists the accounts, role ARNs and access keys that may call AssumeRole.
	Trusted []string
	// WebIdentityToken must be given to AssumeRoleWithWebIdentity.
	WebIdentityToken string
	// SessionDuration replaces what the caller asks for, and may be shorter
	// than AWS's minimum.
	SessionDuration time.Duration
}

// An identity is who holds an access key.
type identity struct {
	account string
	revoked bool

	// The rest is set for sessions only.
	role    string
	session string
	token   string
	expires time.Time
}

func (id identity) arn(partition string) string {
	if id.role == "" {
		return globalARN(partition, "iam", id.account, "user/simulated")
	}
	return globalARN(partition, "sts", id.account, "assumed-role/"+lastSegment(id.role)+"/"+id.session)
}

func (q *request) callerARN() string { return q.caller.arn(q.partition()) }

func (id identity) userID() string {
	if id.role == "" {
		return "AIDA" + id.account
	}
	return "AROA" + id.account + ":" + id.session
}

func lastSegment(path string) string { return path[strings.LastIndex(path, "/")+1:] }

// RegisterKey gives an access key to an account, and undoes RevokeKey.
func (s *Sim) RegisterKey(accessKeyID, account string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keys[accessKeyID] = identity{account: account}
}

// RevokeKey makes every call with an access key fail.
func (s *Sim) RevokeKey(accessKeyID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := s.identify(accessKeyID)
	id.revoked = true
	s.keys[accessKeyID] = id
}

// RegisterRole sets the conditions for assuming a role.
func (s *Sim) RegisterRole(arn string, role Role) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.roles[arn] = role
}

// ExpireSessions ends every session that STS has issued so far.
func (s *Sim) ExpireSessions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, id := range s.keys {
		id.expires = time.Time{}
		s.keys[key] = id
	}
}

func (s *Sim) identify(accessKeyID string) identity {
	return cmp.Or(s.keys[accessKeyID], identity{account: DefaultAccount})
}

func (q *request) authenticate(sessionToken string) *apiError {
	id, isEC2 := q.sim.identify(q.call.AccessKeyID), q.call.Service == ServiceEC2
	unknown := id.revoked || id.role != "" && id.token != sessionToken
	expired := id.role != "" && !id.expires.After(q.sim.opts.Now())
	switch {
	case q.call.Operation == "AssumeRoleWithWebIdentity":
		return nil
	case q.call.AccessKeyID == "":
		return refuse("MissingAuthenticationToken", "Request is missing Authentication Token")
	case unknown && isEC2:
		return refuse("AuthFailure", "AWS was not able to validate the provided access credentials")
	case unknown:
		return refuse("InvalidClientTokenId", "The security token included in the request is invalid.")
	case expired && isEC2:
		return refuse("RequestExpired", "Request has expired.")
	case expired:
		return refuse("ExpiredToken", "The security token included in the request is expired")
	}
	return nil
}

func (r Role) admits(c Call, in *sts.AssumeRoleInput) bool {
	for key, value := range r.SessionTags {
		if !slices.ContainsFunc(in.Tags, func(t types.Tag) bool { return aws.ToString(t.Key) == key && aws.ToString(t.Value) == value }) {
			return false
		}
	}
	trusted := slices.ContainsFunc([]string{c.Account, c.RoleARN, c.AccessKeyID}, func(who string) bool { return selects(r.Trusted, who) })
	return trusted && (r.ExternalID == "" || r.ExternalID == aws.ToString(in.ExternalId))
}

func assumeRole(q *request, in *sts.AssumeRoleInput) (*sts.AssumeRoleOutput, *apiError) {
	arn := aws.ToString(in.RoleArn)
	if err := cmp.Or(
		checkLength("externalId", in.ExternalId, 2, 1224),
		checkCount("tags", len(in.Tags), 50),
		invalidIf(q.caller.role != "" && aws.ToInt32(in.DurationSeconds) > 3600,
			"The requested DurationSeconds exceeds the 1 hour session limit for roles assumed by role chaining."),
	); err != nil {
		return nil, err
	}
	if !q.sim.roles[arn].admits(q.call, in) {
		return nil, refuse("AccessDenied", "User: %s is not authorized to perform: sts:AssumeRole on resource: %s", q.callerARN(), arn)
	}
	return q.issue(arn, aws.ToString(in.RoleSessionName), in.DurationSeconds)
}

func assumeRoleWithWebIdentity(q *request, in *sts.AssumeRoleWithWebIdentityInput) (*sts.AssumeRoleWithWebIdentityOutput, *apiError) {
	arn, token := aws.ToString(in.RoleArn), aws.ToString(in.WebIdentityToken)
	if err := checkLength("webIdentityToken", &token, 4, 20000); err != nil {
		return nil, err
	}
	if want := q.sim.roles[arn].WebIdentityToken; want != "" && want != token {
		return nil, refuse("InvalidIdentityToken", "The web identity token that was passed could not be validated.")
	}
	out, err := q.issue(arn, aws.ToString(in.RoleSessionName), in.DurationSeconds)
	return convert[*sts.AssumeRoleWithWebIdentityOutput](out), err
}

func (r *Region) issue(roleARN, session string, seconds *int32) (*sts.AssumeRoleOutput, *apiError) {
	parts := roleARNPattern.FindStringSubmatch(roleARN)
	if parts == nil {
		return nil, invalid("%s is invalid", roleARN)
	}
	if r.inOtherPartition(roleARN) {
		return nil, refuse("AccessDenied", "The role %s cannot be assumed in the partition %s.", roleARN, r.partition())
	}
	if !sessionNamePattern.MatchString(session) {
		return nil, constraint("roleSessionName", "satisfy regular expression pattern: %s", sessionNamePattern)
	}
	if err := checkRange("durationSeconds", seconds, 900, 43200); err != nil {
		return nil, err
	}
	s := r.sim
	lifetime := cmp.Or(s.roles[roleARN].SessionDuration, duration(valueOr(seconds, 3600)))
	id := identity{account: parts[1], role: roleARN, session: session, token: s.uuid(), expires: s.opts.Now().Add(lifetime)}
	key := fmt.Sprintf("ASIA%016X", s.random.Uint64())
	s.keys[key] = id
	return &sts.AssumeRoleOutput{
		AssumedRoleUser: &types.AssumedRoleUser{Arn: new(id.arn(r.partition())), AssumedRoleId: new(id.userID())},
		Credentials: &types.Credentials{
			AccessKeyId: &key, SecretAccessKey: new(s.uuid()), SessionToken: &id.token, Expiration: &id.expires,
		},
	}, nil
}

func getCallerIdentity(q *request, _ *sts.GetCallerIdentityInput) (*sts.GetCallerIdentityOutput, *apiError) {
	return &sts.GetCallerIdentityOutput{Account: &q.caller.account, Arn: new(q.callerARN()), UserId: new(q.caller.userID())}, nil
}

func duration(seconds int32) time.Duration { return time.Duration(seconds) * time.Second }
