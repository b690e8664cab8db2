package clc

import (
	"testing"
	"time"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/testkit"
)

// BenchmarkParse measures what the front end adds to a reload in the window, where clang is started in advance.
func BenchmarkParse(b *testing.B) {
	for _, name := range []string{"examples/vignette.cl", "examples/streamers.cl", "kernels/pathtracer.cl"} {
		src, err := source.Options{Includes: []string{testkit.Root(b) + "/kernels/include"}}.Load(testkit.Root(b) + "/" + name)
		testkit.Must(b, err)
		b.Run(name, func(b *testing.B) {
			KeepClangReady(Device{})
			for b.Loop() {
				b.StopTimer()
				time.Sleep(spareDelay + 100*time.Millisecond)
				b.StartTimer()
				_, err := Parse(src, Device{})
				testkit.Must(b, err)
			}
		})
	}
}
