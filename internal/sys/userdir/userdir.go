// Package userdir finds the user's folders, as the XDG Base Directory Specification has them.
package userdir

import (
	"os"
	"path/filepath"
)

// Config is the folder for preferences, or empty if the user has no home. It may not exist yet.
func Config() string { return find("XDG_CONFIG_HOME", ".config") }

// State is as Config, for work that must outlast a crash.
func State() string { return find("XDG_STATE_HOME", ".local/state") }

func find(variable, inHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "kernelscope")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, inHome, "kernelscope")
	}
	return ""
}
