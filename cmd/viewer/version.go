package main

import "runtime/debug"

// release is also the version of the Debian package.
const release = "1.0.0"

// version returns the text of --version. It names the commit too, unless the build was made outside a git checkout.
func version() string {
	var commit, modified string
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, s := range build.Settings {
			switch {
			case s.Key == "vcs.revision":
				commit = s.Value[:min(len(s.Value), 12)]
			case s.Key == "vcs.modified" && s.Value == "true":
				modified = ", modified"
			}
		}
	}
	if commit == "" {
		return "Kernelscope " + release
	}
	return "Kernelscope " + release + " (" + commit + modified + ")"
}
