package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// vendored maps a package to the licence file of the third-party code that it includes beside its module's own code.
var vendored = map[string]string{
	"github.com/AllenDang/cimgui-go/imgui":              "cwrappers/imgui/LICENSE.txt",
	"github.com/AllenDang/cimgui-go/ImGuiColorTextEdit": "cwrappers/ImGuiColorTextEdit/LICENSE",
	"github.com/AllenDang/cimgui-go/implot":             "cwrappers/implot/LICENSE",
	"github.com/AllenDang/cimgui-go/imguizmo":           "cwrappers/ImGuizmo/LICENSE",
	"github.com/AllenDang/cimgui-go/immarkdown":         "cwrappers/imgui_markdown/License.txt",
	"github.com/go-gl/glfw/v3.3/glfw":                   "glfw/LICENSE.md",
}

func TestEveryLinkedModuleHasItsNotice(t *testing.T) {
	root := testkit.Root(t)
	unwrapped := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	notices := testkit.Read(t, filepath.Join(root, "NOTICES"))
	titles := strings.Split(notices, "\n")
	all := unwrapped(notices)

	const format = "{{with .Module}}{{if not .Main}}{{$.ImportPath}} {{.Path}} {{.Dir}}{{end}}{{end}}"
	linked := testkit.Run(t, root, "go", "list", "-deps", "-f", format, "./cmd/viewer")
	if linked.Len() == 0 {
		t.Fatal("go list names no module")
	}

	for line := range strings.Lines(linked.String()) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		pkg := words[0]
		module := words[1]
		dir := words[2]
		possible := []string{"LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING", "NOTICE", vendored[pkg]}
		licences := slices.DeleteFunc(possible, func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return name == "" || err != nil
		})
		if !slices.Contains(titles, module) || len(licences) == 0 {
			t.Errorf("%s has no section in NOTICES, or no licence file", module)
		}
		for _, name := range licences {
			// After this separator, the licence of klauspost/compress goes on to folders that are not linked.
			text, _, _ := strings.Cut(testkit.Read(t, filepath.Join(dir, name)), "------------------\n\nFiles:")
			if !strings.Contains(all, unwrapped(text)) {
				t.Errorf("NOTICES lacks the text of %s", filepath.Join(dir, name))
			}
		}
	}
}
