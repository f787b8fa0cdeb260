package stack

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Nothing can listen on port 0, so a request sent here fails at once.
const nowhere = "http://127.0.0.1:0"

// Go never sends a loopback request to a proxy, so the proxy stops only those
// that would leave the machine.
var offline = []string{
	"AWS_ACCESS_KEY_ID=AKIAOFFLINEEXAMPLE00",
	"AWS_SECRET_ACCESS_KEY=offline",
	"AWS_EC2_METADATA_DISABLED=true",
	"AWS_CONFIG_FILE=" + os.DevNull,
	"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	"HTTP_PROXY=" + nowhere,
	"HTTPS_PROXY=" + nowhere,
}

// OfflineEnv returns this process's environment, changed so that the AWS SDK
// stays on loopback: none of the user's AWS settings, fake keys, no metadata
// service, and no way out for HTTP. Entries appended to it override it.
func OfflineEnv() []string {
	return append(slices.DeleteFunc(os.Environ(), leadsOutside), offline...)
}

// GoOffline gives this process the environment of OfflineEnv. Call it from
// TestMain: Go reads the proxy settings once.
func GoOffline() error {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); leadsOutside(entry) {
			if err := os.Unsetenv(name); err != nil {
				return fmt.Errorf("cannot unset %s: %w", name, err)
			}
		}
	}
	for _, entry := range offline {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("cannot set %s: %w", name, err)
		}
	}
	return nil
}

func leadsOutside(entry string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
	return strings.HasPrefix(name, "AWS_") || slices.Contains([]string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"}, name)
}
