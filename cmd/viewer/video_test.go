package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestSequenceInAndOut(t *testing.T) {
	dir := t.TempDir()
	frame := func(n int) *pixel.Image { return pixel.Pattern(pixel.Size{W: 9, H: 7}, pixel.RGBA8, n) }
	for n := 8; n <= 11; n++ {
		testkit.Must(t, imagefile.Write(fmt.Sprintf("%s/v2_%d.tif", dir, n), frame(n)))
	}
	if r := renderJSON(t, dir, "render -i v2_%d.tif -k invert -o out%02d.png"); r.Frames != 4 {
		t.Fatalf("%+v", r)
	}
	for i := range 4 {
		testkit.Must(t, testkit.Compare(readImage(t, fmt.Sprintf("%s/out%02d.png", dir, i)), 1e-5, testkit.Inverted(frame(8+i))))
	}

	launch(t, dir, "render -i v2_%d.tif -o x%d.png --frames 2-4").exits(t, exitUsage).said(t, "frames 0 to 3")
	launch(t, dir, "render -i v2_%d.tif -o v2_%d.tif --frames 9-9").exits(t, exitUsage)
	launch(t, dir, "render -i out%02d.png -o out%02d.png").exits(t, exitUsage).said(t, "would replace")
	testkit.Must(t, os.Remove(dir+"/v2_10.tif"))
	launch(t, dir, "render -i v2_%d.tif -o x%d.png").exits(t, exitFailed).said(t, "v2_10.tif is missing")
}

// videoFolder returns a folder with in.mp4: 12 frames of full-range BT.709 video, with sound.
func videoFolder(t *testing.T) string {
	dir := t.TempDir()
	runTool(t, dir, "ffmpeg", "-v error -f lavfi -i testsrc2=s=64x48:r=30000/1001 -f lavfi -i sine -frames:v 12 -t 0.4 "+
		"-vf scale=out_color_matrix=bt709:out_range=pc "+
		"-pix_fmt yuv444p -colorspace bt709 -color_range pc -crf 5 in.mp4")
	return dir
}

func TestVideoKeepsItsFramesTimingSoundAndColour(t *testing.T) {
	testkit.Slow(t, "it runs ffmpeg many times")
	dir := videoFolder(t)
	r := renderJSON(t, dir, "render -i in.mp4 -k invert -k invert -o out.mp4")
	if r.Frames != 12 || !slices.Equal(r.Outputs, []string{"out.mp4"}) {
		t.Errorf("%+v", r)
	}

	for _, query := range []string{
		"-show_entries stream=codec_type,nb_frames,width,height,r_frame_rate,color_space,color_range",
		"-select_streams v -show_entries frame=pts_time",
	} {
		probe := func(file string) string {
			csv := runTool(t, dir, "ffprobe", "-v error -of csv=p=0 "+query, file)
			return strings.Join(strings.Fields(strings.ReplaceAll(csv, ",", " ")), " ")
		}
		in := probe("in.mp4")
		out := probe("out.mp4")
		if in != out {
			t.Errorf("in:  %s\nout: %s", in, out)
		}
	}

	launch(t, dir, "render -i in.mp4 -k invert -o all%d.png").exits(t, 0)
	launch(t, dir, "render -i in.mp4 -k invert --frames 7-7 -o part.png").exits(t, 0)
	runTool(t, dir, "ffmpeg",
		"-v error -i in.mp4 -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba -start_number 0 theirs%d.png")
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/part.png"), 1.001/255, testkit.Inverted(readImage(t, dir+"/theirs7.png"))))
	if !bytes.Equal(readImage(t, dir+"/part.png").Pix, readImage(t, dir+"/all7.png").Pix) {
		t.Error("a part differs from the whole")
	}
}

func TestGeneratedVideoIsInOrder(t *testing.T) {
	dir := videoFolder(t)
	testkit.Write(t, dir, "clock.cl", generatorKernel("write_imagef(dst, p, (float4)((float3)(12 * frame / 255.0f), 1))"))
	launch(t, dir, "render -k clock.cl --size 6x4 --frames 20 -o out.mkv").exits(t, 0)

	decoded := []byte(runTool(t, dir, "ffmpeg", "-v error -i out.mkv -vsync 0 -f rawvideo -pix_fmt rgba -"))
	for i, c := range slices.Collect(slices.Chunk(decoded, 6*4*4)) {
		if off := int(c[0]) - 12*i; max(off, -off) > 5 {
			t.Fatalf("frame %d has red %d", i, c[0])
		}
	}
	got := runTool(t, dir, "ffprobe", "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 out.mkv")
	if strings.TrimSpace(got) != "20" {
		t.Errorf("there are %s frames", got)
	}
}

func TestDeathOfFFmpegFailsTheRun(t *testing.T) {
	dir := videoFolder(t)
	ffmpeg := testkit.Need(t, "ffmpeg")
	testkit.Write(t, dir, "out.mp4", "an earlier result")
	// The mock kills itself part of the way through any job that uses a pipe.
	const script = "#!/bin/sh\ncase \"$*\" in *pipe:*) head -c 20000 >/dev/null; kill -9 $$;; esac\nexec %s \"$@\"\n"
	mock := testkit.Write(t, dir, "bin/ffmpeg", fmt.Sprintf(script, ffmpeg))
	testkit.Must(t, os.Chmod(mock, 0o755))

	before := fileNames(t, dir)
	for _, job := range []string{"-k julia --size 64x48 --frames 9 -o out.mp4", "-i in.mp4 -o f%d.png"} {
		launch(t, dir, "PATH="+dir+"/bin:/usr/bin:/bin render "+job).exits(t, exitFailed).said(t, "ffmpeg")
		kept, _ := os.ReadFile(dir + "/out.mp4")
		if string(kept) != "an earlier result" || !slices.Equal(fileNames(t, dir), before) {
			t.Errorf("%s left %v", job, fileNames(t, dir))
		}
	}
}

// hasOpenTempFile reports whether any process has an unfinished output open in the folder. Such a file has no name
// yet, or a hidden name.
func hasOpenTempFile(dir string) bool {
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		file, _ := os.Readlink(descriptor)
		return strings.HasPrefix(file, dir+"/#") || strings.HasPrefix(file, dir+"/.kernelscope-")
	})
}

func TestAKilledRenderLeavesNoFile(t *testing.T) {
	dir := videoFolder(t)
	p := launch(t, dir, "render -k julia --size 320x200 --frames 100000 -o out.mp4")
	testkit.Until(t, "the output is being written", func() bool { return hasOpenTempFile(dir) })
	testkit.Must(t, p.Process.Kill())
	_ = p.Wait()
	testkit.Until(t, "its children are gone", func() bool { return !hasOpenTempFile(dir) })
	launch(t, dir, "render -k julia --size 8x8 -o next.png").exits(t, 0)
	if got := fileNames(t, dir); !slices.Equal(got, []string{"in.mp4", "next.png"}) {
		t.Errorf("%v is left", got)
	}
}

func TestInterruptLeavesNoVideo(t *testing.T) {
	dir := videoFolder(t)
	p := launch(t, dir, "render -k julia --size 320x200 --frames 100000 -o out.mp4")
	testkit.Until(t, "the output is being written", func() bool { return hasOpenTempFile(dir) })
	testkit.Must(t, p.Process.Signal(os.Interrupt))
	p.exits(t, exitFailed).said(t, "interrupted")
	if len(fileNames(t, dir)) != 1 {
		t.Errorf("%v is left", fileNames(t, dir))
	}
}

func TestSkipExistingLeavesEachFileAlone(t *testing.T) {
	testkit.Slow(t, "it starts many renders")
	dir := videoFolder(t)
	testkit.Write(t, dir, "parts.cl", partsKernels)
	const job = "render -i in.mp4 -k parts.cl:split --frames 3 -o low.mp4 -o high%d.png --skip-existing"
	testkit.Write(t, dir, "high1.png", "kept")
	if r := renderJSON(t, dir, job); fmt.Sprint(r.Outputs) != "[low.mp4 high0.png high2.png]" {
		t.Errorf("%+v", r)
	}

	testkit.Write(t, dir, "low.mp4", "kept")
	testkit.Must(t, os.Remove(dir+"/high2.png"))
	if r := renderJSON(t, dir, job); fmt.Sprint(r.Outputs) != "[high2.png]" || r.Skipped != 2 {
		t.Errorf("%+v", r)
	}
	for _, name := range []string{"low.mp4", "high1.png"} {
		if kept, _ := os.ReadFile(dir + "/" + name); string(kept) != "kept" {
			t.Errorf("%s was replaced", name)
		}
	}
	launch(t, dir, "render --each in.mp4 --frames 3 -o high.jpg --skip-existing").exits(t, exitFailed).said(t, "need a number")
}

func TestCuttingALongerSecondInputGivesAWarning(t *testing.T) {
	dir := videoFolder(t)
	launch(t, dir, "render -i in.mp4 --frames 3 -o f%d.png").exits(t, 0)
	testkit.Write(t, dir, "p.toml", `version = 1
inputs = { a = 'f%d.png', b = 'in.mp4' }
nodes = [{ kernel = 'copy', inputs = ['b'] }]`)
	launch(t, dir, "render p.toml -o out%d.png").exits(t, 0).said(t, "3 of the 12 frames of in.mp4")
}
