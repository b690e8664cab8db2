package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// Each bad command line must give exactly one message, and change no file.
func TestBadInput(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "out.png", "an earlier result")
	testkit.Write(t, dir, "broken.cl", "\ufeff// A comment.\r\n\r\n"+generatorKernel("oops"))
	testkit.Write(t, dir, "two.cl", gainKernel+generatorKernel("write_imagef(dst, p, (float4)(1))"))
	testkit.Write(t, dir, "empty.cl", "")
	whole, err := os.ReadFile(dir + "/in.png")
	testkit.Must(t, err)
	testkit.Write(t, dir, "cut.png", string(whole[:len(whole)/2]))
	testkit.Write(t, dir, "v207.png", string(whole))
	testkit.Must(t, os.Mkdir(dir+"/f2.png", 0o755))
	before := fileNames(t, dir)

	const out = " -o out.png"
	for _, c := range []struct {
		line   string
		status int
		words  []string
	}{
		{"render -i gone.png" + out, exitFailed, []string{"gone.png", "no such file", "check the name"}},
		{"render -i cut.png" + out, exitFailed, []string{"cut.png", "bad PNG"}},
		{"render -i my.cl" + out, exitFailed, []string{"my.cl", "format is unknown", "PNG"}},
		{"render -k gone.cl" + out, exitFailed, []string{"gone.cl", "no such file"}},
		{"render -k invrt" + out, exitFailed, []string{`"invrt"`, "invert"}},
		{"render -k broken.cl" + out, exitFailed, []string{"broken.cl:5:", "oops"}},
		{"render -k empty.cl" + out, exitFailed, []string{"empty.cl has no kernel"}},
		{"render -k two.cl" + out, exitFailed, []string{"-k two.cl:"}},
		{"render -k two.cl:nope" + out, exitFailed, []string{`"nope"`, "brighten"}},
		{"render -k invert" + out, exitFailed, []string{"-i FILE"}},
		{"render -i in.png -i in.png" + out, exitFailed, []string{"picture 2"}},
		{"render -i in.png -k my.cl --set gian=2" + out, exitUsage, []string{`"gian"`, "brighten has gain"}},
		{"render -i in.png -k my.cl --set 3.gain=2" + out, exitUsage, []string{`no node "3"`}},
		{"render -i in.png -k my.cl --set gain=much" + out, exitUsage, []string{`"much"`}},
		{"render -i in.png -k my.cl --set gain" + out, exitUsage, []string{"ARG=VALUE"}},
		{"render -i in.png -k my.cl --bind gian=time" + out, exitUsage, []string{`"gian"`, "src, dst, gain"}},
		{"render -i in.png -k my.cl --bind gain=output" + out, exitUsage, []string{"--bind gain=output", "cannot be"}},
		{"render -i in.png -k my.cl --bind src=previous:nope" + out, exitUsage, []string{`"nope"`, "dst"}},
		{"render -k two.cl:make --set time=3" + out, exitUsage, []string{"--bind time=control"}},
		{"render -i in.png -k my.cl --local 16x16" + out, exitFailed, []string{"my.cl:1", "37 = 2 x 16 + 5"}},
		{"render -i in.png -k my.cl --local 0" + out, exitUsage, []string{"--local 0"}},
		{"render -i in.png -k my.cl --groups 2x2" + out, exitFailed, []string{"add --local"}},
		{"render -i in.png -k my.cl --draw lines" + out, exitUsage, []string{"no geometry"}},
		{"render -i in.png -k my.cl -D 1x" + out, exitUsage, []string{"NAME=VALUE"}},
		{"render -i in.png -k my.cl -I gone" + out, exitUsage, []string{"no folder gone"}},
		{"render -i in.png -k lut" + out, exitFailed, []string{"FILE.cube"}},
		{"render -i in.png --data 2" + out, exitUsage, []string{"--data 2"}},
		{"render -i in.png --depth 32f" + out, exitUsage, []string{"cannot hold"}},
		{"render -i in.png -o more.png" + out, exitUsage, []string{"2 outputs", "copy writes 1"}},
		{"render in.png" + out, exitUsage, []string{"after -i"}},
		{"render gone.toml" + out, exitFailed, []string{"gone.toml", "no such file"}},
		{"render --each *.xyz -o {name}.png", exitFailed, []string{"matches no file"}},
		{"render -i gone%04d.png" + out, exitFailed, []string{"gone0001.png"}},
		{"render -i in.png --frames 2 -o out.jpg", exitUsage, []string{"out%04d.jpg"}},
		{"render -i in.png --size 99999x2" + out, exitUsage, []string{"--size", "limit"}},
		{"render -i in.png --fps 0" + out, exitUsage, []string{"--fps"}},
		{"render -i in.png --route fast" + out, exitUsage, []string{"share, external, copy"}},
		{"render -i in.png --route copy --sync events" + out, exitUsage, []string{"drop --sync"}},
		{"render -i in.png --emulate" + out, exitUsage, []string{"--route share"}},
		{"render -i in.png --device abacus" + out, exitFailed, []string{`"abacus"`, "0: "}},
		{"render -i in.png -o ./in.png", exitUsage, []string{"would replace the input"}},
		{"render -i v207.png --frames 9 -o v2%02d.png", exitUsage, []string{"would replace the input v207.png"}},
		{"render -i in.png --frames 4 -o f%d.png", exitFailed, []string{"f2.png", "folder"}},
		{"render -i in.png --frames 2000000 -o g%d.png", exitUsage, []string{"limit", "A-B"}},
		{"render -i in.png -k my.cl --probe my.cl:4" + out, exitUsage, []string{"FILE:LINE=EXPRESSION"}},
		{"render -i in.png -k my.cl --probe two.cl:4=c" + out, exitUsage, []string{"no file two.cl", "my.cl"}},
		{"render -i in.png -k my.cl --probe my.cl:40=c" + out, exitUsage, []string{"no line 40", "1 to 6"}},
		{"render -i in.png -k my.cl --probe my.cl:4=c --probe my.cl:3=p" + out, exitUsage, []string{"one probe"}},
		{"render -i in.png -k my.cl --heat -o out.jpg", exitUsage, []string{"out.jpg", ".exr"}},
		{"render -i in.png -k my.cl --buffer tmp=out.png", exitUsage, []string{"brighten.src, brighten.dst"}},
		{"debug -i in.png -k my.cl", exitUsage, []string{"--pixel X,Y"}},
		{"debug -i in.png -k my.cl --pixel 37,0", exitUsage, []string{"37", "37x19"}},
		{"debug -i in.png -k my.cl --item 0 --node 2", exitUsage, []string{"--node 2", "1 (brighten)"}},
		{"debug -i in.png -k my.cl --item 0 --pass 2", exitUsage, []string{"no pass 2", "1 (brighten)"}},
		{"rendr -i in.png", exitUsage, []string{"neither a command nor a file"}},
		{"render -i in.png -o out.xyz", exitUsage, []string{".png", ".mp4"}},
		{"render -i in.png -o nowhere/out.png", exitFailed, []string{"no folder nowhere"}},
		{"render -i in.png", exitUsage, []string{"--output"}},
		{"render" + out, exitUsage, []string{"-i", "-k"}},
		{
			"OCL_ICD_VENDORS=/nowhere OCL_ICD_FILENAMES= render -i in.png" + out,
			exitFailed, []string{"no OpenCL driver", "pocl-opencl-icd"},
		},
		{
			"__EGL_VENDOR_LIBRARY_FILENAMES=/nowhere render -i in.png" + out,
			exitFailed, []string{"cannot start GL", "libegl-mesa0"},
		},
		{"render -i in.png --device cpu --route share" + out, exitFailed, []string{"cl_khr_gl_sharing", "drop --route"}},
		{"render -i in.png --device cpu --route external" + out, exitFailed, []string{"external", "drop --route"}},
		{"DISPLAY= in.png", exitFailed, []string{"no display", "viewer render"}},
		{"DISPLAY=:4321 in.png", exitFailed, []string{"no display", ":4321"}},
		{"gone.png", exitFailed, []string{"gone.png", "no such file"}},
	} {
		t.Run(c.line, func(t *testing.T) {
			p := launch(t, dir, c.line).exits(t, c.status)
			p.said(t, c.words...)
			said := p.stderr.String()
			if !strings.HasPrefix(said, "viewer: ") || strings.Count(said, "viewer: ") != 1 || p.stdout.String() != "" {
				t.Errorf("want one message, got:\n%s%s", said, &p.stdout)
			}
			kept, _ := os.ReadFile(dir + "/out.png")
			if string(kept) != "an earlier result" || !slices.Equal(fileNames(t, dir), before) {
				t.Errorf("the folder has changed: %v", fileNames(t, dir))
			}
		})
	}
}
