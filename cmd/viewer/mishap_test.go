package main

import (
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestCrashAndTimeoutLeaveAMessageAndNoFile(t *testing.T) {
	for mistake, words := range map[string]string{wildWrite: "outside its memory", endlessLoop: "has not ended in 1s"} {
		dir, _ := desk(t)
		testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "    write_", mistake+"write_", 1))
		launch(t, dir, "render -i in.png -k invert -k my.cl -o out.png --timeout 1").exits(t, 1).said(t, "kernel brighten (my.cl:1)", words)
		if left := names(t, dir); !slices.Equal(left, []string{"in.png", "my.cl"}) {
			t.Errorf("the folder has %v", left)
		}
	}
}

func TestCrashOutsideARenderLeavesAMessage(t *testing.T) {
	dir, _ := desk(t)
	testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "    write_", wildWrite+"write_", 1))
	launch(t, dir, "bench --device cpu --frames 1 -i in.png -k my.cl").exits(t, 1).said(t, "frame 0: a kernel", "outside its memory")
}

func TestCheck(t *testing.T) {
	const buffers = "kernel void k(global const float4 *in, global float4 *out, int width, int height) {\nint i = get_global_id(1) * width + get_global_id(0);\n"
	for text, words := range map[string][]string{
		strings.Replace(gainKernel, "    write_", "if (p.y != 3 || p.x < 5) write_", 1):   {"dst", "never", "32 ", "(5, 3)"},
		strings.Replace(gainKernel, "c.w)", "p.x == 9 && p.y > 16 ? sqrt(-gain) : 1)", 1): {"dst", "NaN", "2 ", "(9, 17)"},
		buffers + "out[i] = in[i];\nif (i == 0) out[width * height + 2] = 1;\n}":          {"out", "past", "705"},
	} {
		dir, _ := desk(t)
		testkit.Write(t, dir, "my.cl", text)
		launch(t, dir, "render -i in.png -k my.cl -k invert -o out.png --check").exits(t, 1).said(t, words...)
	}
	dir, _ := desk(t)
	launch(t, dir, "render -i in.png -k my.cl -k gaussian -o out.png --check").exits(t, 0).said(t, "found nothing")
}
