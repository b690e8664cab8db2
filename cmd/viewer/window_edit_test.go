package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// beforeTheWrite are the xdotool actions that put the editor's cursor at the end of gainKernel's fourth line.
const beforeTheWrite = onSource + click + "key ctrl+Home Down Down Down End"

// mistakes are the statements that stop a kernel, with the message that each must give. The crash runs with no timeout,
// since NVIDIA's driver can hold up a correct kernel for many seconds after a crash.
var mistakes = []struct{ name, text, timeout, message string }{
	{"hang", endlessLoop, "2s", "has not ended in 2s"},
	{"crash", wildWrite, "0", "outside its memory"},
}

func TestTypedMistakeBecomesAMessage(t *testing.T) {
	for _, mistake := range mistakes {
		t.Run(mistake.name, func(t *testing.T) {
			dir := quartersFolder(t)
			u := openWindow(t, dir, "in.png my.cl --unguarded --timeout "+mistake.timeout)
			u.seesQuarters("the picture", red, green, blue)
			u.does(beforeTheWrite)
			u.types("c = c.zxyw;")
			u.seesQuarters("what was typed", green, blue, red)

			u.types(mistake.text)
			u.seesInLog(mistake.message)
			u.seesAnError(true)
			u.seesQuarters("the last good picture", green, blue, red)

			u.erases(mistake.text)
			u.types("c = c.zxyw;")
			u.seesQuarters("a kernel that works again", blue, red, green)
			u.seesAnError(false)
			if testkit.Read(t, dir+"/my.cl") != gainKernel {
				t.Error("typing has changed the file")
			}

			u.does("key ctrl+s")
			u.quits()
			u.said(t, "kernel brighten (my.cl:1)")
			want := strings.Replace(gainKernel, "(src, p);", "(src, p);c = c.zxyw;c = c.zxyw;", 1)
			if testkit.Read(t, dir+"/my.cl") != want {
				t.Errorf("the saved file is:\n%s", testkit.Read(t, dir+"/my.cl"))
			}
		})
	}
}

func TestSliderThatCrashesTheKernel(t *testing.T) {
	dir := quartersFolder(t)
	testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "    write_", "if (gain == 0) "+wildWrite+"\nwrite_", 1))
	u := openWindow(t, dir, "in.png my.cl --unguarded")
	u.seesQuarters("the picture", red, green, blue)
	u.does(onSliderEnd + click)
	u.seesInLog("outside its memory")
	u.seesAnError(true)
	u.seesQuarters("the last good picture", red, green, blue)
	u.does("mousemove 1370 94 " + click)
	u.seesQuarters("a gain of 2", [3]byte{255, 0, 0}, [3]byte{0, 255, 0}, [3]byte{0, 0, 255})
	u.seesAnError(false)
	u.quits()
}

// On a GPU no child process has tried the later frame, so the fault or hang happens in the window's own process.
func TestMistakeInALaterFrame(t *testing.T) {
	for _, mistake := range mistakes {
		t.Run(mistake.name, func(t *testing.T) {
			dir := quartersFolder(t)
			late := strings.NewReplacer(
				"float gain", "int frame, float gain",
				"    write_", "if (frame > 90) "+mistake.text+"\nwrite_",
			).Replace(gainKernel)
			testkit.Write(t, dir, "my.cl", late)
			u := openWindow(t, dir, "in.png my.cl --unguarded --timeout "+mistake.timeout)
			u.seesInLog("kernel brighten (my.cl:1)")
			u.seesAnError(true)
			u.seesQuarters("the last good picture", red, green, blue)
			testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "c.xyz", "c.zxy", 1))
			u.seesQuarters("the mended kernel", green, blue, red)
			u.seesAnError(false)
			u.quits()
		})
	}
}

func TestKilledViewerComesBackWithItsWork(t *testing.T) {
	dir := quartersFolder(t)
	u := openWindow(t, dir, "in.png my.cl")
	u.seesQuarters("the picture", red, green, blue)
	u.does("mousemove 1370 94 " + click + beforeTheWrite)
	u.types("c = c.zxyw;")
	bright := [][3]byte{{0, 255, 0}, {0, 0, 255}, {255, 0, 0}}
	u.seesQuarters("the slider and the edit", bright...)
	testkit.Until(t, "the work is kept", func() bool {
		kept, _ := filepath.Glob(os.Getenv("XDG_STATE_HOME") + "/kernelscope/recovery/*.json")
		return len(kept) == 1 && strings.Contains(testkit.Read(t, kept[0]), "c = c.zxyw;")
	})
	testkit.Must(t, u.Process.Kill())
	_ = u.Wait()
	u.seesQuarters("no window", black, black, black)

	u.process = launch(t, dir, "in.png my.cl")
	u.seesQuarters("the restored work", bright...)
	u.does(onPicture + "key ctrl+q")
	u.sees("a question", func() bool { return u.at(690, 245) != bright[0] })
	u.does("key Return")
	u.exits(t, 0)
	if !strings.Contains(testkit.Read(t, dir+"/my.cl"), "c = c.zxyw;") {
		t.Error("the restored source was not saved")
	}

	u.process = launch(t, dir, "in.png my.cl")
	u.seesQuarters("a fresh start", green, blue, red)
	u.quits()
}

func TestSavedPipelineAndExportsGiveTheSamePixels(t *testing.T) {
	dir := quartersFolder(t)
	u := openWindow(t, dir, "in.png my.cl -k gaussian")
	u.seesQuarters("the picture", red, green, blue)
	u.does("mousemove 1284 94 " + click + "mousemove 1300 160 " + click)
	u.seesAStillPicture()
	u.entersFileName("ctrl+shift+s", "it's a graph")
	u.waitsForFile(dir + "/it's a graph.toml")
	u.entersFileName("ctrl+e", "shown.png")
	u.waitsForFile(dir + "/shown.png")
	u.quits()

	saved := testkit.Read(t, dir+"/it's a graph.toml")
	if !strings.Contains(saved, "set.gain = 0.6") || !strings.Contains(saved, "set.sigma = ") {
		t.Errorf("the sliders are not in the file:\n%s", saved)
	}
	launch(t, dir, "render -o rendered.png", "it's a graph.toml").exits(t, 0)
	shown := readImage(t, dir+"/shown.png")
	if !bytes.Equal(shown.Pix, readImage(t, dir+"/rendered.png").Pix) {
		t.Error("the render differs from the exported picture")
	}

	u.process = launch(t, dir, "", "it's a graph.toml")
	middle := shown.Row(27)[4*54:]
	u.sees("the same pixel", func() bool { return u.at(841, 319) == [3]byte(middle) })
	u.quits()
}

func TestWindowExportsASequence(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "make.cl", generatorKernel("write_imagef(dst, p, (float4)(frame / 255.0f, 1, time, 1))"))
	u := openWindow(t, dir, "make.cl --size 64x64 --length 3")
	u.sees("the picture", func() bool { return u.at(844, 322)[1] == 255 })
	u.entersFileName("ctrl+shift+e", "f.png")
	u.waitsForFile(dir + "/f0002.png")
	if got := readImage(t, dir+"/f0002.png").Pix[:3]; !bytes.Equal(got, []byte{2, 255, 255 * 2 / 30}) {
		t.Errorf("frame 2 is %v", got)
	}
}

func TestResizedWindowKeepsItsLayout(t *testing.T) {
	u := openWindow(t, quartersFolder(t), "in.png")
	u.seesQuarters("the picture", red, green, blue)
	u.drags(539, 300, 240, 300)
	u.sees("a wider picture", func() bool { return u.at(260, 245) == red })
	u.does("search --name Kernelscope windowsize 720 420")
	halved := func() bool {
		return u.at(140, 130) == red && u.at(550, 130) == green && u.at(140, 220) == blue && u.at(1000, 245) == black
	}
	u.sees("it all at half the size", halved)
	u.does("mousemove 300 200 key ctrl+q")
	u.exits(t, 0)

	u.process = launch(t, u.Dir, "in.png")
	u.sees("the same layout", halved)
}

func TestOpenAndStepThroughAFolder(t *testing.T) {
	dir := quartersFolder(t)
	for name, order := range map[string]string{"p2.png": "c.zxy", "p10.png": "c.yzx"} {
		testkit.Write(t, dir, "swap.cl", strings.Replace(gainKernel, "c.xyz", order, 1))
		launch(t, dir, "render -i in.png -k swap.cl -o "+name).exits(t, 0)
	}

	u := openWindow(t, dir, "")
	u.sees("the demo", func() bool { return u.at(844, 306)[2] > 40 })
	u.entersFileName("ctrl+o", "in.png")
	u.seesQuarters("the opened picture", red, green, blue)
	u.does(onPicture + "key Right")
	u.seesQuarters("p2", green, blue, red)
	u.does("key Right")
	u.seesQuarters("p10", blue, red, green)
	u.does("key Left Left")
	u.seesQuarters("the first again", red, green, blue)
	u.quits()

	recent := testkit.Read(t, os.Getenv("XDG_CONFIG_HOME")+"/kernelscope/recent.json")
	if !strings.Contains(recent, "/in.png") {
		t.Errorf("the recent files are %s", recent)
	}
}

func TestLooksAndComparisons(t *testing.T) {
	dir := quartersFolder(t)
	testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "c.xyz", "(c.z > 0 ? (float3)(NAN) : c.zxy)", 1))
	u := openWindow(t, dir, "in.png my.cl")
	marked := [3]byte{255, 0, 255}
	grey := [3]byte{200, 200, 200}
	u.seesQuarters("NaN marked", green, blue, marked)
	for _, step := range []struct {
		key  string
		want [3][3]byte
	}{
		{"g", [3][3]byte{grey, black, marked}},
		{"0 w", [3][3]byte{red, blue, blue}},
		{"d", [3][3]byte{{200, 200, 0}, {0, 200, 200}, {255, 255, 0}}},
		{"p", [3][3]byte{black, black, black}},
	} {
		u.does(onPicture + "key " + step.key)
		u.seesQuarters("the look of "+step.key, step.want[:]...)
	}
	u.quits()
}

func TestClickedPixelAlonePrints(t *testing.T) {
	dir := quartersFolder(t)
	const printsItsPixel = `printf("at %d,%d green %.0f\n", p.x, p.y, 255 * c.y);`
	testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "    write_", printsItsPixel+"\nwrite_", 1))
	u := openWindow(t, dir, "in.png my.cl")
	testkit.Until(t, "the middle prints alone, once all have flooded the console", func() bool {
		flood, last := strings.CutSuffix(u.stderr.String(), "at 55,28 green 0\n")
		return last && !strings.HasSuffix(flood, "at 54,28 green 0\n")
	})
	u.seesQuarters("the picture", red, green, blue)
	u.seesAStillPicture()

	before := len(u.stderr.String())
	u.does("mousemove 1000 250 " + click)
	testkit.Until(t, "it prints", func() bool { return len(u.stderr.String()) > before })
	u.quits()
	if printed := u.stderr.String()[before:]; printed != "at 83,15 green 200\n" {
		t.Errorf("it printed %q", printed)
	}
}

func TestEmptyClipboardAndEndlessRanges(t *testing.T) {
	dir := quartersFolder(t)
	testkit.Write(t, dir, "my.cl", strings.Replace(gainKernel, "float gain", "int frame, float gain", 1))
	u := openWindow(t, dir, "in.png my.cl --length 2000000000")
	u.seesQuarters("the picture", red, green, blue)
	u.does(beforeTheWrite + " ctrl+v")
	u.types("c = c.zxyw;")
	u.seesQuarters("what was typed after the paste", green, blue, red)
	u.does("key ctrl+s")
	u.quits()
}
