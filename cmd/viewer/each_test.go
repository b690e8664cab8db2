package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// writeInputFolder fills dir/in with pictures of several sizes and depths, and returns the pictures by file name.
func writeInputFolder(t *testing.T, dir string, files ...string) map[string]*pixel.Image {
	testkit.Must(t, os.MkdirAll(dir+"/in", 0o755))
	pictures := map[string]*pixel.Image{}
	for i, name := range files {
		size := pixel.Size{W: 20 + i/2%3*31, H: 17}
		format := []pixel.Format{pixel.RGBA8, pixel.RGBA16}[i/3%2]
		pictures[name] = pixel.Pattern(size, format, i)
		testkit.Must(t, imagefile.Write(dir+"/in/"+name, pictures[name]))
	}
	return pictures
}

func TestEachGoesOnAfterABadFile(t *testing.T) {
	dir := t.TempDir()
	pictures := writeInputFolder(t, dir, "a.png", "b 100%d.png", "c.v2.PNG", "e{ext}.tif", "f[1].png", "g.png", "-h.png")
	whole, err := os.ReadFile(dir + "/in/a.png")
	testkit.Must(t, err)
	for name, text := range map[string]string{
		"cut.png": string(whole[:99]), "empty.jpg": "", "notes.txt": "not a picture", ".hidden.png": "",
	} {
		testkit.Write(t, dir, "in/"+name, text)
	}

	p := launch(t, dir, "render --each in -k invert -o out/new/{name}.png --json").exits(t, exitFailed)
	p.said(t, "in/cut.png", "in/empty.jpg", "2 file(s) failed")
	var r renderReport
	p.decodeJSON(t, &r)
	if r.Frames != 7 || len(r.Failures) != 2 || r.Failures[0].Input != "in/cut.png" ||
		len(fileNames(t, dir+"/out/new")) != 7 || strings.Count(p.stderr.String(), "OpenCL on") != 1 {
		t.Fatalf("%+v\n%s", r, &p.stderr)
	}
	for name, picture := range pictures {
		got := readImage(t, dir+"/out/new/"+name[:len(name)-4]+".png")
		err := testkit.Compare(got, 1e-5, testkit.Inverted(picture))
		if err != nil || got.Size != picture.Size || got.Format != picture.Format {
			t.Errorf("%s: %v %v %v", name, got.Size, got.Format, err)
		}
	}

	testkit.Write(t, dir, "in/cut.png", string(whole))
	testkit.Write(t, dir, "out/new/a.png", "left alone")
	r = renderJSON(t, dir, "render --each in/*.png -k invert -o out/new/{name}.png --skip-existing")
	kept, _ := os.ReadFile(dir + "/out/new/a.png")
	if !slices.Equal(r.Outputs, []string{"out/new/cut.png"}) || r.Skipped != 5 || string(kept) != "left alone" {
		t.Errorf("resuming: %+v", r)
	}

	// A job with nothing left to do needs no OpenCL driver.
	launch(t, dir, "OCL_ICD_VENDORS=/nowhere render --each in/a.png in/g.png -o out/new/{name}.{ext} --skip-existing").
		exits(t, 0).said(t, "skipped 2")
}

func TestEachStartsFeedbackAnewAndKeepsTheOtherInput(t *testing.T) {
	dir, _ := sampleFolder(t)
	writeInputFolder(t, dir, "a.png", "b.png")
	testkit.Write(t, dir, "trail.cl", trailKernel)
	testkit.Write(t, dir, "parts.cl", partsKernels)
	const job = " -i in.png -k trail.cl -k parts.cl:sum --bind last=previous --frames 1-2 "
	launch(t, dir, "render --each in"+job+"-o {name}%d.png").exits(t, 0)
	launch(t, dir, "render -i in/b.png"+job+"-o alone%d.png").exits(t, 0)
	b := readImage(t, dir+"/b2.png").Pix
	if !bytes.Equal(b, readImage(t, dir+"/alone2.png").Pix) || bytes.Equal(b, readImage(t, dir+"/a2.png").Pix) {
		t.Error("a file of a folder should give what it gives alone, and not what another gives")
	}
}

func TestClashesAreRefusedBeforeAnyWork(t *testing.T) {
	dir := t.TempDir()
	writeInputFolder(t, dir, "a.png", "b.png", "b.tif")
	testkit.Must(t, os.Symlink("in", dir+"/link"))
	for line, words := range map[string][]string{
		"--each in -o out/{name}.png":                  {"in/b.png and in/b.tif", "out/b.png"},
		"--each in/*.png -o one.png":                   {"in/a.png and in/b.png"},
		"--each in/*.png -o link/{name}.png":           {"would replace the input in/a.png"},
		"--each in/*.tif -i in/b.png -o in/{name}.png": {"would replace the input in/b.png"},
		"-i in/a.png -o x.png -o ./x.png":              {"output 1 and output 2"},
	} {
		launch(t, dir, "render "+line).exits(t, exitUsage).said(t, words...)
		if len(fileNames(t, dir)) != 2 || len(fileNames(t, dir+"/in")) != 3 {
			t.Fatalf("%s left %v", line, fileNames(t, dir))
		}
	}
}

// openTerminal opens a pseudo-terminal. The test reads from ours what a program writes to theirs.
func openTerminal(t *testing.T) (ours, theirs *os.File) {
	ours, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skipf("there are no terminals here: %v", err)
	}
	t.Cleanup(func() { _ = ours.Close() })

	testkit.Must(t, unix.IoctlSetPointerInt(int(ours.Fd()), unix.TIOCSPTLCK, 0))
	n, err := unix.IoctlGetInt(int(ours.Fd()), unix.TIOCGPTN)
	testkit.Must(t, err)
	theirs, err = os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_RDWR|unix.O_NOCTTY, 0)
	testkit.Must(t, err)
	testkit.Must(t, unix.IoctlSetWinsize(int(ours.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	return ours, theirs
}

// shellCommand returns a command that runs a shell line, in which "$0" is the viewer.
func shellCommand(t *testing.T, dir, line string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", line, viewerPath(t))
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), runAsViewer+"=1")
	return cmd
}

func TestProgressBarOnATerminal(t *testing.T) {
	dir := t.TempDir()
	writeInputFolder(t, dir, "a.png", "b.png", "c.png")
	ours, theirs := openTerminal(t)
	cmd := shellCommand(t, dir, `exec "$0" render --each in -o {name}.png`)
	cmd.Stderr = theirs
	testkit.Must(t, cmd.Start())
	_ = theirs.Close()
	shown, _ := io.ReadAll(ours)
	if err := cmd.Wait(); err != nil || !regexp.MustCompile(`\(1/3\) \[\w+:\w+\]`).Match(shown) {
		t.Errorf("%v; want a count, the time taken and the time left in %q", err, shown)
	}
}

// A limit on the size of files makes a write fail part of the way through, as a full disk does.
func TestFullDiskHarmsNothing(t *testing.T) {
	dir := t.TempDir()
	noise := pixel.NewImage(pixel.Size{W: 1500, H: 1500}, pixel.RGBA8)
	state := uint32(1) // of a linear congruential generator, whose noise does not compress
	for i := range noise.Pix {
		noise.Pix[i] = byte(state >> 24)
		state = state*1664525 + 1013904223
	}
	writeInputFolder(t, dir, "small.png")
	testkit.Must(t, imagefile.Write(dir+"/in/big.png", noise))
	launch(t, dir, "render --each in -o warm/{name}.png").exits(t, 0)

	testkit.Write(t, dir, "out/big.png", "an earlier result")
	const limited = `trap '' XFSZ; ulimit -f 8192; exec "$0" render --each in -o out/{name}.png`
	said, err := shellCommand(t, dir, limited).CombinedOutput()
	kept, _ := os.ReadFile(dir + "/out/big.png")
	if err == nil || !strings.Contains(string(said), "cannot write out/big.png") ||
		string(kept) != "an earlier result" || fmt.Sprint(fileNames(t, dir+"/out")) != "[big.png small.png]" {
		t.Errorf("%v, leaving %v:\n%s", err, fileNames(t, dir+"/out"), said)
	}
}
