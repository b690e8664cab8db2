package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestCheck(t *testing.T) {
	leavesPixelsOut := strings.Replace(gainKernel, "    write_", "if (p.y != 3 || p.x < 5) write_", 1)
	writesNaN := strings.Replace(gainKernel, "c.w)", "p.x == 9 && p.y > 16 ? sqrt(-gain) : 1)", 1)
	const writesPastTheEnd = `kernel void k(global const float4 *in, global float4 *out, int width, int height) {
int i = get_global_id(1) * width + get_global_id(0);
out[i] = in[i];
if (i == 0) out[width * height + 2] = 1;
}`
	for text, words := range map[string][]string{
		leavesPixelsOut:  {"dst", "never", "32 ", "(5, 3)"},
		writesNaN:        {"dst", "NaN", "2 ", "(9, 17)"},
		writesPastTheEnd: {"out", "past", "705"},
	} {
		dir, _ := sampleFolder(t)
		testkit.Write(t, dir, "my.cl", text)
		launch(t, dir, "render -i in.png -k my.cl -k invert -o out.png --check").exits(t, 1).said(t, words...)
	}

	dir, _ := sampleFolder(t)
	launch(t, dir, "render -i in.png -k my.cl -k gaussian -o out.png --check").exits(t, 0).said(t, "found nothing")
}

const shiftKernel = `kernel void shift(global const float4 *in, global float4 *out, int width, int from, int to) {
    int i = get_global_id(1) * width + get_global_id(0);
    float4 v = in[i + from];
    out[i + to] = (float4)(v.xyz, 1);
}`

func TestGuardsAreOnByDefault(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "my.cl", shiftKernel)
	const render = "render -i in.png -k my.cl -o out.png "
	launch(t, dir, render+"--set from=0 --set to=1").exits(t, 1).said(t, "my.cl:4:5: shift writes out[703]", "past the end of out")
	if _, err := os.Stat(filepath.Join(dir, "out.png")); err == nil {
		t.Error("a render that has failed has left a file")
	}

	report := launch(t, dir, render+"--set from=-1 --set to=0 --json").exits(t, 0).report(t)
	if len(report.Warnings) != 1 || !strings.HasPrefix(report.Warnings[0], "my.cl:3:16: shift reads in[-1]") {
		t.Errorf("the warnings are %q", report.Warnings)
	}
	launch(t, dir, "bench -i in.png -k my.cl --frames 1 --set from=-1 --set to=0").exits(t, 0).said(t, "my.cl:3:16")

	// Without guards, this reads the first pixel of the next row as a part of the row before, and nothing notices.
	testkit.Write(t, dir, "my.cl", strings.Replace(shiftKernel, "float4 v = in[i + from];", "float4 two[2][1] = {in[i], in[i]}, v = two[0][from];", 1))
	launch(t, dir, render+"--set from=1 --set to=0").exits(t, 0).said(t, "my.cl:3:", "two[0][1]")
	if report := launch(t, dir, render+"--set from=1 --set to=0 --unguarded --json").exits(t, 0).report(t); len(report.Warnings) > 0 {
		t.Errorf("without guards, the warnings are %q", report.Warnings)
	}
}

func TestWhatIsNotCheckedIsNotPassed(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "my.cl", strings.Replace(shiftKernel, "v.xyz", "(*(float4 *[]){&v}[0]).xyz", 1))
	run := launch(t, dir, "render -i in.png -k my.cl -o out.png --set from=0 --set to=0 --check --json").exits(t, 0)
	run.said(t, "not checked: my.cl:4:", "in what it could check")
	if report := run.report(t); len(report.NotChecked) == 0 {
		t.Errorf("the report is %+v", report)
	}
}

func TestSharedMistakesAreFoundAtTheirLines(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testkit.Root(t), "..", "shared", "cases", "checks", "*.cl"))
	if paths == nil {
		t.Skip("../shared/cases/checks is absent")
	}
	testkit.Slow(t, "it builds 26 kernels twice")
	dir, _ := sampleFolder(t)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text := testkit.Read(t, path)
			at := regexp.MustCompile(`; // (fault|advice)`).FindStringSubmatchIndex(text)
			place := fmt.Sprint(path, ":", 1+strings.Count(text[:at[0]], "\n"))
			isPlace := func(warning string) bool { return strings.HasPrefix(warning, place+":") }
			const render = "render -k julia -k invert --size 32x16 -o out.png --check --json -k"

			fixed := launch(t, dir, render, path, "-DFIX").exits(t, 0).report(t)
			if slices.ContainsFunc(fixed.Warnings, isPlace) || len(fixed.NotChecked) > 0 {
				t.Errorf("with the fix: %q %q", fixed.Warnings, fixed.NotChecked)
			}
			if filepath.Base(path) == "much_local.cl" && !strings.HasPrefix(fixed.Driver, "Portable") {
				t.Skip("the device may not have that much local memory")
			}

			if text[at[2]:at[3]] == "advice" {
				if warnings := launch(t, dir, render, path).exits(t, 0).report(t).Warnings; !slices.ContainsFunc(warnings, isPlace) {
					t.Errorf("the warnings are %q", warnings)
				}
			} else if findings := launch(t, dir, render, path).exits(t, 1).report(t).Findings; findings[0].Place != place {
				t.Errorf("the findings are %v", findings)
			}
		})
	}
}

func TestAFindingInAPerPixelFunctionListsOnlyTheUsersCalls(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "my.cl", "float root(float v) { return sqrt(v - 2); }\nfloat4 shade(float4 c) { return root(c.x); }")
	p := launch(t, dir, "render -i in.png -k my.cl -o out.png --check").exits(t, 1)
	p.said(t, "my.cl:1:30: error", "called by shade at my.cl:2:33")
	if calls := strings.Count(p.stderr.String(), "called by"); calls != 1 {
		t.Errorf("%d calls are listed:\n%s", calls, &p.stderr)
	}
}

func TestAGuardOfAFusedFunctionUsesTheUsersNamesAndColumns(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "my.cl", "constant float steps[2] = {0, 1};\nfloat4 shade(float4 c, int2 p) { return c + steps[min(p.x, 2)]; }")
	launch(t, dir, "render -i in.png -k my.cl -k invert -o out.png").exits(t, 0).said(t, "my.cl:2:45: fused_", "reads steps[2], past the end of steps,")
}

func TestAShortListEndsAtItsLastNumber(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "my.cl", "float4 shade(float4 c, int2 p, constant float *steps) { return c * steps[p.x == 5 ? 3 : 0]; }")
	const render = "render -i in.png -k my.cl -o out.png --set steps=1,1,1"
	launch(t, dir, render).exits(t, 1).said(t, "reads steps[3]", "at least 4 element(s)")
	launch(t, dir, render+" --check").exits(t, 1).said(t, "reads steps[3]")
	launch(t, dir, render+",1").exits(t, 0)
}
