package main

import (
	"encoding/json"
	"slices"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

// tracedSpan is an event of Chrome's trace format. Ph is its phase: X for a span, and M for metadata.
type tracedSpan struct {
	Name, Ph string
	Tid      int
	Ts, Dur  float64
	Args     map[string]string
}

// readTrace returns a trace's spans by track. It fails if two spans of a track overlap without nesting, since trace
// viewers cannot show that.
func readTrace(t *testing.T, path string) map[string][]tracedSpan {
	t.Helper()
	var file struct{ TraceEvents []tracedSpan }
	testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, path)), &file))

	names := map[int]string{}
	tracks := map[string][]tracedSpan{}
	for _, e := range file.TraceEvents {
		if e.Name == "thread_name" && e.Ph == "M" {
			names[e.Tid] = e.Args["name"]
		} else if e.Ph == "X" {
			const rounding = 0.01
			track := names[e.Tid]
			crossesItsEnd := func(old tracedSpan) bool {
				return e.Ts+rounding < old.Ts+old.Dur && e.Ts+e.Dur > old.Ts+old.Dur+rounding
			}
			if slices.ContainsFunc(tracks[track], crossesItsEnd) || e.Dur < 0 {
				t.Errorf("%+v crosses the end of another span of %q", e, track)
			}
			tracks[track] = append(tracks[track], e)
		}
	}
	return tracks
}

func TestTraceHasBothSidesOnOneClock(t *testing.T) {
	dir, _ := sampleFolder(t)
	launch(t, dir, "render -k particles --bind positions=positions,count=500 -o out%d.png --frames 4 --trace t.json --size 64x64").
		exits(t, 0)
	tracks := readTrace(t, dir+"/t.json")
	for _, frame := range []string{"0", "1", "2", "3"} {
		var order []tracedSpan
		for _, step := range []struct{ track, name string }{
			{"Host", "acquire"}, {"OpenCL device", "particles"}, {"Host", "release"},
			{"GL device", "draw glow"}, {"GL device", "read back"},
		} {
			i := slices.IndexFunc(tracks[step.track], func(s tracedSpan) bool {
				return s.Name == step.name && s.Args["frame"] == frame
			})
			if i < 0 {
				t.Fatalf("frame %s lacks %v: %+v", frame, step, tracks)
			}
			order = append(order, tracks[step.track][i])
		}
		if !slices.IsSortedFunc(order, func(a, b tracedSpan) int { return int(a.Ts - b.Ts) }) || order[1].Dur == 0 {
			t.Errorf("frame %s is out of order: %+v", frame, order)
		}
	}
	if len(tracks["OpenCL owns"]) < 4 {
		t.Errorf("the owner's track is %+v", tracks["OpenCL owns"])
	}

	// A trace that cannot be written, or that would replace another file, stops the command before any work.
	launch(t, dir, "render -i in.png -o none.png --trace no/t.json").exits(t, 1).said(t, "cannot write no/t.json")
	launch(t, dir, "render -i in.png -o none.png --trace in.png").exits(t, 2).said(t, "would replace the input")
	launch(t, dir, "render -i in.png -o none.png --trace none.png").exits(t, 2).said(t, "the trace and output 1")
	for _, line := range []string{"--trace in.png my.cl", "watch --trace in.png -- true", "doctor --html in.png"} {
		launch(t, dir, line).exits(t, 1).said(t, ".png: it is there already")
	}
	readImage(t, dir+"/in.png") // it is still a picture
	launch(t, dir, "render -i in.png -o x.png --trace t.json").exits(t, 0)
	if slices.Contains(fileNames(t, dir), "none.png") {
		t.Error("the render ran though its trace could not be written")
	}
}
