package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// The tests of the debugger check the line numbers of these files.
const (
	squareHeader = `float square(float v) {
    return v * v;
}
`
	sumKernel = `#include "square.h"
kernel void sum(write_only image2d_t dst, float time) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float total = time;
    for (int i = 0; i < p.x; i++)
        total += square(i + p.y);

    long big = (1L << 60) + p.x;
    float2 odd = (float2)(INFINITY, NAN);
    write_imagef(dst, p, (float4)(total, big & 7, isnan(odd.y), 1));
}
`
	// The first pass of passesKernel has half the size of the second.
	passesKernel = `// @then grow @size 1/2
kernel void shrink(write_only image2d_t dst, global int *marks /* @bind scratch,count=2 */, float dt) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (p.y == 0) marks[p.x] = 7 + p.x;
    write_imagef(dst, p, (float4)(p.x, p.y, -2, 1));
}
kernel void grow(read_only image2d_t src, write_only image2d_t dst, global int *count /* @bind state */, float dt) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    int frames = ++count[p.y * get_global_size(0) + p.x];
    write_imagef(dst, p, frames * dt + read_imagef(src, p / 2));
}
`
)

// debugFolder is sampleFolder with sum.cl, square.h and passes.cl.
func debugFolder(t *testing.T) string {
	t.Helper()
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "square.h", squareHeader)
	testkit.Write(t, dir, "sum.cl", sumKernel)
	testkit.Write(t, dir, "passes.cl", passesKernel)
	return dir
}

// debugReport is what a script reads of viewer debug --json.
type debugReport struct {
	Device string
	Notes  []string
	Steps  []struct {
		File, Function  string
		Line            int
		LeftOut         int `json:"left_out"`
		Values, Watches map[string]json.RawMessage
	}
}

func debugJSON(t *testing.T, dir, line string) (report debugReport) {
	t.Helper()
	launch(t, dir, "debug --json "+line).exits(t, 0).decodeJSON(t, &report)
	return report
}

// expectValues checks each value that a variable takes, written as "FUNCTION:LINE=JSON".
func (r *debugReport) expectValues(t *testing.T, name string, want ...string) {
	t.Helper()
	var got []string
	for _, step := range r.Steps {
		if value, has := step.Values[name]; has {
			got = append(got, fmt.Sprintf("%s:%d=%s", step.Function, step.Line, strings.Join(strings.Fields(string(value)), "")))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func TestDebugListsStepsWithExactValues(t *testing.T) {
	testkit.Slow(t, "it builds a kernel that records itself")
	report := debugJSON(t, debugFolder(t), "-k sum.cl -k invert --node sum --size 4x4 --frames 3 --fps 4 --pixel 2,3 --watch total*2")
	report.expectValues(t, "total", "sum:4=0.5", "sum:6=9.5", "sum:6=25.5")
	report.expectValues(t, "return", "square:2=9", "square:2=16")
	report.expectValues(t, "big", "sum:8=1152921504606846978")
	report.expectValues(t, "odd", `sum:9=["inf","nan"]`)

	last := report.Steps[len(report.Steps)-1]
	if last.File != "sum.cl" || last.Line != 10 || string(last.Watches["total*2"]) != "51" || report.Device == "" {
		t.Errorf("the last step is %+v, on %q", last, report.Device)
	}
}

func TestDebugFollowsPassesAndState(t *testing.T) {
	testkit.Slow(t, "it builds kernels that record themselves")
	dir := debugFolder(t)
	report := debugJSON(t, dir, "-k passes.cl --size 4x4 --frames 3 --fps 4 --pixel 1,1")
	report.expectValues(t, "dt", "shrink:2=0.25", "grow:7=0.25")
	report.expectValues(t, "dst", "shrink:5=[1,1,-2,1]", "grow:10=[0.75,0.75,-1.25,1.75]")

	text := launch(t, dir, "debug -k passes.cl --size 4x4 --pixel 3,3").exits(t, 0).stdout.String()
	if !strings.Contains(text, "// count[15] = 1, frames = 1") || !strings.Contains(text, "note: pass 1 (shrink) is left out") {
		t.Errorf("a pixel outside the first pass gives:\n%s", text)
	}
}

func TestDebugEndsOnAnEndlessLoop(t *testing.T) {
	testkit.Slow(t, "it builds a kernel that records itself")
	dir := t.TempDir()
	testkit.Write(t, dir, "endless.cl", strings.Replace(passesKernel, "if (p.y == 0)", "for (volatile int i = 0; i >= 0; i++)", 1))
	report := debugJSON(t, dir, "-k endless.cl --size 4x4 --item 0 --watch i+1")
	leftOut := 0
	for _, step := range report.Steps {
		leftOut += step.LeftOut
	}
	if leftOut == 0 || !strings.Contains(strings.Join(report.Notes, "\n"), "does not end") {
		t.Errorf("%d statements are left out, with the notes %q", leftOut, report.Notes)
	}

	// The watch has a record of its own, which must stop at the same step.
	last := report.Steps[len(report.Steps)-2]
	if last.Watches == nil || string(last.Watches["i+1"]) != string(last.Values["i"]) {
		t.Errorf("the step that sets i to %s has the watches %s", last.Values["i"], last.Watches)
	}
}
