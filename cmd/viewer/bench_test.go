package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

const shortcutKernels = `#define PUT(v) write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), v)
// @shortcut quick level 0 0.5
kernel void slow(write_only image2d_t dst, float level) { PUT(level); }
kernel void quick(write_only image2d_t dst, float level) { PUT(level); }
`

func TestBenchNamesWhatItTimes(t *testing.T) {
	dir, picture := sampleFolder(t)
	testkit.Write(t, dir, "two.cl", shortcutKernels)
	testkit.Write(t, dir, "keyed.toml", `version = 1
size = '8x8'
[[nodes]]
kernel = 'two.cl'
keys.level = [{frame = 0, value = 0}, {frame = 5, value = 1}]`)
	for flags, want := range map[string]string{
		"-i in.png -k invert -k my.cl -o out.png":          "[invert brighten]",
		"--size 8x8 -k invert -k invert":                   "[fused_invert_invert]",
		"--size 8x8 -k two.cl --set level=0.5":             "[quick]",
		"--size 8x8 -k two.cl --set level=0.6":             "[slow]",
		"--size 8x8 -k two.cl --set level=0.5 --local 4x4": "[slow]",
		"keyed.toml": "[slow]",
	} {
		var report struct {
			Device   string  `json:"device"`
			Total    float64 `json:"device_ms"`
			Launches []struct {
				Kernel string  `json:"kernel"`
				Time   float64 `json:"ms"`
			} `json:"launches"`
		}
		launch(t, dir, "bench --frames 1 --json "+flags).exits(t, 0).decodeJSON(t, &report)
		var names []string
		for _, l := range report.Launches {
			names = append(names, l.Kernel)
			if l.Time <= 0 || l.Time > report.Total {
				t.Errorf("%s: %+v", flags, report)
			}
		}
		if fmt.Sprint(names) != want || report.Device == "" {
			t.Errorf("%s: %+v, want %s", flags, report, want)
		}
	}
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/out.png"), 1e-6, testkit.Inverted(picture)))

	for _, flags := range []string{"-i in.png", "--size 8x8 --set level=1", "--size 8x8 --local 4x4"} {
		launch(t, dir, "bench --frames 1 --soak 0 "+flags).exits(t, 2).said(t, "name one with -k")
	}
}

func TestBenchReplacesNoInput(t *testing.T) {
	dir, _ := sampleFolder(t)
	before := testkit.Read(t, dir+"/in.png")
	launch(t, dir, "bench --frames 1 -i in.png -k invert -o ./in.png").exits(t, 2).said(t, "would replace the input in.png")
	if testkit.Read(t, dir+"/in.png") != before {
		t.Error("the input has changed")
	}
}

func TestBench(t *testing.T) {
	var got struct {
		Routes []struct {
			Route, Device string
			Median        float64 `json:"median_ms"`
			Leaks         struct{ Frames int }
		}
	}
	out := launch(t, t.TempDir(), "bench --route copy --size 37x19 --frames 3 --soak 5 --json").exits(t, 0).stdout.String()
	testkit.Must(t, json.Unmarshal([]byte(out), &got))
	if r := got.Routes; len(r) != 1 || r[0].Route != "copy" || r[0].Device == "" || r[0].Median <= 0 || r[0].Leaks.Frames != 5 {
		t.Error(out)
	}
}

func TestBenchPassesBypassedNodes(t *testing.T) {
	dir, picture := sampleFolder(t)
	const bypassed = "version = 1\n[[nodes]]\nname = \"off\"\nkernel = \"box\"\nbypass = true\n"

	testkit.Write(t, dir, "p.toml", bypassed+"[[nodes]]\nkernel = \"invert\"\ninputs = [\"off\"]\n")
	launch(t, dir, "bench p.toml -i in.png --frames 1 -o inverted.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/inverted.png"), 1e-5, testkit.Inverted(picture)))
	launch(t, dir, "bench p.toml --size 8x8 --frames 1").exits(t, 0)

	testkit.Write(t, dir, "p.toml", bypassed)
	launch(t, dir, "bench p.toml -i in.png --frames 1 -o same.png").exits(t, 0)
	testkit.Must(t, testkit.Compare(readImage(t, dir+"/same.png"), 1e-5, picture.At))
}
