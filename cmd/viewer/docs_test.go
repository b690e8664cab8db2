package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"example.com/kernelscope/internal/testkit"
)

// page is the README or a page of the manual.
type page struct {
	path   string
	prose  string // the text without the code blocks
	blocks []block
}

// block is a fenced code block.
type block struct{ language, text string }

var (
	fenced   = regexp.MustCompile("(?ms)^ *```(.*?)\n(.*?)^ *```$")
	codeSpan = regexp.MustCompile("`([^`]+)`")
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	flagWord = regexp.MustCompile(`(?:^| )(--[a-z][a-z-]*|-[a-zA-Z]\b)`)
)

// readManual returns the pages in docs/, followed by the guide for contributors and the README.
func readManual(t *testing.T) (pages []page) {
	t.Helper()
	root := testkit.Root(t)
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, path := range append(paths, filepath.Join(root, "CONTRIBUTING.md"), filepath.Join(root, "README.md")) {
		text := testkit.Read(t, path)
		p := page{path: path, prose: fenced.ReplaceAllString(text, "")}
		for _, match := range fenced.FindAllStringSubmatch(text, -1) {
			p.blocks = append(p.blocks, block{match[1], match[2]})
		}
		pages = append(pages, p)
	}
	return pages
}

func (p page) String() string { return filepath.Base(p.path) }

// captures returns the first group of each match of the pattern.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)]+)\)`)
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	pages := readManual(t)

	anchors := map[string]bool{}
	linked := map[string]bool{}
	for _, p := range pages {
		for _, title := range captures(heading, p.prose) {
			anchor := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
			anchors[p.path+"#"+anchor] = true
		}
	}

	for _, p := range pages {
		for _, target := range captures(link, codeSpan.ReplaceAllString(p.prose, "")) {
			file, anchor, _ := strings.Cut(target, "#")
			path := p.path
			if file != "" {
				path = filepath.Join(filepath.Dir(p.path), file)
			}
			_, err := os.Stat(path)
			isLocal := !strings.Contains(file, "://")
			if isLocal && (err != nil || anchor != "" && !anchors[path+"#"+anchor]) {
				t.Errorf("%v: there is no %s", p, target)
			}
			linked[path] = linked[path] || p.String() == "README.md"
		}
	}

	for _, p := range pages[:len(pages)-1] {
		if !linked[p.path] {
			t.Errorf("the README does not lead to %v", p)
		}
	}
}

// flagsOf returns the long and short forms of a command's flags, sorted.
func flagsOf(node *kong.Node) (names []string) {
	for _, f := range node.Flags {
		names = append(names, "--"+f.Name)
		if f.Short != 0 {
			names = append(names, "-"+string(f.Short))
		}
	}
	slices.Sort(names)
	return names
}

// In viewer.md, a heading that starts with "Flags of" names commands, and the first column of the table below it
// lists their flags.
func TestDocsHaveEveryFlagOfEveryCommand(t *testing.T) {
	text := testkit.Read(t, filepath.Join(testkit.Root(t), "docs", "viewer.md"))
	listed := map[string][]string{}
	for _, section := range strings.Split(text, "\n## ") {
		title, body, _ := strings.Cut(section, "\n")
		if !strings.HasPrefix(title, "Flags of ") {
			continue
		}
		cells := strings.Join(captures(regexp.MustCompile(`(?m)^\|(.*?)\|`), body), " ")
		for _, command := range captures(codeSpan, title) {
			flags := captures(flagWord, strings.Join(captures(codeSpan, cells), " "))
			listed[command] = append(listed[command], flags...)
		}
	}

	root := newParser(new(commands)).Model.Node
	for _, command := range append([]*kong.Node{root}, root.Children...) {
		if got := slices.Compact(slices.Sorted(slices.Values(listed[command.Name]))); !slices.Equal(got, flagsOf(command)) {
			t.Errorf("%s has\n%v, but viewer.md lists\n%v", command.Name, flagsOf(command), got)
		}
		if command != root && !strings.Contains(text, "| `viewer "+command.Name) {
			t.Errorf("viewer.md does not list the command %s", command.Name)
		}
	}
}

// foreignFlags are the flags of other programs that the manual mentions.
var foreignFlags = []string{"--data-races", "--uninitialized", "-g", "-U"}

// Code within a sentence is not run, but the flags, files, tests and variables that it names must exist.
func TestDocsNameWhatExists(t *testing.T) {
	root := testkit.Root(t)
	model := newParser(new(commands)).Model.Node
	var code strings.Builder
	testkit.Must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".go", ".c", ".h"}, filepath.Ext(path)) {
			code.WriteString(testkit.Read(t, path))
		}
		return err
	}))

	identifier := regexp.MustCompile(`\b(Test[A-Z]\w+|KERNELSCOPE_[A-Z_]+)`)
	const folders = "app|assets|cmd|compute|docs|examples|internal|interop|kernels|packaging|render|scripts|shaders|ui"
	file := regexp.MustCompile(`(?:^| |\./)((?:` + folders + `)/[\w./-]*\w)`)
	for _, p := range readManual(t) {
		for _, span := range captures(codeSpan, p.prose) {
			var missing []string
			words := strings.Fields(strings.TrimPrefix(span, "viewer "))
			var flags []string
			for _, command := range model.Children {
				if len(words) > 0 && (words[0] == command.Name || words[0][0] == '-') {
					flags = slices.Concat(flags, flagsOf(command), flagsOf(model), foreignFlags)
				}
			}
			for _, flag := range captures(flagWord, span) {
				if flags != nil && !slices.Contains(flags, flag) {
					missing = append(missing, flag)
				}
			}
			for _, name := range captures(identifier, span) {
				if !strings.Contains(code.String(), name) {
					missing = append(missing, name)
				}
			}
			for _, name := range captures(file, span) {
				if _, err := os.Stat(filepath.Join(root, name)); err != nil {
					missing = append(missing, name)
				}
			}
			if missing != nil {
				t.Errorf("%v: `%s`: there is no %s", p, span, strings.Join(missing, " or "))
			}
		}
	}
}
