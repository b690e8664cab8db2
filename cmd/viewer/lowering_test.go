package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestLoweringAndLendingChangeNoPixel(t *testing.T) {
	const frames = 3
	dir, _ := desk(t)
	testkit.Write(t, dir, "ffmpeg.cl", ffmpegKernels)
	testkit.Write(t, dir, "trail.cl", trailKernel)
	for frame := range frames {
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/in%d.png", dir, frame), pixel.Pattern(pixel.Size{W: 301, H: 77}, pixel.RGBA8, frame)))
	}
	for name, c := range map[string]struct {
		flags   string
		kernels int
	}{
		"gaussian": {"-k gaussian", 1}, "resize": {"-k resize --size 141x33", 1}, "chain": {"-k ffmpeg.cl:spin -k invert -k exposure --check", 2},
		"feedback": {"-k trail.cl --bind last=previous", 1},
	} {
		t.Run(name, func(t *testing.T) {
			render := func(way, lowering, route string) (report headless.Report) {
				line := fmt.Sprintf("KERNELSCOPE_LOWER=%s render --device cpu --route %s -i in%%d.png %s -o %s%%d.png --json --trace %[4]s.json", lowering, route, c.flags, way)
				testkit.Must(t, json.Unmarshal([]byte(launch(t, dir, line).exits(t, 0).stdout.String()), &report))
				return report
			}
			plain := render("plain", "off", "copy")
			quick := render("quick", "always", "auto")
			if !strings.HasPrefix(quick.Driver, "Portable") {
				t.Skipf("nothing is lowered on %s", quick.Driver)
			}
			if plain.Direct || len(plain.Lowered) > 0 || !quick.Direct || len(quick.Lowered) < c.kernels {
				t.Errorf("the reports are %+v and %+v", plain, quick)
			}
			for way, want := range map[string]bool{"plain": false, "quick": true} {
				tracks := readTrace(t, dir+"/"+way+".json")
				lowered := slices.ContainsFunc(tracks["OpenCL device"], func(s tracedSpan) bool { return s.Args["lowered"] == "true" })
				if lowered != want || (len(tracks["GL device"]) == 0) != want {
					t.Errorf("the %s trace has %+v", way, tracks)
				}
			}
			for frame := range frames {
				if !bytes.Equal(read(t, fmt.Sprintf("%s/plain%d.png", dir, frame)).Pix, read(t, fmt.Sprintf("%s/quick%d.png", dir, frame)).Pix) {
					t.Errorf("frame %d differs", frame)
				}
			}
		})
	}
}

// The second input ends early, and its last picture stays on loan.
func TestAHeldInputKeepsItsPixels(t *testing.T) {
	dir, _ := desk(t)
	testkit.Write(t, dir, "first.cl", `kernel void first(read_only image2d_t a, read_only image2d_t b, write_only image2d_t dst) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(dst, p, read_imagef(b, p));
	}`)
	size := pixel.Size{W: 40, H: 20}
	for frame := range 5 {
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/long%d.png", dir, frame), pixel.Pattern(size, pixel.RGBA8, 9)))
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/short%d.png", dir, min(frame, 1)), pixel.Pattern(size, pixel.RGBA8, min(frame, 1))))
	}
	launch(t, dir, "render --device cpu -i long%d.png -i short%d.png -k first.cl -o out%d.png").exits(t, 0)
	for frame := range 5 {
		if !bytes.Equal(read(t, fmt.Sprintf("%s/out%d.png", dir, frame)).Pix, pixel.Pattern(size, pixel.RGBA8, min(frame, 1)).Pix) {
			t.Errorf("frame %d is wrong", frame)
		}
	}
}
