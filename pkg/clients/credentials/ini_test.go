package credentials

import (
	"encoding/base64"
	"encoding/binary"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	. "github.com/onsi/gomega"
)

const (
	testID     = "AKIAEXAMPLEKEY000001"
	testSecret = "wJalr/XUtn+FEMIK7MDENG"
	testToken  = "FwoGZXIv/YXdz+EBYa=="

	testKeys = "aws_access_key_id = " + testID + "\naws_secret_access_key = " + testSecret + "\n"
	testFile = "[default]\n" + testKeys
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

var accepted = map[string]struct{ reason, text, token string }{
	"Plain":     {reason: "This is what aws configure writes.", text: testFile},
	"NoNewline": {reason: "Editors may leave out the last line break.", text: strings.TrimSpace(testFile)},
	"CRLF":      {reason: "Windows ends lines so.", text: strings.ReplaceAll(testFile, "\n", "\r\n")},
	"CR":        {reason: "Some clipboards end lines so.", text: strings.ReplaceAll(testFile, "\n", "\r")},
	"BOM":       {reason: "Notepad starts a file so.", text: "\ufeff" + testFile},
	"UTF16LE": {
		reason: "PowerShell's > writes this.", text: inUTF16(binary.LittleEndian, "\ufeff"+strings.ReplaceAll(testFile, "\n", "\r\n")),
	},
	"UTF16BE":      {reason: "Notepad offers this too.", text: inUTF16(binary.BigEndian, "\ufeff"+testFile)},
	"UTF16BENoBOM": {reason: "iconv writes no mark for this either.", text: inUTF16(binary.BigEndian, testFile)},
	"UTF16OddByte": {
		reason: "A YAML block or an editor adds a one-byte line break.", text: inUTF16(binary.LittleEndian, "\ufeff"+testFile) + "\n",
	},
	"UTF16NoBOM": {reason: "iconv writes no mark.", text: inUTF16(binary.LittleEndian, testFile)},
	"Comments": {reason: "Comments stand alone or follow a value.", text: "# prod\n[default] ; ours\n; old = x\n" +
		strings.ReplaceAll(testKeys, "\n", " # rotated\n")},
	"Spaces": {reason: "YAML and web pages add indents and hard spaces.", text: "\n  [ default ]\n\taws_access_key_id=" + testID +
		"\u00a0\n  aws_secret_access_key   =\t" + testSecret + "\u200b \n"},
	"Quotes": {
		reason: "Shell habits add quotes.", text: "aws_access_key_id = \"" + testID + "\"\naws_secret_access_key = '" + testSecret + "'",
	},
	"UpperCase": {reason: "The names are often copied from variables.", text: "[DEFAULT]\nAWS_ACCESS_KEY_ID=" + testID +
		"\nAWS_SECRET_ACCESS_KEY=" + testSecret},
	"Exports": {reason: "The access portal offers shell commands.", text: "export AWS_ACCESS_KEY_ID=\"" + testID +
		"\"\n$Env:AWS_SECRET_ACCESS_KEY=\"" + testSecret + "\""},
	"Semicolons": {reason: "Shell scripts end a command so.", text: "export AWS_ACCESS_KEY_ID=" + testID +
		";\nexport AWS_SECRET_ACCESS_KEY=\"" + testSecret + "\";\n$env:AWS_SESSION_TOKEN = '" + testToken + "' ;", token: testToken},
	"Commas": {reason: "Lines copied from a program's map end so.", text: "aws_access_key_id: \"" + testID +
		"\",\naws_secret_access_key: " + testSecret + ","},
	"Backticks": {
		reason: "A chat message marks code so.", text: "aws_access_key_id = `" + testID + "`\naws_secret_access_key = `" + testSecret + "`",
	},
	"Colons":      {reason: "The AWS CLI accepts a colon.", text: strings.ReplaceAll(testFile, " =", ":")},
	"LoneProfile": {reason: "The access portal names the profile after the role.", text: "[111122223333_Admin]\n" + testKeys},
	"ConfigStyle": {reason: "A default with no credentials does not compete with the one that has some.",
		text: "[default]\nregion = eu-west-1\ns3 =\n  max_queue_size = 1\n[profile prod]\n" + testKeys},
	"DefaultWins": {
		reason: "Other profiles are not looked at, whatever they hold.", text: "[other]\ncredential_process = false\n" + testFile,
	},
	"SessionToken": {reason: "A token's padding is part of it.", text: testFile + "aws_session_token = " + testToken, token: testToken},
	"OldTokenName": {reason: "Some tools write both names.", text: testFile + "aws_security_token=" + testToken + "\naws_session_token=" +
		testToken, token: testToken},
	"EmptyToken": {reason: "Templates leave it blank.", text: testFile + "aws_session_token =\n"},
}

var rejected = map[string]struct{ reason, text, want string }{
	"Empty":    {"An unset shell variable makes this.", " \r\n", "it is empty"},
	"Huge":     {"It is parsed on every reconcile.", testFile + strings.Repeat("#", maxText), "larger than 64 KiB"},
	"NoSecret": {"Half a key pair is no use.", "[default]\naws_access_key_id = " + testID, "aws_secret_access_key is missing"},
	"NoID": {"A misspelt name must not pass.", "aws_access_key = " + testID + "\naws_secret_access_key = " + testSecret,
		"aws_access_key_id is missing"},
	"BareSecret":   {"The line is the secret, so it must not be quoted.", testSecret, "line 1 is not"},
	"WrappedToken": {"A cut token would fail far from its cause.", testFile + "aws_session_token = Fwo\n" + testToken, "line 5 is not"},
	"TwoProfiles": {"A guess could pick the wrong account.", "[a]\n" + testKeys + "[" + testSecret + "]\n" + testKeys,
		"2 profiles and none is [default]"},
	"TwoValues": {
		"A guess could pick the retired key.", testFile + "aws_secret_access_key = other", "line 4: aws_secret_access_key is set twice",
	},
	"SpaceInValue": {"No key has a space.", "aws_access_key_id = " + testID + " old", "line 1: aws_access_key_id has a space"},
	"JoinedComment": {"The comment would become part of the key.", "aws_access_key_id = " + testID + "\naws_secret_access_key = \"" +
		testSecret + "\"#old", "line 2: aws_secret_access_key has a quote"},
	"TwoCommands": {"The second would become part of the first.", "AWS_ACCESS_KEY_ID=" + testID + ";AWS_SECRET_ACCESS_KEY=" + testSecret,
		"line 1: aws_access_key_id has a quote, a semicolon"},
	"Continued": {"The backslash would become part of the key.", "aws_access_key_id = " + testID + "\\",
		"line 1: aws_access_key_id has a quote, a semicolon, a comma or a backslash"},
	"Variable":     {"No shell has filled it in.", "aws_access_key_id = ${ID}", "line 1: aws_access_key_id is a placeholder"},
	"Placeholder":  {"It was copied from a guide.", "aws_access_key_id = <your-key>", "line 1: aws_access_key_id is a placeholder"},
	"TokenLeftOut": {"Temporary keys never work alone.", strings.Replace(testFile, "AKIA", "ASIA", 1), "aws_session_token is missing"},
	"Process": {"A Secret is data.", testFile + "credential_process = echo " + testSecret,
		"line 4: credential_process is not supported: nothing in a Secret is ever run"},
	"Role": {"Ignoring it would act as the wrong identity.", testFile + "role_arn = arn:aws:iam::111122223333:role/x",
		"use spec.assumeRoleChain"},
	"PodIdentity": {
		"It would lend a tenant the pod's identity.", "[default]\ncredential_source = Environment", "credential_source is not supported",
	},
	"PodFile": {
		"It would lend a tenant the pod's files.", "[default]\nweb_identity_token_file = token", "web_identity_token_file is not supported",
	},
	"Endpoint": {
		"It would let a tenant set an endpoint.", testFile + "endpoint_url = http://127.0.0.1:0", "endpoint_url is not supported",
	},
	"JSON": {"aws iam create-access-key prints this.", `{"AccessKeyId": "` + testID + `", "SecretAccessKey": "` + testSecret +
		`"}`, "looks like JSON"},
	"CSV":           {"The console downloads this.", "\ufeffAccess key ID,Secret access key\r\n" + testID + "," + testSecret, "CSV"},
	"EscapedBreaks": {"echo without -e writes this.", strings.ReplaceAll(testFile, "\n", `\n`), `\n where line breaks belong`},
	"Base64": {"It was encoded for data and put under stringData.", base64.StdEncoding.EncodeToString([]byte(testFile)),
		"base64-encoded once too often"},
}

func TestAcceptsKeysAsPeopleSaveThem(t *testing.T) {
	for name, tc := range accepted {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(parseAccessKeys([]byte(tc.text))).To(Equal(accessKeys{testID, testSecret, tc.token}), tc.reason)
		})
	}
}

func TestNamesTheCauseAndNoneOfTheSecret(t *testing.T) {
	for name, tc := range rejected {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			_, err := parseAccessKeys([]byte(tc.text))
			g.Expect(err).To(MatchError(ContainSubstring(tc.want)), tc.reason)
			for _, secret := range []string{testID, testSecret, testToken} {
				g.Expect(err.Error()).NotTo(ContainSubstring(secret[4:10]))
			}
		})
	}
}

func TestParseToken(t *testing.T) {
	g := NewWithT(t)
	for _, saved := range []string{"a.b.c", "a.b.c\n", "\ufeffa.b.c\r\n", inUTF16(binary.LittleEndian, "\ufeffa.b.c\r\n")} {
		g.Expect(parseToken([]byte(saved))).To(Equal("a.b.c"))
	}
	g.Expect(parseToken([]byte("a.b\n.c"))).Error().To(MatchError(ContainSubstring("on one line")))
	g.Expect(parseToken(nil)).Error().To(MatchError(ContainSubstring("empty")))
}

// Accepted keys survive being saved again, and no message repeats the input.
func FuzzParseAccessKeys(f *testing.F) {
	for _, tc := range accepted {
		f.Add([]byte(tc.text))
	}
	for name, tc := range rejected {
		if name != "Huge" {
			f.Add([]byte(tc.text))
		}
	}
	// No message has these, so any that appears came from the input.
	echo := regexp.MustCompile(`[A-Z]{6}|(?i:akia|wjalr|fwog)|[^ -~]`)
	f.Fuzz(func(t *testing.T, raw []byte) {
		g := NewWithT(t)
		keys, err := parseAccessKeys(raw)
		if err != nil {
			g.Expect(keys).To(BeZero())
			g.Expect(echo.FindString(err.Error())).To(BeEmpty(), err.Error())
			return
		}
		g.Expect(keys.id).To(MatchRegexp(`^[!-~]+$`))
		g.Expect(keys.secret).To(MatchRegexp(`^[!-~]+$`))
		saved := "[p]\r\naws_access_key_id=" + keys.id + "\r\naws_secret_access_key=" + keys.secret + "\r\naws_session_token=" +
			keys.sessionToken
		if len(saved) < maxText/2 {
			g.Expect(parseAccessKeys([]byte(inUTF16(binary.LittleEndian, "\ufeff"+saved)))).To(Equal(keys))
		}
	})
}
