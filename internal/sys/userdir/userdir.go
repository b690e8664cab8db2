// Package userdir finds this program's folders in the user's home, following the XDG Base Directory Specification.
package userdir

import (
	"os"
	"path/filepath"
)

// Config returns the folder for preferences, or "" if the user has no home. The folder may not exist yet.
func Config() string { return find("XDG_CONFIG_HOME", ".config") }

// State is like Config, but returns the folder for work that must survive a crash.
func State() string { return find("XDG_STATE_HOME", ".local/state") }

// find returns our folder under the XDG variable's path, or under a default in the home folder if that is not absolute.
func find(variable, inHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "kernelscope")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, inHome, "kernelscope")
	}
	return ""
}
