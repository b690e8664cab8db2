package main

import (
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestCrashAndTimeoutLeaveAMessageAndNoFile(t *testing.T) {
	for mistake, words := range map[string]string{wildWrite: "outside its memory", endlessLoop: "has not ended in 1s"} {
		dir, _ := sampleFolder(t)
		testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "    write_", mistake+"write_", 1))
		launch(t, dir, "render -i in.png -k invert -k my.cl -o out.png --timeout 1").exits(t, 1).
			said(t, "kernel brighten (my.cl:1)", words)
		if left := fileNames(t, dir); !slices.Equal(left, []string{"in.png", "my.cl"}) {
			t.Errorf("the folder has %v", left)
		}
	}
}

func TestCrashOutsideARenderLeavesAMessage(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "    write_", wildWrite+"write_", 1))
	launch(t, dir, "bench --device cpu --frames 1 -i in.png -k my.cl").exits(t, 1).
		said(t, "frame 0: a kernel", "outside its memory")
}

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
