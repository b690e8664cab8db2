package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// onPath makes the test binary the command viewer.
func onPath(t *testing.T) {
	t.Helper()
	self, err := os.Executable()
	testkit.Must(t, err)
	bin := t.TempDir()
	testkit.Must(t, os.Symlink(self, filepath.Join(bin, "viewer")))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv(beViewer, "1")
}

// typeInto starts the shell $2 on a terminal and runs $3. Then it types $1 and Tab, and prints the words that the line has.
const typeInto = `zmodload zsh/zpty
zpty shell "$2"
zpty -w shell "$3"
zpty -w shell "$1"$'\t\C-aprintf "<%s>" \C-e; echo; exit'
while zpty -r shell line; do print -r -- $line; done`

func TestTabCompletesInEachShell(t *testing.T) {
	onPath(t)
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("TERM", "dumb")
	for _, file := range []string{"my photo.png", "mine.cl", "headers/a.h", "header.txt"} {
		testkit.Write(t, dir, file, "")
	}
	typing := func(start, setup string) func(*testing.T, string) string {
		return func(t *testing.T, line string) string {
			terminal := testkit.Run(t, dir, "zsh", "-fc", typeInto, "zsh", line, start, setup).String()
			last := regexp.MustCompile(`<viewer>.*<(.*)>`).FindStringSubmatch(terminal)
			if last == nil {
				t.Fatalf("the line did not run:\n%s", terminal)
			}
			return last[1]
		}
	}
	for shell, tab := range map[string]func(*testing.T, string) string{
		"bash": typing("bash --norc -i", "source <(viewer --completion bash)"),
		"zsh":  typing("zsh -fi", "bindkey -e; autoload compinit; compinit -u; source <(viewer --completion zsh)"),
		"fish": func(t *testing.T, line string) string {
			found := testkit.Run(t, dir, "fish", "-c", `viewer --completion fish | source; complete -C $argv[1] | cut -f1`, line)
			return strings.TrimSpace(found.String())
		},
	} {
		t.Run(shell, func(t *testing.T) {
			for line, want := range map[string]string{
				"viewer rend":                   "render",
				"viewer mine.cl --lin":          "--linear",
				"viewer render --skip":          "--skip-existing",
				"viewer render -k gaus":         "gaussian",
				"viewer render -k min":          "mine.cl",
				"viewer render --route=ex":      "--route=external",
				"viewer render --alpha d":       "drop",
				"viewer render --input=my":      "--input=my photo.png",
				"viewer render -I head":         "headers",
				"viewer render --size min":      "min",
				"viewer watch -- sha256s":       "sha256sum",
				"viewer watch -- ./app --emula": "--emula",
			} {
				if got := strings.TrimSuffix(tab(t, line), "/"); got != want && (got != "" || !strings.HasSuffix(line, " "+want)) {
					t.Errorf("%s<Tab> gave %q, want %q", line, got, want)
				}
			}
		})
	}
}

func TestOfferedValuesAreAccepted(t *testing.T) {
	for flag, words := range choices {
		for _, word := range words {
			args := []string{"render", "-o", "out.png", "--route", "share", "--" + flag, word}
			if _, err := grammar(new(commands)).Parse(args); err != nil {
				t.Errorf("%v: %v", args, err)
			}
		}
		if got := complete(grammar(new(commands)).Model.Node, []string{"render", "--" + flag, ""}); !slices.Equal(got.words, words) {
			t.Errorf("--%s offers %v, want %v", flag, got.words, words)
		}
	}
	launch(t, "", "--completion tcsh").exits(t, exitUsage).said(t, "bash, zsh, fish")
}

func TestVersionAndManualPage(t *testing.T) {
	for _, line := range []string{"--version", "render --version"} {
		if got := launch(t, "", line).exits(t, 0).stdout.String(); !regexp.MustCompile(`^Kernelscope \d+\.\d+\.\d+( \(.+\))?\n$`).MatchString(got) {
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
