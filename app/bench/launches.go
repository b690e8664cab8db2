package bench

import (
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
)

// LaunchName tells apart the launches that are timed separately.
type LaunchName struct {
	Kernel  string `json:"kernel"`
	Track   string `json:"track"`
	Group   string `json:"work_group,omitempty"`
	Lowered bool   `json:"lowered"`
}

// TimedLaunch is the sum of one kernel's launches in a frame.
type TimedLaunch struct {
	LaunchName
	Time  float64 `json:"ms"`
	Count int     `json:"count"` // The number of launches in the sum.

	// The bytes are counted as in compute.Footprint. They are zero for GL's draws and conversions.
	BytesRead    int     `json:"bytes_read"`
	BytesWritten int     `json:"bytes_written"`
	Bandwidth    float64 `json:"gb_per_s"`

	Copy   *ReferenceCopy `json:"copy"`   // nil if no copy was timed on the launch's device
	Memory *KernelMemory  `json:"memory"` // nil for GL, which does not report it
}

// KernelMemory is the memory that a kernel needs besides its images and buffers.
type KernelMemory struct {
	Private int `json:"private_bytes"` // For each work-item.
	Local   int `json:"local_bytes"`   // For each work-group.
	// PrivateFromSource means that the driver gives no figure, so Private counts the arrays and structs in the source.
	PrivateFromSource bool `json:"private_from_source"`
}

func (l TimedLaunch) bytesMoved() int { return l.BytesRead + l.BytesWritten }

// gigabytesPerSecond returns zero for a time that was too short to measure.
func gigabytesPerSecond(bytes int, ms float64) float64 {
	if ms <= 0 {
		return 0
	}
	return float64(bytes) / ms / 1e6
}

func medianMilliseconds(times []time.Duration) float64 {
	return milliseconds(median(times))
}

// timeFromFirstToLast returns the time from the start of a frame's first launch to the end of its last.
func timeFromFirstToLast(events []engine.Event) (total time.Duration) {
	for _, event := range events {
		total = max(total, event.Start+event.Duration-events[0].Start)
	}
	return total
}

// launchSamples collects one time per frame for each launch.
type launchSamples struct {
	order []LaunchName
	times map[LaunchName][]time.Duration
	steps map[LaunchName][]*plan.Step // The steps of the last frame that had the launch. A draw's step is nil.
}

func newLaunchSamples() *launchSamples {
	return &launchSamples{times: map[LaunchName][]time.Duration{}, steps: map[LaunchName][]*plan.Step{}}
}

func (s *launchSamples) addFrame(events []engine.Event) {
	sums := map[LaunchName]time.Duration{}
	steps := map[LaunchName][]*plan.Step{}
	for _, event := range events {
		name := LaunchName{Kernel: event.Name, Track: event.Track, Group: event.Group, Lowered: event.Lowered}
		sums[name] += event.Duration
		steps[name] = append(steps[name], event.Step)
		if !slices.Contains(s.order, name) {
			s.order = append(s.order, name)
		}
	}

	for name, sum := range sums {
		s.times[name] = append(s.times[name], sum)
		s.steps[name] = steps[name]
	}
}

// launches returns the median time and the memory of each launch. e is the engine that has run the frames.
func (s *launchSamples) launches(e *engine.Engine) (launches []TimedLaunch) {
	for _, name := range s.order {
		launch := TimedLaunch{LaunchName: name, Time: medianMilliseconds(s.times[name]), Count: len(s.steps[name])}
		for _, step := range s.steps[name] {
			if step != nil {
				launch.addFootprint(e.Footprint(step))
			}
		}
		launch.Bandwidth = gigabytesPerSecond(launch.bytesMoved(), launch.Time)
		launches = append(launches, launch)
	}
	return launches
}

func (l *TimedLaunch) addFootprint(f compute.Footprint) {
	l.BytesRead += f.Read
	l.BytesWritten += f.Written
	if f.Origin == compute.NotReported {
		return
	}

	if l.Memory == nil {
		l.Memory = &KernelMemory{PrivateFromSource: f.Origin == compute.FromSource}
	}
	l.Memory.Private = max(l.Memory.Private, f.Private)
	l.Memory.Local = max(l.Memory.Local, f.Local)
}
