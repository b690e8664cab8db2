package filechooser

import (
	"path/filepath"
	"slices"
	"testing"

	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// enterFolderWith makes a new folder with those empty files the current folder, and returns its path.
func enterFolderWith(t *testing.T, names ...string) string {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range names {
		testkit.Write(t, ".", name, "")
	}
	return files.Absolute(".")
}

func isPNG(name string) bool { return filepath.Ext(name) == ".png" }

func TestListHasFoldersFirstAndNumbersInOrder(t *testing.T) {
	enterFolderWith(t, "a10.png", "a2.png", "notes.txt", ".hidden.png", "z/b.png")
	c := New(Options{Filter: isPNG})
	if want := []string{"z/", "a2.png", "a10.png"}; !slices.Equal(c.Entries, want) {
		t.Errorf("the list is %q, want %q", c.Entries, want)
	}

	c.ShowAll = true
	c.Enter(c.Folder)
	if want := []string{"z/", ".hidden.png", "a2.png", "a10.png", "notes.txt"}; !slices.Equal(c.Entries, want) {
		t.Errorf("the list of all files is %q, want %q", c.Entries, want)
	}
}

func TestOpening(t *testing.T) {
	folder := enterFolderWith(t, "a.png", "b007.png", "home/c.png")
	t.Setenv("HOME", folder+"/home")
	for _, test := range []struct {
		name          string
		asSequence    bool
		path, problem string
	}{
		{name: "a.png", path: "a.png"},
		{name: folder + "/home/../a.png", path: "a.png"},
		{name: "~/c.png", path: "home/c.png"},
		{name: "b%03d.png", path: "b%03d.png"},
		{name: "", path: "."},
		{name: "missing.png", problem: "There is no missing.png."},
		{name: "b007.png", asSequence: true, path: "b%03d.png"},
		{name: "a.png", asSequence: true, problem: "That name has no number."},
	} {
		c := New(Options{Filter: isPNG, Footage: true})
		c.Name = test.name
		c.AsSequence = test.asSequence
		path, ok := c.Accept()
		if path != test.path || ok != (test.path != "") || c.Problem != test.problem {
			t.Errorf("%+v: got %q, %v and the problem %q", test, path, ok, c.Problem)
		}
	}
}

func TestAcceptingAFolderEntersIt(t *testing.T) {
	folder := enterFolderWith(t, "sub/a.png")
	c := New(Options{Filter: isPNG, Start: "sub"})
	_, ok := c.Accept()
	if ok || c.Folder != folder+"/sub" || c.Name != "" || !slices.Equal(c.Entries, []string{"a.png"}) {
		t.Errorf("accepted: %v; the chooser is %+v", ok, c)
	}
}

func TestReplacingAFileMustBeAcceptedTwice(t *testing.T) {
	enterFolderWith(t, "out.png")
	c := New(Options{Verb: "Export", Filter: isPNG, Extension: ".png"})
	c.Name = "out"
	_, ok := c.Accept()
	if ok || c.Problem != "out.png is there already. Export once more to replace it." {
		t.Errorf("the first time gives %v and the problem %q", ok, c.Problem)
	}

	path, ok := c.Accept()
	if !ok || path != "out.png" {
		t.Errorf("the second time gives %q, %v", path, ok)
	}
}

func TestExportFindsTheFileThatItWouldReplace(t *testing.T) {
	enterFolderWith(t, "a0003.png", "b3.png", "c.mp4", "9%0002.png")
	for _, test := range []struct{ name, pattern, replaced string }{
		{"a.png", "a%04d.png", "a0003.png"},
		{"b%d.png", "b%d.png", "b3.png"},
		{"b.png", "b%04d.png", ""},
		{"c.mp4", "c.mp4", "c.mp4"},
		{"9%.png", "9%%%04d.png", "9%0002.png"},
	} {
		pattern, replaced := outputPattern(test.name, frames.Range{First: 1, Last: 3})
		if pattern != test.pattern || replaced != test.replaced {
			t.Errorf("%s is written as %s over %q, want %s over %q", test.name, pattern, replaced, test.pattern, test.replaced)
		}
	}
}
