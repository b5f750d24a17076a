// Package userfile finds the user's home, and rewrites files that are the user's own.
package userfile

import (
	"os"
	"path/filepath"
)

// NoHome stands for a home that is not known. Nothing can exist below it, whereas a path joined to "" would lie in
// the working folder, which a repository fills.
const NoHome = os.DevNull + "/HOME-is-not-set"

// Home is the user's home folder, or NoHome.
func Home() string {
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		return home
	}
	return NoHome
}

// ForgetRelativeHomes keeps git, bd and workers from taking a repository's files for the user's settings.
func ForgetRelativeHomes() {
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME"} {
		// Git for Windows writes an absolute path with a slash in front.
		if folder := os.Getenv(variable); folder != "" && !filepath.IsAbs(folder) && folder[0] != '/' {
			_ = os.Unsetenv(variable) // it fails only for a malformed name
		}
	}
}
