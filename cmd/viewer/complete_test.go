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

// putViewerOnPath makes the command "viewer" run the test binary as the program.
func putViewerOnPath(t *testing.T) {
	t.Helper()
	self := viewerPath(t)
	bin := t.TempDir()
	testkit.Must(t, os.Symlink(self, filepath.Join(bin, "viewer")))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv(runAsViewer, "1")
}

// typeIntoShell is a zsh script. It starts the shell $2 on a terminal and runs $3 in it. Then it types $1 and Tab, and
// prints each word of the completed line between < and >.
const typeIntoShell = `zmodload zsh/zpty
zpty shell "$2"
zpty -w shell "$3"
zpty -w shell "$1"$'\t\C-aprintf "<%s>" \C-e; echo; exit'
while zpty -r shell line; do print -r -- $line; done`

func TestTabCompletesInEachShell(t *testing.T) {
	testkit.Slow(t, "it drives three interactive shells")
	putViewerOnPath(t)
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("TERM", "dumb")
	for _, file := range []string{"my photo.png", "mine.cl", "headers/a.h", "header.txt"} {
		testkit.Write(t, dir, file, "")
	}

	// typing returns a function that completes a line in an interactive shell, and returns the line's last word.
	typing := func(start, setup string) func(*testing.T, string) string {
		return func(t *testing.T, line string) string {
			terminal := testkit.Run(t, dir, "zsh", "-fc", typeIntoShell, "zsh", line, start, setup).String()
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
				"viewer bench --against min":    "mine.cl",
				"viewer bench --against gaus":   "gaussian",
				"viewer render --route=ex":      "--route=external",
				"viewer render --alpha d":       "drop",
				"viewer render --input=my":      "--input=my photo.png",
				"viewer render -I head":         "headers",
				"viewer render --size min":      "min",
				"viewer watch -- sha256s":       "sha256sum",
				"viewer watch -- ./app --emula": "--emula",
			} {
				// Where there is nothing to complete, fish prints nothing, and the other shells leave the word as it is.
				got := strings.TrimSuffix(tab(t, line), "/")
				if got != want && (got != "" || !strings.HasSuffix(line, " "+want)) {
					t.Errorf("%s<Tab> gave %q, want %q", line, got, want)
				}
			}
		})
	}
}

func TestOfferedValuesAreAccepted(t *testing.T) {
	for flag, words := range flagChoices {
		for _, word := range words {
			args := []string{"render", "-o", "out.png", "--route", "share", "--" + flag, word}
			if _, err := newParser(new(commands)).Parse(args); err != nil {
				t.Errorf("%v: %v", args, err)
			}
		}
		got := complete(newParser(new(commands)).Model.Node, []string{"render", "--" + flag, ""})
		if !slices.Equal(got.words, words) {
			t.Errorf("--%s offers %v, want %v", flag, got.words, words)
		}
	}
	launch(t, "", "--completion tcsh").exits(t, exitUsage).said(t, "bash, zsh, fish")
}
