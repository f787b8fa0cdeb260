package credentials

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// This parser is our own because the SDK's acts on what it reads, and general
// INI libraries quote the offending line in their errors. No error here repeats
// any of the input.

const (
	settingID     = "aws_access_key_id"
	settingSecret = "aws_secret_access_key"
	settingToken  = "aws_session_token"

	keysOnly = "put access keys here instead"
)

// refused holds the settings that AWS's tools would act on, with what to do
// instead. To ignore them would be to act as someone other than the author meant.
var refused = map[string]string{
	"credential_process":      "nothing in a Secret is ever run; " + keysOnly,
	"credential_source":       "use spec.credentials.source",
	"role_arn":                "use spec.assumeRoleChain",
	"source_profile":          "use spec.assumeRoleChain",
	"web_identity_token_file": "use spec.credentials.webIdentity",
	"endpoint_url":            "use a ClusterProviderConfig's spec.endpoint",
	"sso_session":             keysOnly,
	"sso_start_url":           keysOnly,
	"login_session":           keysOnly,
}

type accessKeys struct{ id, secret, sessionToken string }

type setting struct {
	line        int
	name, value string
}

// parseAccessKeys reads AWS's credentials file. It takes the default profile, or the only one.
func parseAccessKeys(raw []byte) (accessKeys, error) {
	text, err := decodeText(raw)
	if err != nil {
		return accessKeys{}, err
	}
	profiles, err := parseProfiles(text)
	if err != nil || len(profiles) == 0 {
		if mistake := recognize(text); mistake != "" {
			return accessKeys{}, fmt.Errorf("it is not in the format of AWS's credentials file: %s", mistake)
		}
	}
	if err != nil {
		return accessKeys{}, err
	}
	profile, ok := profiles["default"]
	if !ok {
		if len(profiles) > 1 {
			return accessKeys{}, fmt.Errorf("it has %d profiles and none is [default]: keep one, or name one [default]", len(profiles))
		}
		for _, only := range profiles {
			profile = only
		}
	}
	return keysOf(profile)
}

// parseProfiles returns, by profile, the settings that bear on credentials.
func parseProfiles(text string) (map[string][]setting, error) {
	profiles, profile := map[string][]setting{}, "default"
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	for i, line := range strings.Split(text, "\n") {
		if line = trim(withoutComment(trim(line))); line == "" {
			continue
		}
		if line[0] == '[' && line[len(line)-1] == ']' {
			profile = trim(strings.TrimPrefix(trim(line[1:len(line)-1]), "profile "))
			if strings.EqualFold(profile, "default") {
				profile = "default"
			}
			continue
		}
		s, ok := parseSetting(line)
		if !ok {
			return nil,
				fmt.Errorf("line %d is not a [profile], a name = value or a comment: correct it, and keep each value on one line", i+1)
		}
		if s.line = i + 1; refused[s.name] != "" || slices.Contains([]string{settingID, settingSecret, settingToken}, s.name) {
			profiles[profile] = append(profiles[profile], s)
		}
	}
	return profiles, nil
}

// withoutComment cuts a line at a # or ; that starts it or follows a space.
func withoutComment(line string) string {
	for i := range len(line) {
		if (line[i] == '#' || line[i] == ';') && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t') {
			return line[:i]
		}
	}
	return line
}

func parseSetting(line string) (setting, bool) {
	// AWS's access portal offers the same settings as commands for three shells.
	for _, prefix := range []string{"export ", "set ", "$env:"} {
		if len(line) > len(prefix) && strings.EqualFold(line[:len(prefix)], prefix) {
			line = line[len(prefix):]
		}
	}
	at := strings.IndexAny(line, "=:")
	if at < 0 {
		return setting{}, false
	}
	name := strings.ToLower(trim(line[:at]))
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_.-") != "" {
		return setting{}, false
	}
	if name == "aws_security_token" { // Its name in older tools.
		name = settingToken
	}
	// A shell ends a command with a semicolon, and a program's map ends an entry with a comma.
	value := strings.TrimRightFunc(line[at+1:], func(r rune) bool { return isWrapping(r) || r == ';' || r == ',' })
	return setting{name: name, value: strings.TrimLeftFunc(value, isWrapping)}, true
}

const quotes = "\"'`“”‘’"

func isWrapping(r rune) bool { return isInvisible(r) || strings.ContainsRune(quotes, r) }

func keysOf(profile []setting) (accessKeys, error) {
	values := map[string]string{}
	for _, s := range profile {
		switch earlier := values[s.name]; {
		case s.value == "":
		case refused[s.name] != "":
			return accessKeys{}, fmt.Errorf("line %d: %s is not supported: %s", s.line, s.name, refused[s.name])
		case !isToken(s.value):
			return accessKeys{}, fmt.Errorf("line %d: %s has a space or a character that is not ASCII: copy it again", s.line, s.name)
		case strings.ContainsAny(s.value, quotes+`;,\`):
			return accessKeys{}, fmt.Errorf(
				"line %d: %s has a quote, a semicolon, a comma or a backslash in it: put the value alone after the name", s.line, s.name)
		case strings.ContainsAny(s.value[:1], "$<{%"):
			return accessKeys{},
				fmt.Errorf("line %d: %s is a placeholder that nothing has filled in: put the value in its place", s.line, s.name)
		case earlier != "" && earlier != s.value:
			return accessKeys{}, fmt.Errorf("line %d: %s is set twice, to different values: keep one", s.line, s.name)
		default:
			values[s.name] = s.value
		}
	}
	for _, name := range []string{settingID, settingSecret} {
		if values[name] == "" {
			return accessKeys{}, fmt.Errorf("%s is missing or empty: add it", name)
		}
	}
	if strings.HasPrefix(values[settingID], "ASIA") && values[settingToken] == "" {
		return accessKeys{}, errors.New("the access key is a temporary one, and " + settingToken + " is missing: add it")
	}
	return accessKeys{id: values[settingID], secret: values[settingSecret], sessionToken: values[settingToken]}, nil
}

// recognize names the common mistake that text looks like, if any.
func recognize(text string) string {
	const lines = "write the lines " + settingID + " = ... and " + settingSecret + " = ..."
	text = trim(text)
	decoded, _ := base64.StdEncoding.DecodeString(text) // Whatever decodes is enough to judge by.
	switch {
	case strings.HasPrefix(text, "{"):
		return "it looks like JSON; " + lines
	case strings.Contains(strings.ToLower(text), "access key id,"):
		return "it looks like the console's CSV file; " + lines
	case strings.Contains(text, `\n`):
		return `it has \n where line breaks belong; save it with real ones`
	case strings.Contains(strings.ToLower(string(decoded)), settingID):
		return "it is base64-encoded once too often; put the plain text under stringData"
	}
	return ""
}
