package credentials

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// maxText bounds what is parsed on every reconcile. Real files are under 4 KiB a profile.
const maxText = 64 << 10

// decodeText reads UTF-8, or the UTF-16 that PowerShell writes.
func decodeText(raw []byte) (string, error) {
	if len(raw) > maxText {
		return "", errors.New("it is larger than 64 KiB: keep only the credentials in it")
	}
	var order binary.ByteOrder
	switch {
	case len(raw) < 2:
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}), raw[0] != 0 && raw[1] == 0:
		order = binary.LittleEndian
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}), raw[0] == 0 && raw[1] != 0:
		order = binary.BigEndian
	}
	text := string(raw)
	if order != nil {
		units := make([]uint16, len(raw)/2)
		for i := range units {
			units[i] = order.Uint16(raw[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	if trim(text) == "" {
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
