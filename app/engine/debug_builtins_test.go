package engine

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/kernels"
)

// TestRecordsOfBuiltInsWriteTheFramesPixels holds the debugger against real kernels: what a recorded work-item writes to an image
// must be what the frame has written there. It takes three built-ins, or those that KERNELSCOPE_TEST_DEBUG lists,
// which may be "all".
func TestRecordsOfBuiltInsWriteTheFramesPixels(t *testing.T) {
	testkit.Slow(t, "it builds each kernel three times")
	names := []string{"sobel", "histogram", "exposure"}
	if chosen := os.Getenv("KERNELSCOPE_TEST_DEBUG"); chosen != "" {
		names = strings.Split(chosen, ",")
	}
	if names[0] == "all" {
		needsMoreInputs := func(name string) bool { return name == "blend" || name == "lut" || name == "transition" }
		names = slices.DeleteFunc(kernels.Names(), needsMoreInputs)
	}
	e := openOnThisThread(t)
	compared := 0
	for _, name := range names {
		start := time.Now()
		chain, _ := debugChain(e, name, oddSize)
		testkit.Must(t, chain.err)
		launches, err := e.Launches(0)
		testkit.Must(t, err)
		e.Captured = launches[max(len(launches)-4, 0):]
		testkit.Must(t, chain.run(0).err)
		for _, launch := range e.Captured {
			compared += compareWrites(t, e.Snapshot(launch), launch)
		}
		t.Logf("%s took %.1f s", name, time.Since(start).Seconds())
	}
	t.Logf("%d written pixels were compared", compared)
	if compared == 0 {
		t.Error("no record has written a pixel")
	}
}

// compareWrites records one work-item, and returns how many of its writes it has compared with the frame's pictures.
func compareWrites(t *testing.T, s Snapshot, launch Launch) (compared int) {
	_, err := s.Values(kerneldebug.ValuesRequest{Kind: kerneldebug.StatementCounts})
	testkit.Must(t, err)
	trace, err := s.Trace(kerneldebug.TraceRequest{Item: kerneldebug.WithIndex(0)})
	testkit.Must(t, err)

	if mistake := slices.IndexFunc(trace.Notes, func(note string) bool { return strings.Contains(note, "the work-item reads") }); mistake >= 0 {
		t.Errorf("%s: %s", launch.Kernel, trace.Notes[mistake])
	}

	for _, arg := range launch.Arguments {
		if !arg.Written || !arg.IsPicture {
			continue
		}
		contents, err := s.Values(kerneldebug.ValuesRequest{Kind: kerneldebug.ArgumentContents, Argument: arg.Index})
		testkit.Must(t, err)
		for _, write := range trace.Writes {
			recorded := writtenColour(trace, write, arg)
			for c, value := range recorded {
				want := contents.Number(write.Y*contents.Size.W+write.X, c)
				if contents.Format.Floating() && !(math.Abs(value-want) <= floatStep*max(math.Abs(want), 1)) {
					t.Errorf("%s: the record writes %v to (%d, %d), and the frame has %v in channel %d", launch.Kernel, recorded, write.X, write.Y, want, c)
				} else if value != want && contents.Format.Floating() {
					t.Logf("%s: channel %d is %v in the record and %v in the frame", launch.Kernel, c, value, want)
				}
			}
			compared += min(len(recorded), 1)
		}
	}
	return compared
}

// writtenColour returns the colour of a write to an image, or nil if its step has written several pixels or no image.
func writtenColour(trace *replay.Trace, write replay.PixelAccess, arg LaunchArgument) []float64 {
	for _, other := range trace.Writes {
		if other != write && other.Step == write.Step || write.Argument != arg.Index {
			return nil
		}
	}
	for _, v := range trace.Steps[write.Step].Set {
		if v.Name == arg.Name {
			return v.Numbers()
		}
	}
	return nil
}
