package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// cannyEdges is the reference implementation, which follows edges by a flood fill. It also returns how many steps the
// furthest edge pixel is from a strong pixel.
func cannyEdges(in field, sigma, low, high float64) (edges field, furthest int) {
	light := newField(in.size, func(x, y int) rgba { return grey(rec709(in.at(x, y))) }).blurred(sigma)
	slope := newField(in.size, func(x, y int) rgba { return grey(math.Hypot(light.sobel(x, y, 0))) })

	// Sort the local maxima into strong pixels, where the flood fill starts, and weak pixels.
	weak := map[[2]int]bool{}
	front := [][2]int{}
	edges = newField(in.size, func(x, y int) rgba {
		across, down := light.sobel(x, y, 0)
		sector := int(math.Round(math.Atan2(down, across)/(math.Pi/4))+4) % 4
		n := [][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}}[sector]
		m := slope.at(x, y)[0]
		switch {
		case m <= low || m <= slope.at(x-n[0], y-n[1])[0] || m < slope.at(x+n[0], y+n[1])[0]: // not on an edge
		case m > high:
			front = append(front, [2]int{x, y})
		default:
			weak[[2]int{x, y}] = true
		}
		return grey(0)
	})

	for furthest = -1; len(front) > 0; furthest++ {
		var next [][2]int
		for _, p := range front {
			edges.pixels[p[1]*in.size.W+p[0]] = grey(1)
			forSquare(1, func(dx, dy int) {
				neighbour := [2]int{p[0] + dx, p[1] + dy}
				if weak[neighbour] {
					weak[neighbour] = false
					next = append(next, neighbour)
				}
			})
		}
		front = next
	}
	return edges, furthest
}

func TestCannyFollowsItsDefinition(t *testing.T) {
	for _, c := range []struct{ sigma, low, high float64 }{{0, 0.4, 1.5}, {1.4, 0.05, 0.25}} {
		values := asData(settings{"sigma": fmt.Sprint(c.sigma), "low": fmt.Sprint(c.low), "high": fmt.Sprint(c.high)})
		expectFilter(t, "canny", values, 0, func(in field) field {
			edges, furthest := cannyEdges(in, c.sigma, c.low, c.high)
			all, _ := cannyEdges(in, c.sigma, c.low, c.low)
			if in.size.W > 1 && (furthest < 3 || rmsDifference(all, edges) == 0) {
				t.Errorf("with %v, hysteresis has too little to keep or to drop", c)
			}
			return edges
		})
	}
}

func TestCannyFollowsAFaintEdgeToAnyLength(t *testing.T) {
	size := pixel.Size{W: 301, H: 299}
	for _, spark := range []float64{0, 0.5} {
		// The picture is a faint spiral. With a spark it is bright in the middle, and only there.
		in := newField(size, func(x, y int) rgba {
			dx := float64(x) - 150.3
			dy := float64(y) - 149.1
			r := math.Hypot(dx, dy)
			arm := saturate(0.5 + 1.2*math.Sin(r/2.5-math.Atan2(dy, dx)))
			return grey(arm * (0.1 + spark*math.Exp(-r*r/50)))
		})
		want, furthest := cannyEdges(in, 0, 0.1, 0.6)
		if (spark > 0) != (furthest > 2000) {
			t.Errorf("with a spark of %g the edge is %d pixels long", spark, furthest)
		}

		got := fieldOf(runFilter(t, "canny", settings{"sigma": "0", "low": "0.1", "high": "0.6"}, in))
		// Among so many pixels, rounding may move a few to the other side of their ridge.
		if wrong := squared(rmsDifference(got, want)) * float64(size.Pixels()); wrong > 8.5 {
			t.Errorf("with a spark of %g, %.0f pixels are wrong", spark, wrong)
		}
	}
}
