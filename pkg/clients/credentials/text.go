package credentials

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxText bounds what is parsed on every reconcile. Real files are under 4 KiB a profile.
const maxText = 64 << 10

// decodeText reads UTF-8, or the UTF-16 that PowerShell writes.
func decodeText(raw []byte) (string, error) {
	if len(raw) > maxText {
		return "", errors.New("it is larger than 64 KiB: keep only the credentials in it")
	}
	// A byte-order mark decides. UTF-16 without one shows in a zero beside the first character.
	unmarked := encoding.Nop
	switch {
	case len(raw) < 2:
	case raw[0] != 0 && raw[1] == 0:
		unmarked = textunicode.UTF16(textunicode.LittleEndian, textunicode.IgnoreBOM)
	case raw[0] == 0 && raw[1] != 0:
		unmarked = textunicode.UTF16(textunicode.BigEndian, textunicode.IgnoreBOM)
	}
	text, _, err := transform.String(textunicode.BOMOverride(unmarked.NewDecoder()), string(raw))
	if err != nil {
		return "", fmt.Errorf("it is neither UTF-8 nor UTF-16: %w", err)
	}
	// An editor may add a one-byte line break to UTF-16, which decodes as half a character.
	if text = strings.TrimSuffix(text, string(unicode.ReplacementChar)); trim(text) == "" {
		return "", errors.New("it is empty")
	}
	return text, nil
}

func trim(s string) string { return strings.TrimFunc(s, isInvisible) }

// isInvisible covers spaces, byte-order marks and the like, which pasting brings.
func isInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// isToken says whether s could be a key or a token: visible ASCII and nothing else.
func isToken(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}

// parseToken reads a file that holds one bearer token.
func parseToken(raw []byte) (string, error) {
	text, err := decodeText(raw)
	if err != nil {
		return "", fmt.Errorf("cannot read the token: %w", err)
	}
	if text = trim(text); !isToken(text) {
		return "", errors.New("the token has a space, a line break or a character that is not ASCII: save it alone, on one line")
	}
	return text, nil
}
