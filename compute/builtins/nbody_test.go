package builtins_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/kernelscope/internal/testkit"
)

type vector [3]float64

func (a vector) plus(b vector) vector  { return vector{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a vector) minus(b vector) vector { return a.plus(b.times(-1)) }
func (a vector) times(k float64) vector {
	return vector{k * a[0], k * a[1], k * a[2]}
}
func (a vector) dot(b vector) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a vector) length() float64      { return math.Sqrt(a.dot(a)) }
func (a vector) unit() vector         { return a.times(1 / a.length()) }
func (a vector) cross(b vector) vector {
	return vector{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

const massive, softening = 21, 0.1

// startGalaxies starts nbody with few massive bodies, and runs frame 0.
func startGalaxies(t *testing.T) *session {
	values := settings{"massive": fmt.Sprint(massive), "softening": fmt.Sprint(softening)}
	return start(t, job{kernel: "nbody", settings: values}).advance(1)
}

// readVectors returns the xyz of each element of a persistent buffer.
func readVectors(s *session, buffer string) (all []vector) {
	for _, c := range fieldOf(s.state(buffer)).pixels {
		all = append(all, vector(c[:3]))
	}
	return all
}

func massOf(body int) float64 {
	if body < 2 {
		return 0.05
	}
	return 0.04 / (massive - 2)
}

func TestNBodyStepsByNewtonsLaw(t *testing.T) {
	s := startGalaxies(t)
	p := readVectors(s, "positions")
	v := readVectors(s, "velocities")
	s.advance(1)
	gotP := readVectors(s, "positions")
	gotV := readVectors(s, "velocities")

	for i := range p {
		for j := range massive {
			d := p[j].minus(p[i])
			v[i] = v[i].plus(d.times(massOf(j) / math.Pow(d.dot(d)+softening*softening, 1.5) / fps))
		}
		want := p[i].plus(v[i].times(1.0 / fps))
		if !(gotV[i].minus(v[i]).length() < 1e-6 && gotP[i].minus(want).length() < 1e-6) {
			t.Fatalf("body %d is at %v with %v, want %v with %v", i, gotP[i], gotV[i], want, v[i])
		}
	}
}

func TestNBodyKeepsEnergyAndMomentaThroughTheCollision(t *testing.T) {
	testkit.Slow(t, "it simulates many frames")
	s := startGalaxies(t)
	closest := math.Inf(1)
	// measure advances by one frame, because leapfrog's velocity at a position is the mean of two frames' velocities.
	measure := func() (energy float64, momentum, spin vector) {
		p := readVectors(s, "positions")
		before := readVectors(s, "velocities")
		after := readVectors(s.advance(1), "velocities")
		for i := range massive {
			v := before[i].plus(after[i]).times(0.5)
			energy += massOf(i) * v.dot(v) / 2
			momentum = momentum.plus(v.times(massOf(i)))
			spin = spin.plus(p[i].cross(v).times(massOf(i)))
			for j := range i {
				energy -= massOf(i) * massOf(j) / math.Hypot(p[i].minus(p[j]).length(), softening)
			}
		}
		closest = min(closest, p[0].minus(p[1]).length())
		return energy, momentum, spin
	}

	energy, momentum, spin := measure()
	for range 10 {
		s.advance(24)
		e, m, l := measure()
		if !(math.Abs(e/energy-1) < 0.01 && m.minus(momentum).length() < 1e-6 && l.minus(spin).length() < 1e-6) {
			t.Fatalf("by frame %d, energy went from %g to %g, momentum from %v to %v, and spin from %v to %v",
				s.values.Frame, energy, e, momentum, m, spin, l)
		}
	}
	if closest > 0.6 {
		t.Errorf("the galaxies came no closer than %.2f", closest)
	}
}

func TestNBodyStandsStillInAFrameThatRunsAgain(t *testing.T) {
	s := startGalaxies(t)
	for range 2 {
		before := slices.Concat(s.state("positions").Pix, s.state("velocities").Pix)
		s.values.DT = 0 // The window passes a dt of 0 when it runs a frame again.
		s.rerun()
		if !bytes.Equal(before, slices.Concat(s.state("positions").Pix, s.state("velocities").Pix)) {
			t.Errorf("frame %d moved", s.values.Frame)
		}
		s.values.DT = 1.0 / fps
		s.advance(1)
	}
}
