package main

import (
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
