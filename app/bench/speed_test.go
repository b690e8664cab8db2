package bench

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIntervalMatchesTheSignTest(t *testing.T) {
	// The critical values of the two-sided sign test at 1%.
	for rounds, want := range map[int]int{10: 0, 11: 0, 12: 1, 15: 2, 18: 3, 20: 3, 50: 15, 100: 36} {
		if got := roundsOutsideInterval(rounds); got != want {
			t.Errorf("%d rounds: %d are outside, want %d", rounds, got, want)
		}
	}
}

func TestWhichVersionIsFaster(t *testing.T) {
	cycle := func(times ...float64) []float64 { return slices.Repeat(times, enoughRounds/len(times)) }
	drifting := func(scale float64) (times []float64) {
		for round := range enoughRounds {
			times = append(times, scale*float64(1+round))
		}
		return times
	}
	for name, c := range map[string]struct {
		a, b    []float64
		faster  FasterVersion
		speedup float64
	}{
		"equal":                             {cycle(1), cycle(1), Neither, 1},
		"b takes half":                      {cycle(2), cycle(1), B, 2},
		"a takes half":                      {cycle(1), cycle(2), A, 0.5},
		"steady, but under the least noise": {cycle(1.02), cycle(1), Neither, 1.02},
		"the rounds disagree":               {cycle(1.2, 1.2, 1.2, 0.8), cycle(1), Neither, 1.2},
		"two rounds are disturbed":          {cycle(1.2), cycle(9, 1, 1, 1, 1, 1, 1, 1, 1, 1), B, 1.2},
		"the device slows down for both":    {drifting(1.1), drifting(1), B, 1.1},
		"too quick for the clock":           {cycle(0), cycle(0), Neither, 1},
	} {
		got := compareRounds(c.a, c.b, minNoiseOnGPU)
		if isNear := math.Abs(got.Speedup-c.speedup) < 1e-9; got.Faster != c.faster || !isNear {
			t.Errorf("%s: %+v, want %s and a speed-up of %g", name, got, c.faster, c.speedup)
		}
	}
}

func TestNoiseAloneRarelyNamesAWinner(t *testing.T) {
	const comparisons = 2000
	random := rand.New(rand.NewPCG(1, 2))
	noisy := func(rounds int) (times []float64) {
		for range rounds {
			times = append(times, 1+random.ExpFloat64())
		}
		return times
	}
	for _, rounds := range []int{minRounds, enoughRounds, 100} {
		winners := 0
		for range comparisons {
			if compareRounds(noisy(rounds), noisy(rounds), 0).Faster != Neither {
				winners++
			}
		}
		if winners > doubt*comparisons {
			t.Errorf("%d rounds: %d of %d comparisons of equal versions have a winner", rounds, winners, comparisons)
		}
	}
}
