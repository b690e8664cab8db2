package main

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/app/bench"
	"example.com/kernelscope/internal/lang/speedup"
	"example.com/kernelscope/internal/testkit"
)

const tileKernel = `kernel void tile(global float4 *in, global float4 *out, int width) {
    local float4 shared[64];
    int i = get_global_id(1) * width + get_global_id(0);
    int slot = get_local_id(1) * 8 + get_local_id(0);
    shared[slot] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = shared[63 - slot];
}
`

func benchTiming(t *testing.T, dir, flags string) (timing bench.Timing) {
	t.Helper()
	launch(t, dir, "bench --frames 1 --json "+flags).exits(t, 0).decodeJSON(t, &timing)
	return timing
}

func TestBenchHoldsEachLaunchAgainstACopy(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, dir, "tile.cl", tileKernel)
	const picture = 64 * 32 * 16

	timing := benchTiming(t, dir, "-k tile.cl --size 64x32 --local 8x8")
	for _, l := range timing.Launches { // The conversions to and from the buffers move as much as the kernel does.
		if l.BytesRead != picture || l.BytesWritten != picture || l.Copy == nil || l.Copy.Bytes != 2*picture {
			t.Fatalf("%+v, with the copy %+v", l, l.Copy)
		}
		if want := l.Copy.Time / l.Time; math.Abs(l.Copy.Share/want-1) > 1e-9 {
			t.Errorf("%s has a share of %g, want %g", l.Kernel, l.Copy.Share, want)
		}
	}
	at := slices.IndexFunc(timing.Launches, func(l bench.TimedLaunch) bool { return l.Kernel == "tile" })
	if l := timing.Launches[at]; l.Group != "8x8" || l.Memory.Local < 64*16 {
		t.Errorf("%+v, with the memory %+v", l, l.Memory)
	}
	if last := timing.Trials[len(timing.Trials)-1]; last.Verdict != bench.NotTried || !strings.Contains(last.Reason, "local memory") {
		t.Errorf("another work-group would change the pixels, but the trial is %+v", last)
	}

	text := launch(t, dir, "bench --frames 1 -k invert --size 64x32 --format rgba8").exits(t, 0).stdout.String()
	for _, words := range []string{"moves 16384 B (8192 B read, 8192 B written)", "of a copy's", "local memory 0 B", "Bytes moved count"} {
		if !strings.Contains(text, words) {
			t.Errorf("%q is not in\n%s", words, text)
		}
	}
}

// wavesKernel has something for each trial to change. Its sine has a native form only once the literal is a float.
var wavesKernel = generatorKernel("write_imagef(dst, p, (float4)(0, sin(p.y * 0.001), 0, 1))")

func TestBenchTriesChangesToUsersKernelsOnly(t *testing.T) {
	testkit.Slow(t, "it builds a kernel for each trial and each work-group")
	dir := t.TempDir()
	testkit.Write(t, dir, "waves.cl", wavesKernel)

	trials := benchTiming(t, dir, "-k waves.cl -k gaussian --size 256x256").Trials
	if len(trials) != 3 {
		t.Fatalf("%+v", trials)
	}
	for i, want := range []speedup.Edit{{Place: "waves.cl:3", From: "0.001", To: "0.001f"}, {Place: "waves.cl:3", From: "sin", To: "native_sin"}} {
		if !slices.Contains(trials[i].Edits, want) {
			t.Errorf("%+v, want the edit %v", trials[i], want)
		}
	}
	literalsAreAdvised := trials[0].Verdict == bench.Advised
	if native := trials[1]; literalsAreAdvised != (native.OnTopOf != "") || literalsAreAdvised == (native.TogetherWith != "") {
		t.Errorf("the literals are %s, and native maths is %+v", trials[0].Verdict, native)
	}
	if !slices.Contains(trials[2].Groups, "16x16") || !slices.Contains(trials[2].Groups, trials[2].Group) {
		t.Errorf("%+v", trials[2])
	}
	for _, trial := range trials {
		if trial.Node != "make" || trial.Speed == nil || trial.Speed.TimeA <= 0 || trial.Speed.TimeB <= 0 {
			t.Fatalf("%+v has not been timed", trial)
		}
		if trial.Verdict == bench.Advised && (trial.Speed.Faster != bench.B || trial.Pixels == nil) {
			t.Errorf("%+v is advised without its measurements", trial)
		}
	}

	for _, flags := range []string{"-k waves.cl --no-advice", "-k gaussian"} {
		if trials := benchTiming(t, dir, flags+" --size 256x256").Trials; trials == nil || len(trials) > 0 {
			t.Errorf("%s: %+v, want an empty list", flags, trials)
		}
	}
}

func TestBenchSurvivesATrialThatFails(t *testing.T) {
	dir := t.TempDir()
	// In single precision 16777217 rounds to 16777216, and the write goes far outside the buffer.
	testkit.Write(t, dir, "exact.cl", `kernel void exact(global float4 *out, int width) {
    int i = get_global_id(1) * width + get_global_id(0);
    out[i + (int)(width * 16777217.0 - width * 16777216.0 - width) * 1000] = 1;
}`)
	timing := benchTiming(t, dir, "-k exact.cl --size 8x8")
	if len(timing.Launches) == 0 || timing.Trials[0].Verdict != bench.Failed || !strings.Contains(timing.Trials[0].Reason, "exact.cl:3") {
		t.Errorf("%+v, with the trials %+v", timing.Launches, timing.Trials)
	}
}

func TestBenchAgainstComparesPixels(t *testing.T) {
	dir, _ := sampleFolder(t)
	for name, green := range map[string]string{
		"a.cl": "p.x * 0.5f", "same.cl": "p.x / 2.0f", "spot.cl": "p.x * 0.5f + (p.x == 5 && p.y == 3) * 0.25f", "nan.cl": "p.x == 2 && p.y == 1 ? NAN : p.x * 0.5f",
	} {
		testkit.Write(t, dir, name, generatorKernel("write_imagef(dst, p, (float4)(frame, "+green+", 0, 1))"))
	}
	testkit.Write(t, dir, "trail.cl", trailKernel)
	testkit.Write(t, dir, "a.toml", "version = 1\n[[nodes]]\nkernel = 'a.cl'\n")
	testkit.Write(t, dir, "b.toml", "version = 1\n[[nodes]]\nkernel = 'spot.cl'\n")

	const spot = "1 of 64 pixels differ in rgba32f, by up to 0.25 (63.8/255) in g at (5, 3)"
	for _, c := range []struct{ flags, a, pixels string }{
		{"-k a.cl --against same.cl", "a.cl", "the same pixels in rgba32f"},
		{"-k a.cl -k invert --against spot.cl", "a.cl", spot},
		{"a.toml --against b.toml", "a.toml", spot},
		{"-k a.cl --against nan.cl", "a.cl", "1 of them by a NaN or an infinity, first in g at (2, 1)"},
		{"-k nan.cl --against nan.cl", "nan.cl", "the same pixels"},
		{"-k trail.cl --bind last=previous --against trail.cl", "trail.cl", "the same pixels"},
		{"-i in.png --size 37x19 -k copy --against my.cl", "copy", "the same pixels in rgba8"},
	} {
		var got bench.Comparison
		launch(t, dir, "bench --frames 1 --size 8x8 --json "+c.flags).exits(t, 0).decodeJSON(t, &got)
		if got.A != c.a || !strings.Contains(got.Pixels.String(), c.pixels) || got.Speed.Rounds < 10 || got.Speed.Noise <= 0 {
			t.Errorf("%s: %s gives %v and %+v, want %s", c.flags, got.A, got.Pixels, got.Speed, c.pixels)
		}
	}

	text := launch(t, dir, "bench --frames 1 --size 8x8 -k a.cl --against spot.cl").exits(t, 0).stdout.String()
	if !strings.Contains(text, "Pixels: "+spot) || !strings.Contains(text, "noise of") {
		t.Error(text)
	}
}

func TestBenchAgainstRefusesBadInput(t *testing.T) {
	dir, _ := sampleFolder(t)
	testkit.Write(t, dir, "broken.cl", "kernel void k(global float *out) { out[0] = missing; }")
	testkit.Write(t, dir, "p.toml", "version = 1\n[[nodes]]\nkernel = 'my.cl'\n")
	for _, c := range []struct {
		flags  string
		status int
		words  string
	}{
		{"--against my.cl", exitUsage, "viewer bench -k a.cl --against b.cl"},
		{"-k my.cl --against=", exitUsage, "viewer bench -k a.cl --against b.cl"},
		{"-k my.cl --against my.cl -o out.png", exitUsage, "does not go with --against"},
		{"-k my.cl --against p.toml", exitUsage, "--against p.toml: it is a pipeline file"},
		{"p.toml --against my.cl", exitUsage, "no -k for it to replace"},
		{"-k my.cl --against absent.cl", exitFailed, "--against absent.cl: "},
		{"-k my.cl --against broken.cl", exitFailed, "broken.cl:1"},
		{"-k my.cl --set gain=2 --against invert", exitUsage, `--against invert: --set gain=2: there is no control "gain"`},
	} {
		launch(t, dir, "bench --frames 1 --size 8x8 "+c.flags).exits(t, c.status).said(t, c.words)
	}
}
