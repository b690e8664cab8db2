package app

import (
	"cmp"
	"context"
	"os"
	"runtime"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/nativeheap"
	"example.com/kernelscope/render"
)

var soakSize = pixel.Size{W: 64, H: 48}

// soakWarmUp lets the drivers' pools reach their size.
const soakWarmUp = 1000

// Leaks is how much more of each thing there is after a run of frames than before it.
type Leaks struct {
	Frames      int `json:"frames"`
	GLObjects   int `json:"gl_objects"`
	CLEvents    int `json:"cl_events"`
	Descriptors int `json:"descriptors"`
	GoBytes     int `json:"go_heap_bytes"`
	CBytes      int `json:"c_heap_bytes"`
	DeviceBytes int `json:"device_bytes"` // zero too where the driver does not tell
}

// census counts what is alive. The bridge must be drained.
func (d *device) census() Leaks {
	descriptors, _ := os.ReadDir("/proc/self/fd")
	count := Leaks{GLObjects: render.LiveObjects(), CLEvents: cl.LiveEvents(), Descriptors: len(descriptors), DeviceBytes: -d.gl.FreeDeviceMemory()}
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	count.GoBytes, count.CBytes = int(stats.HeapAlloc), nativeheap.InUse()
	return count
}

func (after Leaks) since(before Leaks) Leaks {
	return Leaks{
		GLObjects: after.GLObjects - before.GLObjects, CLEvents: after.CLEvents - before.CLEvents, Descriptors: after.Descriptors - before.Descriptors,
		GoBytes: after.GoBytes - before.GoBytes, CBytes: after.CBytes - before.CBytes, DeviceBytes: after.DeviceBytes - before.DeviceBytes,
	}
}

func (d *device) soak(ctx context.Context, frames int) (*Leaks, error) {
	r, err := d.newRig(soakSize, pixel.RGBA8)
	if err != nil {
		return nil, err
	}
	defer r.screen.Close()
	var counts [2]Leaks
	for i, n := range []int{min(soakWarmUp, frames), frames} {
		for range n {
			if err := cmp.Or(r.runAndWait(), ctx.Err()); err != nil {
				return nil, err
			}
		}
		if err := d.bridge.Drain(); err != nil {
			return nil, err
		}
		counts[i] = d.census()
	}
	leaks := counts[1].since(counts[0])
	leaks.Frames = frames
	return &leaks, r.verify()
}
