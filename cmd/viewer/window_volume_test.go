package main

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

func TestWindowShowsSlicesAndTheMaximum(t *testing.T) {
	for route := range strings.SplitSeq(cmp.Or(os.Getenv("KERNELSCOPE_TEST_ROUTES"), "copy"), ",") {
		t.Run(route, func(t *testing.T) { checkVolumeViews(t, route) })
	}
}

func checkVolumeViews(t *testing.T, route string) {
	dir := t.TempDir()
	// Red, green and blue are 10 times x, y and z.
	testkit.Write(t, dir, "ramps.cl", `kernel void ramps(write_only image3d_t dst) {
    int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(dst, p, (float4)(convert_float3(p.xyz) * 10 / 255, 1));
}`)
	u := openWindow(t, dir, "-k ramps.cl --size 21x15x9 --route "+route)
	seesInTheMiddle := func(what string, want [3]byte) {
		t.Helper()
		u.sees(what, func() bool { return u.at(844, 338) == want })
	}

	seesInTheMiddle("the middle slice", [3]byte{100, 70, 40})
	u.does("mousemove 824 40 click 1")
	seesInTheMiddle("the first slice along z", [3]byte{100, 70, 0})
	u.does("mousemove 606 40 click 1")
	seesInTheMiddle("the middle slice along y", [3]byte{100, 70, 40})
	u.does("mousemove 900 40 sleep 0.2 click 4")
	seesInTheMiddle("the next slice along y", [3]byte{100, 80, 40})
	u.does("mousemove 770 40 click 1")
	seesInTheMiddle("the maximum along y", [3]byte{100, 140, 40})
	u.does("mousemove 646 40 click 1")
	seesInTheMiddle("the maximum along x", [3]byte{200, 70, 40})
}
