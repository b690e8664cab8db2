package main

import (
	"bytes"
	"strings"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// runPiped pipes the input file into the viewer, and returns the viewer's standard output.
func runPiped(t *testing.T, dir, input, line string) []byte {
	t.Helper()
	t.Setenv(runAsViewer, "1")
	return testkit.Run(t, dir, "sh", "-c", `cat "$1" | "$0" `+line, viewerPath(t), input).Bytes()
}

func TestADashIsStandardInputOrOutput(t *testing.T) {
	dir, picture := sampleFolder(t)
	for flags, start := range map[string]string{"-o -": "\x89PNG", "-o tif:-": "II*"} {
		out := runPiped(t, dir, "in.png", "render -i - -k invert "+flags)
		if !bytes.HasPrefix(out, []byte(start)) {
			t.Fatalf("%s starts with %.8q", flags, out)
		}
		got := readImage(t, testkit.Write(t, t.TempDir(), "out", string(out)))
		testkit.Must(t, testkit.Compare(got, 1e-6, testkit.Inverted(picture)))
	}
	runPiped(t, dir, "in.png", "diff - in.png --max-error 0")
	launch(t, dir, "render -i in.png -o - --json").exits(t, exitUsage).said(t, "standard output")
	if got := strings.Join(fileNames(t, dir), " "); got != "in.png my.cl" {
		t.Errorf("the folder has %s", got)
	}

	runTool(t, dir, "ffmpeg", "-v error -f lavfi -i testsrc2=size=64x48:rate=10:duration=0.3 in.y4m")
	testkit.Write(t, dir, "out.y4m", string(runPiped(t, dir, "in.y4m", "render -i - -o y4m:-")))
	if got := strings.Count(testkit.Read(t, dir+"/out.y4m"), "FRAME\n"); got != 3 {
		t.Errorf("%d frames came through", got)
	}
}
