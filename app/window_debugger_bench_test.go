package app

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

// timedKernel is a bilateral filter of 9x9 pixels, with a helper, a macro and two loops. Line 16 is in the inner loop.
const timedKernel = `#define RADIUS 4
const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
float weight(int2 offset, float4 difference) {
    float distance = offset.x * offset.x + offset.y * offset.y;
    return exp(-distance / (RADIUS * RADIUS) - 20.0f * dot(difference, difference));
}
kernel void smooth(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 centre = read_imagef(src, edge, p);
    float4 sum = 0.0f;
    float total = 0.0f;
    for (int y = -RADIUS; y <= RADIUS; y++)
        for (int x = -RADIUS; x <= RADIUS; x++) {
            float4 colour = read_imagef(src, edge, p + (int2)(x, y));
            float w = weight((int2)(x, y), colour - centre);
            sum += w * colour;
            total += w;
        }
    write_imagef(dst, p, sum / total * SEED);
}
`

// userPause is the least time between two actions of a user's. The next clang starts meanwhile.
const userPause = 400 * time.Millisecond

// timeUntilDrawn gives a command, and returns the time until GL has finished a draw of the window at which done holds.
func (p *testWindow) timeUntilDrawn(command func(v *Viewer), done func(v *Viewer) bool) time.Duration {
	p.waitUntilIdle()
	time.Sleep(userPause)
	drawn := make(chan time.Time, 1)
	start := time.Now()
	p.do(func(v *Viewer) {
		command(v)
		p.onDraw = func(v *Viewer) {
			if !done(v) {
				return
			}
			p.onDraw = nil
			v.Loop.Post(func() { // This runs after the draw.
				render.Finish()
				drawn <- time.Now()
			})
		}
	})
	select {
	case end := <-drawn:
		return end.Sub(start)
	case <-time.After(time.Minute):
		p.t.Fatal("the window has not drawn the answer")
		return 0
	}
}

// BenchmarkWindowDebugger times the debugger on a 4K picture, and reports medians. To compare a new probe with, "an-edit" is the
// time from saving the same kernel with a change until its picture is drawn, with the debugger off.
func BenchmarkWindowDebugger(b *testing.B) {
	size := pixel.Size{W: 3840, H: 2160}
	dir := b.TempDir()
	save := func() string { // Each text is new to the driver's cache.
		return testkit.Write(b, dir, "smooth.cl", strings.Replace(timedKernel, "SEED", fmt.Sprintf("1.%09df", time.Now().Nanosecond()), 1))
	}
	inLoop := replay.Place{Path: save(), Line: 16}
	p := openWindow(b, workspace.Pipeline{Kernels: []string{"noise", inLoop.Path}, Size: size})
	p.do(func(v *Viewer) { v.Player.Play(false) })
	shows := func(caption string) func(*Viewer) bool {
		return func(v *Viewer) bool { return strings.Contains(v.Status().Substitute, caption) }
	}

	times := map[string][]time.Duration{}
	measure := func(name string, action func(i int) time.Duration) {
		action(0) // The first time builds what the later ones use.
		for i := range b.N {
			times[name] = append(times[name], action(i+1))
		}
	}
	measure("an-edit", func(int) time.Duration {
		var shown int
		return p.timeUntilDrawn(func(v *Viewer) {
			shown = v.Player.Shown().Serial
			save()
		}, func(v *Viewer) bool { return v.Player.Shown().Serial != shown })
	})
	measure("another-pixel", func(i int) time.Duration {
		at := [2]int{1 + i*37%(size.W-1), i * 101 % size.H}
		return p.timeUntilDrawn(func(v *Viewer) { v.DebugAt(image.Pt(at[0], at[1])) }, func(v *Viewer) bool {
			record := v.Debugger.Stepper.Record()
			return record != nil && record.Item == at
		})
	})
	measure("new-probe", func(i int) time.Duration {
		text := fmt.Sprintf("sum * w * %d.0f", i+2)
		return p.timeUntilDrawn(func(v *Viewer) { v.Debugger.Probe.Show(text, inLoop) }, shows(text))
	})
	measure("another-round", func(i int) time.Duration {
		return p.timeUntilDrawn(func(v *Viewer) { v.Debugger.Probe.SetRound(i % 10) }, shows(fmt.Sprint("round ", i%10)))
	})

	for name, all := range times {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2].Seconds()*1000, "ms/"+name)
	}
	b.ReportMetric(0, "ns/op")
}
