package source

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func load(t *testing.T, dir, text string) *Source {
	t.Helper()
	s, err := Options{}.Load(testkit.Write(t, dir, "k.cl", text))
	testkit.Must(t, err)
	return s
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "// é\nkernel void k() {}\n"
	dir := t.TempDir()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), wide} {
		if got := load(t, dir, text).Text; got != load(t, dir, clean).Text {
			t.Errorf("%q reads as %q", text, got)
		}
	}
	_, err := Options{}.Load(testkit.Write(t, dir, "a.out", "\x7fELF\x00"))
	testkit.WantError(t, err, "a.out is not text")
}

func TestIncludes(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "sub/a.h", "#pragma once\n#include \"b.h\"\nAAA\n")
	testkit.Write(t, dir, "sub/b.h", "#include \"a.h\"\nBBB\n")
	testkit.Write(t, dir, "c.h", "CCC\n")
	s := load(t, dir, "#include \"sub/a.h\"\n#include <sub/a.h>\n/*\n#include \"c.h\"\n*/\n#include \"later.h\"\n")
	if strings.Count(s.Text, "AAA") != 1 || strings.Count(s.Text, "BBB") != 1 || strings.Contains(s.Text, "CCC") {
		t.Error(s.Text)
	}
	if !s.Incomplete || !slices.Contains(s.Depends, filepath.Join(dir, "later.h")) {
		t.Errorf("a missing header must be watched: %v", s.Depends)
	}
	if s := load(t, dir, "#define H \"c.h\"\n#include H\n"); !strings.Contains(s.Text, "CCC") {
		t.Errorf("a macro names the header: %s", s.Text)
	}
	if s := load(t, dir, "#if A\n#define H \"sub/b.h\"\n#else\n#define H \"c.h\"\n#endif\n#include H\n"); !s.Incomplete {
		t.Errorf("only the compiler knows which header: %s", s.Text)
	}
}

func TestExplain(t *testing.T) {
	s := FromText("my.cl", "one\ntwo\n")
	for _, log := range []string{
		"kernelscope_file_0:2:5: error: bad",
		"error: /tmp/x/kernelscope_file_0:2:5 <Spelling=<scratch space>:1:2>: bad\nwarning: kernelscope_file_0:1:1: meh",
		"<kernel>:3:5: error: bad\ntwo\n    ^",
	} {
		if got := s.Explain(log); got != "my.cl:2:5: error: bad\n    two" {
			t.Errorf("%q gave %q", log, got)
		}
	}
	if got := s.Explain("ptxas fatal: unresolved\n"); got != "ptxas fatal: unresolved" {
		t.Errorf("an unknown log gave %q", got)
	}
}

// NVIDIA's line numbers count the whole text, includes and markers too.
func TestEveryLineMapsBackToItsFile(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		write := func(name string, kinds ...string) string {
			lines := rapid.SliceOfN(rapid.SampledFrom(append(kinds, "@", "@", "", "#if 0", "#else", "#endif", "// #include \"x\"")), 0, 8).Draw(r, name)
			for i := range lines {
				lines[i] = strings.Replace(lines[i], "@", fmt.Sprintf("@%s:%d:", name, i+1), 1)
			}
			return testkit.Write(t, dir, name, strings.Join(lines, "\n"))
		}
		write("b.h")
		write("a.h", `#include "b.h"`)
		s, err := Options{}.Load(write("k.cl", `#include "a.h"`, `#include "b.h" @`))
		if err != nil {
			r.Fatal(err)
		}
		for i, line := range strings.Split(s.Text, "\n") {
			if _, place, ok := strings.Cut(line, "@"); ok {
				if got := s.Explain(fmt.Sprintf("<kernel>:%d:1: error: x", i+1)); !strings.HasPrefix(got, filepath.Join(dir, place)) {
					r.Fatalf("%s was reported as %s", place, got)
				}
			}
		}
	})
}
