package engine

import (
	"fmt"
	"testing"
	"time"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

// timedKernel is a bilateral filter of 9x9 pixels, with a helper, a macro and two loops.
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

// uniqueKernel returns timedKernel with a number of its own in it, so that no cache of the driver's has seen it.
func uniqueKernel() *source.Source {
	return source.FromText("smooth.cl", fmt.Sprintf("#define SEED 1.%09df\n", time.Now().Nanosecond())+timedKernel)
}

// BenchmarkDebugger times the debugger on a 4K picture. "a build" is what one edit of the same kernel takes, to compare a new
// probe with. Every time includes the wait for GL.
func BenchmarkDebugger(b *testing.B) {
	size := pixel.Size{W: 3840, H: 2160}
	const sumLine = 17
	e := openOnThisThread(b)
	e.Bridge.CL.KeepClangReady()
	chain := startChainWith(e, map[string]*source.Source{"smooth": uniqueKernel()}, "smooth:smooth", debugInput(size))
	testkit.Must(b, chain.err)
	launches, err := e.Launches(0)
	testkit.Must(b, err)
	e.Captured = launches
	testkit.Must(b, chain.run(0).err)
	snapshot := e.Snapshot(launches[0])

	draw := func(request kerneldebug.ValuesRequest) error {
		pending, err := snapshot.Evaluate(request)
		if err == nil {
			_, err = e.DrawValues(pending)
		}
		render.Finish()
		return err
	}
	probe := func(text string, round int) kerneldebug.ValuesRequest {
		return kerneldebug.ValuesRequest{Expression: kerneldebug.Expression{Text: text, Path: "smooth.cl", Line: sumLine}, Round: round}
	}
	cases := []struct {
		name string
		run  func(i int) error
	}{
		{"another-pixel", func(i int) error {
			_, err := snapshot.Trace(kerneldebug.TraceRequest{Item: kerneldebug.AtPixel(1+i*37%size.W, i*101%size.H)})
			return err
		}},
		{"a-build", func(int) error {
			program, err := e.Bridge.CL.Compile(uniqueKernel())
			if err == nil {
				program.Close()
			}
			return err
		}},
		{"new-probe", func(i int) error { return draw(probe(fmt.Sprintf("sum * w * %d.0f", i+2), kerneldebug.LastRound)) }},
		{"another-round", func(i int) error { return draw(probe("sum", i%81)) }},
		{"heat-map", func(int) error { return draw(kerneldebug.ValuesRequest{Kind: kerneldebug.StatementCounts}) }},
	}

	// GL needs this thread, so the cases take turns here and are no sub-benchmarks. The first turn builds, and is not counted.
	totals := make([]time.Duration, len(cases))
	for i := range b.N + 1 {
		for n, c := range cases {
			time.Sleep(userPause)
			start := time.Now()
			testkit.Must(b, c.run(i))
			if i > 0 {
				totals[n] += time.Since(start)
			}
		}
	}
	for n, c := range cases {
		b.ReportMetric(totals[n].Seconds()*1000/float64(b.N), "ms/"+c.name)
	}
	b.ReportMetric(0, "ns/op")
}

// userPause is the least time between two actions of a user's. The next clang starts meanwhile, as it does in the window.
const userPause = 400 * time.Millisecond
