package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/headless"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestLoweringAndZeroCopyChangeNoPixel(t *testing.T) {
	const frames = 3
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "ffmpeg.cl", ffmpegKernels)
	testkit.Write(t, dir, "trail.cl", trailKernel)
	for frame := range frames {
		picture := pixel.Pattern(pixel.Size{W: 301, H: 77}, pixel.RGBA8, frame)
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/in%d.png", dir, frame), picture))
	}

	for name, c := range map[string]struct {
		flags   string
		kernels int // how many kernels must be lowered, at least
	}{
		"gaussian": {"-k gaussian", 1},
		"resize":   {"-k resize --size 141x33", 1},
		"chain":    {"-k ffmpeg.cl:spin -k invert -k exposure", 2},
		"feedback": {"-k trail.cl --bind last=previous", 1},
	} {
		t.Run(name, func(t *testing.T) {
			render := func(way, lowering, route string) headless.Report {
				line := fmt.Sprintf("KERNELSCOPE_LOWER=%s render --device cpu --route %s -i in%%d.png %s",
					lowering, route, c.flags)
				return launch(t, dir, line, "-o", way+"%d.png", "--json", "--trace", way+".json").exits(t, 0).report(t)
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
				lowered := slices.ContainsFunc(tracks["OpenCL device"], func(s tracedSpan) bool {
					return s.Args["lowered"] == "true"
				})
				if lowered != want || (len(tracks["GL device"]) == 0) != want {
					t.Errorf("the %s trace has %+v", way, tracks)
				}
			}

			for frame := range frames {
				plainFrame := readImage(t, fmt.Sprintf("%s/plain%d.png", dir, frame))
				quickFrame := readImage(t, fmt.Sprintf("%s/quick%d.png", dir, frame))
				if !bytes.Equal(plainFrame.Pix, quickFrame.Pix) {
					t.Errorf("frame %d differs", frame)
				}
			}
		})
	}
}

// The second input ends early, so the device goes on reading its last picture in place, without a copy.
func TestAHeldInputKeepsItsPixels(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "first.cl", `kernel void first(read_only image2d_t a, read_only image2d_t b, write_only image2d_t dst) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(dst, p, read_imagef(b, p));
	}`)
	pattern := func(seed int) *pixel.Image { return pixel.Pattern(pixel.Size{W: 40, H: 20}, pixel.RGBA8, seed) }
	for frame := range 5 {
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/long%d.png", dir, frame), pattern(9)))
	}
	for frame := range 2 {
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/short%d.png", dir, frame), pattern(frame)))
	}

	launch(t, dir, "render --device cpu -i long%d.png -i short%d.png -k first.cl -o out%d.png").exits(t, 0)
	for frame := range 5 {
		if !bytes.Equal(readImage(t, fmt.Sprintf("%s/out%d.png", dir, frame)).Pix, pattern(min(frame, 1)).Pix) {
			t.Errorf("frame %d is wrong", frame)
		}
	}
}
