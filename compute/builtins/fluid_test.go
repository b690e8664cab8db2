package builtins_test

import (
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

var fluidSize = pixel.Size{W: 131, H: 97}

// measureFlow returns the root mean squares of the flow's speed and of each cell's net outflow. It fails the test if
// anything flows through the walls.
func measureFlow(s *session) (speed, outflow float64) {
	flow := cellGrid(s.feedback(0), 4)
	// Wrapping around gives the right and bottom walls the zero velocity of the left and top walls.
	torus := flow.extended("repeat")
	for i, c := range flow.pixels {
		x := i % flow.size.W
		y := i / flow.size.W
		if x == 0 && c[0] != 0 || y == 0 && c[1] != 0 {
			s.t.Fatalf("cell (%d, %d) flows through the wall: %v", x, y, c)
		}
		speed += c[0]*c[0] + c[1]*c[1]
		outflow += squared(torus(x+1, y)[0] - c[0] + torus(x, y+1)[1] - c[1])
	}
	return math.Sqrt(speed / float64(len(flow.pixels))), math.Sqrt(outflow / float64(len(flow.pixels)))
}

// measureDye returns the total amount of colour in a picture, and its centre of mass.
func measureDye(m *pixel.Image) (amount, x, y float64) {
	for i, c := range fieldOf(m).pixels {
		v := c[0] + c[1] + c[2]
		amount += v
		x += v * (float64(i%m.Size.W) + 0.5)
		y += v * (float64(i/m.Size.W) + 0.5)
	}
	return amount, x / amount, y / amount
}

func TestFluidIsIncompressibleAndLosesEnergyWhenLeftAlone(t *testing.T) {
	s := startGenerator(t, "fluid", fluidSize, nil).advance(40)
	speed, outflow := measureFlow(s)
	dye, _, _ := measureDye(s.picture())
	if !(speed > 1 && outflow < 0.01*speed && dye > 0.05*float64(fluidSize.Pixels())) {
		t.Errorf("the jets made a speed of %.3f, an outflow of %.4f and %.0f of dye", speed, outflow, dye)
	}

	for _, name := range []string{"jets", "swirl", "drag", "fade"} {
		s.setControl(name, "0")
	}
	for range 10 {
		now, _ := measureFlow(s.advance(1))
		if !(now < speed && now > 0.9*speed) {
			t.Fatalf("the speed went from %.3f to %.3f", speed, now)
		}
		speed = now
	}

	left, _, _ := measureDye(s.picture())
	if !(math.Abs(left/dye-1) < 0.1) {
		t.Errorf("the dye went from %.0f to %.0f", dye, left)
	}
}

func TestFluidCarriesDyeAlongItsFlow(t *testing.T) {
	for _, size := range oddSizes {
		s := startGenerator(t, "fluid", size, settings{"brush": "0.3", "fade": "2"}).advance(8)
		before := fieldOf(s.feedback(1))
		s.setControl("jets", "0")
		flow := cellGrid(s.advance(1).feedback(0), 4)
		expect(t, s.picture(), 1e-5, func(x, y int) rgba {
			cx := (float64(x) + 0.5) / 4
			cy := (float64(y) + 0.5) / 4
			u := interpolate(flow.at, cx, cy-0.5, tent)[0]
			v := interpolate(flow.at, cx-0.5, cy, tent)[1]
			carried := interpolate(before.at, float64(x)-4*u/fps, float64(y)-4*v/fps, tent)
			c := lerp(rgba{}, carried, math.Exp(-2.0/fps))
			c[3] = 1
			return c
		})
	}
}

func TestFluidFollowsThePointer(t *testing.T) {
	for _, direction := range [][2]float64{{1, 0}, {0, -1}} {
		s := startGenerator(t, "fluid", fluidSize, settings{"jets": "0", "brush": "0.15"})
		s.values.Mouse = [4]float64{10, 10}
		s.advance(1)
		s.values.Mouse = [4]float64{65, 48, 1, 1}
		s.advance(2)
		if speed, _ := measureFlow(s); speed != 0 {
			t.Errorf("a press with no drag gave a speed of %g", speed)
		}

		// Drag the pointer, release it, and see where the dye goes.
		for range 5 {
			s.values.Mouse[0] += 3 * direction[0]
			s.values.Mouse[1] += 3 * direction[1]
			s.advance(1)
		}
		_, x0, y0 := measureDye(s.picture())
		s.values.Mouse[2] = 0
		_, x1, y1 := measureDye(s.advance(10).picture())
		along := (x1-x0)*direction[0] + (y1-y0)*direction[1]
		aside := (x1-x0)*direction[1] - (y1-y0)*direction[0]
		if !(along > 3 && math.Abs(aside) < along/4) {
			t.Errorf("after a drag along %v the dye went %.1f along and %.1f aside", direction, along, aside)
		}
	}
}
