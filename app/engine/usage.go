package engine

import (
	"os"
	"runtime"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/sys/nativeheap"
	"example.com/kernelscope/render"
)

// Usage counts the handles and the memory that the process holds. The difference between two counts shows leaks.
type Usage struct {
	GLObjects   int `json:"gl_objects"`
	CLEvents    int `json:"cl_events"`
	Descriptors int `json:"descriptors"`
	GoBytes     int `json:"go_heap_bytes"`
	CBytes      int `json:"c_heap_bytes"`
	// DeviceBytes is the device's free memory, negated, so only a difference has a meaning. It is zero where the driver
	// does not report free memory.
	DeviceBytes int `json:"device_bytes"`
}

// Usage counts what is in use now. The bridge must have been drained.
func (e *Engine) Usage() Usage {
	descriptors, _ := os.ReadDir("/proc/self/fd")
	usage := Usage{
		GLObjects:   e.liveGLObjects(),
		CLEvents:    cl.LiveEvents(),
		Descriptors: len(descriptors),
		DeviceBytes: -e.GL.FreeDeviceMemory(),
	}

	var heap runtime.MemStats
	runtime.GC()
	runtime.GC() // The second collection empties the sync.Pools.
	runtime.ReadMemStats(&heap)
	usage.GoBytes = int(heap.HeapAlloc)
	usage.CBytes = nativeheap.InUse()
	return usage
}

// liveGLObjects adds up the objects that each GL context sees, so a shared object counts twice once there is a shader thread.
func (e *Engine) liveGLObjects() int {
	count := render.LiveObjects()
	if e.shaderThread != nil {
		_ = e.shaderThread.Do(new(render.Fence), func() error { // An empty fence cannot fail.
			count += render.LiveObjects()
			return nil
		})
	}
	return count
}

// Since returns how much each count has grown.
func (u Usage) Since(before Usage) Usage {
	return Usage{
		GLObjects:   u.GLObjects - before.GLObjects,
		CLEvents:    u.CLEvents - before.CLEvents,
		Descriptors: u.Descriptors - before.Descriptors,
		GoBytes:     u.GoBytes - before.GoBytes,
		CBytes:      u.CBytes - before.CBytes,
		DeviceBytes: u.DeviceBytes - before.DeviceBytes,
	}
}
