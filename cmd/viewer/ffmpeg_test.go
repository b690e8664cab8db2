package main

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

//go:embed testdata/ffmpeg.cl
var ffmpegKernels string

// ffmpegCL runs FFmpeg with the CPU's OpenCL device, which is PoCL.
func ffmpegCL(t testing.TB, dir, line string) {
	t.Helper()
	runTool(t, dir, "ffmpeg", "-v error -y -init_hw_device opencl=o:,device_type=cpu -filter_hw_device o "+line)
}

// ffmpegFolder is sampleFolder with ffmpeg.cl and other.png added. It skips the test if FFmpeg lacks OpenCL.
func ffmpegFolder(t testing.TB) string {
	dir, _ := sampleFolder(t)
	if !strings.Contains(runTool(t, dir, "ffmpeg", "-v error -filters"), "program_opencl") {
		t.Skip("this ffmpeg was built without OpenCL")
	}
	testkit.Write(t, dir, "ffmpeg.cl", ffmpegKernels)
	testkit.Must(t, imagefile.Write(dir+"/other.png", pixel.Pattern(pixel.Size{W: 37, H: 19}, pixel.RGBA8, 99)))
	return dir
}

func TestFFmpegsKernelsGiveFFmpegsPixels(t *testing.T) {
	testkit.Slow(t, "it runs each kernel in ffmpeg as well")
	const (
		frames  = 5
		input   = "-loop 1 -i in.png "
		one     = input + "-filter_complex format=rgba,hwupload,"
		two     = input + "-loop 1 -i other.png -filter_complex [0]format=rgba,hwupload[a];[1]format=rgba,hwupload[b];[a][b]"
		program = "program_opencl=source=ffmpeg.cl:kernel="
	)
	dir := ffmpegFolder(t)
	for name, c := range map[string]struct{ ours, theirs string }{
		"box":   {"-i in.png", one + program + "box"},
		"spin":  {"-i in.png --size 50x31", one + program + "spin:s=50x31"},
		"weave": {"-i in.png -i other.png", two + program + "weave:inputs=2"},
		"rings": {"--size 41x23", "-filter_complex openclsrc=source=ffmpeg.cl:kernel=rings:size=41x23:format=rgba"},
		"sweep": {
			"-i in.png -i other.png",
			two + "xfade_opencl=transition=custom:source=ffmpeg.cl:kernel=sweep:offset=0:duration=0.2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			ours := fmt.Sprintf("render --device cpu -k ffmpeg.cl:%s %s --frames %d -o our-%[1]s%%d.png", name, c.ours, frames)
			theirs := fmt.Sprintf("%s,hwdownload,format=rgba -frames:v %d -start_number 0 their-%s%%d.png", c.theirs, frames, name)
			launch(t, dir, ours).exits(t, 0)
			ffmpegCL(t, dir, theirs)

			for frame := range frames {
				ours := readImage(t, fmt.Sprintf("%s/our-%s%d.png", dir, name, frame))
				theirs := readImage(t, fmt.Sprintf("%s/their-%s%d.png", dir, name, frame))
				if err := testkit.Compare(ours, 1.001/255, theirs.At); err != nil || ours.Size != theirs.Size {
					t.Errorf("frame %d: %v %v", frame, theirs.Size, err)
				}
			}
		})
	}
}

func TestTransitionsProgress(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "x.cl", `kernel void x(write_only image2d_t dst,
		read_only image2d_t a, read_only image2d_t b, float progress) {
		write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(progress, 0, 0, 1));
	}`)
	for flags, want := range map[string]float32{
		"": 0.5, "--set progress=0.2": 0.2, "--frames 3-3 --length 4": 0.25, "--frames 2-2 --length 5 --set progress=1": 1,
	} {
		launch(t, dir, "render -i in.png -i in.png -k x.cl -o out.png "+flags).exits(t, 0)
		if got := readImage(t, dir+"/out.png").At(0, 0)[0]; max(got-want, want-got) > 0.6/255 {
			t.Errorf("%q gave %v", flags, got)
		}
	}
	launch(t, dir, "render -i in.png -i in.png -k x.cl -o out%d.png --frames 2-3").exits(t, 0).said(t, "--length")
}
