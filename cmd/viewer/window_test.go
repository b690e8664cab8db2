package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
)

// These are xdotool actions. Each of the "on" actions moves the mouse to a part of the window.
const (
	onPicture   = "mousemove 844 322 "
	onPicker    = "mousemove 1320 66 "
	onFirstItem = "mousemove 1320 93 "
	onSliderEnd = "mousemove 1240 94 "
	onPlay      = "mousemove 587 606 "
	onSource    = "mousemove 300 500 "
	click       = "sleep 0.2 click 1 sleep 0.2 "
)

var (
	red   = [3]byte{200, 0, 0}
	green = [3]byte{0, 200, 0}
	blue  = [3]byte{0, 0, 200}
	black = [3]byte{}
)

// quartersFolder is sampleFolder with an in.png whose quarters are red, green, blue and black, in reading order.
func quartersFolder(t *testing.T) (dir string) {
	t.Helper()
	dir, _ = sampleFolder(t)
	m := pixel.NewImage(pixel.Size{W: 110, H: 56}, pixel.RGBA8)
	for i := range m.Size.Pixels() {
		c := [][3]byte{red, green, blue, black}[i%110/55+2*(i/110/28)]
		copy(m.Pix[4*i:], append(c[:], 255))
	}
	testkit.Must(t, imagefile.Write(dir+"/in.png", m))
	return dir
}

func TestWindowReloads(t *testing.T) {
	for name, flags := range map[string]string{"auto": "", "copy": "--route copy", "emulated": "--route share --emulate"} {
		t.Run(name, func(t *testing.T) {
			if name == "emulated" {
				testkit.NeedEmulation(t)
			}
			dir := quartersFolder(t)
			u := openWindow(t, dir, "in.png -k my.cl "+flags)
			u.seesQuarters("the picture upright", red, green, blue)

			swapped := strings.Replace(gainKernel, "c.xyz", "c.zxy", 1)
			testkit.Must(t, os.Rename(testkit.Write(t, dir, "my.cl~", swapped), dir+"/my.cl"))
			u.seesQuarters("the saved kernel", green, blue, red)

			testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "c.xyz", "c.xyz %s%n", 1))
			u.seesAnError(true)
			u.seesQuarters("the last good picture", green, blue, red)
			testkit.Write(t, dir, "my.cl", gainKernel)
			u.seesAnError(false)
			u.seesQuarters("the mended kernel", red, green, blue)
			u.quits()
			u.said(t, "my.cl:5:")
		})
	}
}

func TestWindowControls(t *testing.T) {
	u := openWindow(t, quartersFolder(t), "in.png my.cl")
	u.seesQuarters("the picture", red, green, blue)

	u.does(onSliderEnd + "sleep 0.2 click 1")
	u.seesQuarters("a gain of 0", black, black, black)
	u.does("key ctrl+z")
	u.seesQuarters("the step undone", red, green, blue)
	u.does("key ctrl+shift+z")
	u.seesQuarters("the step redone", black, black, black)
	u.does(onPicker + "sleep 0.2 click 1 sleep 0.3 " + onFirstItem + "sleep 0.2 click 1")
	u.seesQuarters("the copy kernel", red, green, blue)

	u.does("mousemove 690 245 sleep 0.2 click --repeat 8 --delay 20 4")
	u.seesQuarters("a zoom into the top left", red, red, red)
	u.does("key f")
	u.seesQuarters("the whole picture", red, green, blue)
	u.does("mousemove 1000 300 sleep 0.2 mousedown 1 sleep 0.2 mousemove 700 300 sleep 0.2 mouseup 1")
	u.sees("the picture moved left", func() bool { return u.at(690, 245) == green })
	u.quits()
}

func TestKernelFollowsADrag(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "pen.cl", `kernel void pen(write_only image2d_t dst, float4 mouse) {
		write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(floor(mouse.xyz) / 255.0f, 1));
	}`)
	u := openWindow(t, dir, "pen.cl --size 76x50") // each pixel takes 8x8 window pixels, starting at (540, 122)
	pointer := func(want [3]byte) { u.sees("the pointer", func() bool { return u.at(900, 400) == want }) }
	// Red and green are not checked, since the pointer may be over the picture already.
	u.sees("the picture", func() bool { return u.at(5, 830) != black && u.at(900, 400)[2] == 0 })
	u.does("mousemove 704 366 sleep 0.2 mousedown 1")
	pointer([3]byte{20, 30, 1})
	u.does("mousemove 864 206")
	pointer([3]byte{40, 10, 1})
	u.does("mousemove 100 766 sleep 0.2 mouseup 1")
	pointer([3]byte{0, 80, 0})
	u.quits()
}

func TestWindowAnimates(t *testing.T) {
	for name, line := range map[string]string{"demo": "", "mesh": "-k mesh", "particles": "-k particles"} {
		t.Run(name, func(t *testing.T) {
			u := openWindow(t, t.TempDir(), line)
			u.shot = screen.Grab(t)
			u.sees("something bright", func() bool {
				return bytes.ContainsFunc(u.pictureRow(), func(r rune) bool { return r > 100 && r < 128 })
			})
			u.seesAChange("the animation")
			u.does(onPlay + "sleep 0.2 click 1")
			u.seesAStillPicture()
			u.does(onPicture + "key Right")
			u.seesAChange("the next frame")
			u.seesAStillPicture()
			u.does("mousedown 1 sleep 0.3 mousemove 950 340 sleep 0.3 mouseup 1")
			u.seesAChange("another view")
			u.quits()
		})
	}
}

func TestWindowOpensAPipelineAndShowsLinearLightAsSRGB(t *testing.T) {
	dir := quartersFolder(t)
	launch(t, dir, "render -i in.png -o in.exr").exits(t, 0)
	testkit.Write(t, dir, "p.toml", "version = 1\ninputs.photo = 'in.exr'\nnodes = [{ kernel = 'my.cl', set.gain = 0.5 }]")
	u := openWindow(t, dir, "p.toml")
	half := byte(255*toSRGB(toLinear(200.0/255)/2) + 0.5)
	u.seesQuarters("half the light", [3]byte{half, 0, 0}, [3]byte{0, half, 0}, [3]byte{0, 0, half})
	u.quits()
}

func TestWindowDrawsATextbookWaveAsAMesh(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "wave.cl", `kernel void wave(global float4* pos, uint width, uint height, float time) {
		float2 p = 2.0f * (float2)(get_global_id(0), get_global_id(1)) / (float2)(width, height) - 1.0f;
		pos[get_global_id(1) * width + get_global_id(0)] = (float4)(p.x, 0.2f * sin(5.0f * length(p) - time), p.y, 1.0f);
	}`)
	u := openWindow(t, dir, "wave.cl")
	u.sees("an unbroken surface", func() bool {
		for x := 780; x < 900; x++ {
			if c := u.at(x, 306); c[2] < 80 || c[2] <= c[0] {
				return false
			}
		}
		return true
	})
	u.quits()
}
