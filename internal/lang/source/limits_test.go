package source

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// doubling returns a chain of macro definitions, in which each level uses the level before it twice.
func doubling(first, next string, levels int) string {
	for i := range levels {
		first += "\n" + fmt.Sprintf(next, i+1, i)
	}
	return first + "\n"
}

func TestLimitsNameFileAndLine(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, syscall.Mkfifo(dir+"/pipe.h", 0o600))
	testkit.Write(t, dir, "empty.h", "")
	for i := range 40 {
		testkit.Write(t, dir, fmt.Sprint("deep", i), fmt.Sprintf("\n#include \"deep%d\"", i+1))
	}
	const tooLong = "macros make the program longer than the limit of 67108864 tokens"
	for text, want := range map[string]string{
		doubling("#define A0 x", "#define A%d A%d A%[2]d", 40) + "int a;\nA40":                "k.cl:43: " + tooLong,
		doubling("#define A0(x) x x", "#define A%d(x) A%d(A%[2]d(x))", 5) + "#if A5(1)":       "k.cl:7: " + tooLong,
		"#define T(a, x) x x\n" + strings.Repeat("T(0, ", 30) + "1" + strings.Repeat(")", 30): "k.cl:2: " + tooLong,
		"\n" + strings.Repeat("a[(", 600):                                                     "k.cl:2: brackets nest deeper than the limit of 1024",
		strings.Repeat("#include \"empty.h\"\n", 10001):                                       "k.cl:10001: the program is past the limit of 10000 includes",
		`#include "deep0"`:              "deep31:2: includes nest deeper than the limit of 32",
		`#include "pipe.h"`:             "k.cl:1: cannot include " + dir + "/pipe.h: it is a folder, a pipe or a device",
		`#include "/dev/zero"`:          "k.cl:1: cannot include /dev/zero",
		strings.Repeat(" ", maxBytes+1): "k.cl: it is larger than the limit of 8 MiB",
	} {
		_, err := Options{}.Load(testkit.Write(t, dir, "k.cl", text))
		testkit.WantError(t, err, want)
	}

	// An unused macro, a dropped argument and a mere million tokens must not get a program refused.
	load(t, dir, doubling("#define A0 x", "#define A%d A%d A%[2]d", 40)+"#define FIRST(a, b) a\n#define SELF SELF SELF\nFIRST(A20, A40) SELF")
}

func TestNoBreakSpacesAreSpacesOutsideLiterals(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "a.h", "int\u2003a;")
	const text = "#include\u00a0\"a.h\"\nf(\u00a0\"\u00a0\");"
	if s := load(t, dir, text); !strings.Contains(s.Text, "int a;") || !strings.Contains(s.Text, "f( \"\u00a0\");") || s.Files[0].Text != text {
		t.Errorf("%q from %q", s.Text, s.Files[0].Text)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("#pragma once\n#define H \"a.h\"\n#if 1 /* a\n*/\n#include H\n#else\n#define F(a, b) a ## b F(a, (b)) \\\n x\n#endif\nprintf(\"%d\", F(1, 2));", "N(x)=x")
	f.Fuzz(func(t *testing.T, text, define string) {
		var o Options
		if CheckDefine(define) == nil {
			o.Defines = []string{define}
			// A -D becomes exactly two directives, and cannot add further lines.
			if _, lines := o.macros(); strings.Count(lines, "\n") != 2 || strings.Contains(lines, "\r") {
				t.Fatalf("-D gives %q", lines)
			}
		}
		s, err := o.LoadText("k.cl", text)
		if err != nil {
			testkit.WantError(t, err, "limit")
			return
		}
		for line := range s.Lines() {
			if line.File < 0 || line.File >= len(s.Files) {
				t.Fatalf("%+v is in no file", line)
			}
		}
	})
}
