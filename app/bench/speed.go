package bench

import (
	"context"
	"math"
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
)

// Two versions are timed in rounds. In each round both run, and they take turns to go first, so a drift of the device's speed
// affects both alike. Each round gives a ratio of the two times. The median of those ratios is the result, and the noise is the
// farther end of the median's confidence interval. That interval needs no assumption about how the times are distributed.

const (
	// The job's frames are the number of rounds, within these bounds. Slow versions stop at enoughRounds once roundsTime is up.
	minRounds    = 10
	enoughRounds = 20
	maxRounds    = 500
	roundsTime   = 3 * time.Second
	// coldFrameTime is the time below which a frame is slowed noticeably if the other version has just filled the caches. A turn
	// of such frames starts with a frame that is not timed.
	coldFrameTime = 200 * time.Millisecond
	// doubt is the chance that the true ratio lies outside the confidence interval.
	doubt = 0.01
)

// The least noise covers what rounds cannot show. The two versions have different memory, and on a CPU that alone has made the
// same kernel differ by 3%.
const (
	minNoiseOnGPU = 0.03
	minNoiseOnCPU = 0.05
)

// FasterVersion says which of two versions is the faster.
type FasterVersion string

// The versions. In a trial, A is the kernel before the change.
const (
	A       FasterVersion = "a"
	B       FasterVersion = "b"
	Neither FasterVersion = "neither"
)

// SpeedComparison compares the times of two versions.
type SpeedComparison struct {
	TimeA   float64       `json:"a_ms"`
	TimeB   float64       `json:"b_ms"`
	Speedup float64       `json:"speedup"` // How many times as fast as A version B is.
	Noise   float64       `json:"noise"`   // As a fraction of Speedup.
	Rounds  int           `json:"rounds"`
	Faster  FasterVersion `json:"faster"` // Neither, if the difference is within the noise.
}

// compareRounds takes each version's milliseconds in each round. It needs at least minRounds rounds.
func compareRounds(a, b []float64, minNoise float64) SpeedComparison {
	const clockTick = 1e-6 // A time of zero has no ratio.
	logs := make([]float64, len(a))
	for i := range logs {
		logs[i] = math.Log(max(a[i], clockTick) / max(b[i], clockTick))
	}
	slices.Sort(logs)

	last := len(logs) - 1
	middle := (logs[last/2] + logs[(last+1)/2]) / 2
	outside := roundsOutsideInterval(len(logs))
	spread := max(middle-logs[outside], logs[last-outside]-middle, math.Log1p(minNoise))

	speed := SpeedComparison{TimeA: median(a), TimeB: median(b), Speedup: math.Exp(middle), Noise: math.Expm1(spread), Rounds: len(logs), Faster: Neither}
	if middle > spread {
		speed.Faster = B
	} else if middle < -spread {
		speed.Faster = A
	}
	return speed
}

// roundsOutsideInterval returns how many of the sorted rounds lie beyond each end of the median's confidence interval. The number
// of rounds below the true median follows a binomial distribution.
func roundsOutsideInterval(rounds int) (outside int) {
	exactly := math.Pow(0.5, float64(rounds))
	atMost := exactly
	for {
		exactly *= float64(rounds-outside) / float64(outside+1)
		atMost += exactly
		if atMost > doubt/2 {
			return outside
		}
		outside++
	}
}

// launchTimeFunc takes the time that matters from the launches of one of a run's frames.
type launchTimeFunc func(run *pipelineRun, events []engine.Event) time.Duration

// timeInRounds compares two versions that have warmed up.
func (d *benchDevice) timeInRounds(ctx context.Context, a, b *pipelineRun, launchTime launchTimeFunc) (SpeedComparison, error) {
	untimed := 0
	if min(a.frameTime, b.frameTime) < coldFrameTime {
		untimed = 1
	}

	times := map[*pipelineRun][]float64{}
	order := []*pipelineRun{a, b}
	start := time.Now()
	for round := range min(max(d.job.Frames, minRounds), maxRounds) {
		if round >= enoughRounds && time.Since(start) > roundsTime {
			break
		}
		for _, run := range order {
			ms, err := run.medianTime(ctx, untimed, 1, launchTime)
			if err != nil {
				return SpeedComparison{}, err
			}
			times[run] = append(times[run], ms)
		}
		slices.Reverse(order)
	}

	if d.owner.Bridge.CL.Device.GPU {
		return compareRounds(times[a], times[b], minNoiseOnGPU), nil
	}
	return compareRounds(times[a], times[b], minNoiseOnCPU), nil
}

// medianTime runs some untimed frames and then some timed frames, whose median it returns in milliseconds.
func (r *pipelineRun) medianTime(ctx context.Context, untimed, timed int, launchTime launchTimeFunc) (float64, error) {
	var times []time.Duration
	for range untimed + timed {
		events, err := r.nextFrame(ctx)
		if err != nil {
			return 0, err
		}
		times = append(times, launchTime(r, events))
	}
	return medianMilliseconds(times[untimed:]), nil
}
