package bench

import (
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/interop"
)

// comparableSizes is the largest ratio between the bytes that a launch moves and the bytes that its copy moves. The sizes must
// be near, because caches and the fixed cost of a launch make the bandwidth depend on the size.
const comparableSizes = 1.1

// ReferenceCopy is the fastest copy between two buffers that moves about as many bytes as one launch.
type ReferenceCopy struct {
	Method    string  `json:"method"`
	Bytes     int     `json:"bytes_moved"` // The bytes read and the bytes written together.
	Time      float64 `json:"ms"`
	Bandwidth float64 `json:"gb_per_s"`
	Share     float64 `json:"share"` // The launch's bandwidth divided by the copy's.
}

// addCopies times a copy for each launch that moves bytes on the OpenCL device. Launches of comparable sizes share a copy.
func (d *benchDevice) addCopies(launches []TimedLaunch) error {
	sizes := make([]int, len(launches))
	for i, l := range launches {
		if l.Track == engine.OpenCLTrack || d.runsGL() {
			sizes[i] = min(l.bytesMoved()/l.Count/2, d.owner.Bridge.CL.Device.MaxBytes)
		}
	}
	if len(sizes) == 0 || slices.Max(sizes) == 0 {
		return nil
	}

	d.job.StatusPage.SetActivity("the copy that the launches are compared with")
	timer, err := d.owner.Bridge.CL.NewCopyTimer(slices.Max(sizes))
	if err != nil {
		return err
	}
	defer timer.Close()

	var timed []compute.CopyTime
	for i, size := range sizes {
		if size == 0 {
			continue
		}
		at := slices.IndexFunc(timed, func(c compute.CopyTime) bool { return areComparable(c.Bytes, size) })
		if at < 0 {
			fastest, err := timer.Fastest(size)
			if err != nil {
				return err
			}
			at = len(timed)
			timed = append(timed, fastest)
		}
		launches[i].Copy = copyFor(launches[i], timed[at])
	}
	return nil
}

func areComparable(a, b int) bool { return float64(max(a, b)) <= comparableSizes*float64(min(a, b)) }

func copyFor(launch TimedLaunch, timed compute.CopyTime) *ReferenceCopy {
	c := &ReferenceCopy{Method: timed.Method, Bytes: 2 * timed.Bytes, Time: milliseconds(timed.Time)}
	c.Bandwidth = gigabytesPerSecond(c.Bytes, c.Time)
	c.Share = launch.Bandwidth / c.Bandwidth
	return c
}

// runsGL reports whether GL's shaders are known to run on the OpenCL device.
func (d *benchDevice) runsGL() bool {
	gl := d.owner.GL
	device := d.owner.Bridge.CL.Device
	if gl.Software() {
		return device.CPU
	}
	route := d.owner.Bridge.Info()
	sharesMemory := route.Route != interop.Copy && !route.Emulated
	return sharesMemory || device.UUID == gl.UUID && device.UUID != [16]byte{}
}
