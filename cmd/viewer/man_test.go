package main

import (
	"regexp"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestVersionAndManualPage(t *testing.T) {
	versionLine := regexp.MustCompile(`^Kernelscope \d+\.\d+\.\d+( \(.+\))?\n$`)
	for _, line := range []string{"--version", "render --version"} {
		if got := launch(t, "", line).exits(t, 0).stdout.String(); !versionLine.MatchString(got) {
			t.Errorf("%s printed %q", line, got)
		}
	}

	page := testkit.Write(t, t.TempDir(), "viewer.1", launch(t, "", "--man").exits(t, 0).stdout.String())
	text := testkit.Run(t, "", "groff", "-man", "-Tascii", "-P-cbou", page).String()
	for _, want := range []string{"viewer doctor", "--skip-existing", "'photos/*.jpg'"} {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q:\n%s", want, text)
		}
	}
}
