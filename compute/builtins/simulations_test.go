package builtins_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// cellGrid returns the top left part of a state buffer, where a simulation keeps its cells. cell is the side of a cell
// in pixels.
func cellGrid(m *pixel.Image, cell int) field {
	return newField(pixel.Size{W: (m.Size.W + cell - 1) / cell, H: (m.Size.H + cell - 1) / cell}, fieldOf(m).at)
}

func TestAFrameThatRunsAgainAdvancesNothing(t *testing.T) {
	for _, kernel := range []string{"life", "reaction", "fluid", "pathtracer"} {
		steady := startGenerator(t, kernel, oddSizes[0], nil)
		repeated := startGenerator(t, kernel, oddSizes[0], nil)
		var last []byte
		for frame := range 3 {
			want := steady.advance(1).picture().Pix
			if !bytes.Equal(repeated.advance(1).rerun().rerun().picture().Pix, want) {
				t.Errorf("%s: frame %d changed when it ran again", kernel, frame)
			}
			if bytes.Equal(want, last) {
				t.Errorf("%s: frame %d is as the one before", kernel, frame)
			}
			last = want
		}
	}
}

func TestLifeKeepsConwaysRules(t *testing.T) {
	for _, size := range oddSizes {
		for _, cell := range []int{1, 3} {
			s := startGenerator(t, "life", size, settings{"cell": fmt.Sprint(cell), "density": "0.4"}).advance(1)
			soup := fieldOf(s.feedback(0))
			boardSize := cellGrid(s.feedback(0), cell).size
			board := newField(boardSize, func(x, y int) rgba { return grey(soup.at(cell*x, cell*y)[0]) })
			share := squared(rmsDifference(board, flatField(board.size, grey(0))))
			if board.size.Pixels() > 500 && math.Abs(share-0.4) > 0.06 {
				t.Errorf("%.2f of the soup is alive", share)
			}

			for range 12 {
				torus := board.extended("repeat")
				board = newField(board.size, func(x, y int) rgba {
					neighbours := -torus(x, y)[0]
					forSquare(1, func(dx, dy int) { neighbours += torus(x+dx, y+dy)[0] })
					if neighbours == 3 || neighbours == 2 && torus(x, y)[0] == 1 {
						return grey(1)
					}
					return grey(0)
				})
				shown := fieldOf(s.advance(1).picture())
				lit := newField(size, func(x, y int) rgba { return grey(math.Round(shown.at(x, y)[0])) })
				expect(t, lit.image(), 0, func(x, y int) rgba { return board.at(x/cell, y/cell) })
			}
		}
	}
}

func TestThePointerSeedsLifeAroundItself(t *testing.T) {
	s := startGenerator(t, "life", pixel.Size{W: 61, H: 41}, settings{"cell": "2", "density": "0"}).advance(1)
	s.values.Mouse = [4]float64{41, 21, 1, 1}
	cells := fieldOf(s.advance(1).feedback(0))

	sown := 0
	for i, c := range cells.pixels {
		if c[0] == 1 {
			sown++
			if math.Hypot(float64(i%61-41), float64(i/61-21)) > 12 {
				t.Fatalf("pixel (%d, %d) is alive", i%61, i/61)
			}
		}
	}
	if sown < 60 {
		t.Errorf("only %d pixels are alive", sown)
	}
}

func TestReactionStepsTheGrayScottEquations(t *testing.T) {
	const feed, kill, steps = 0.03, 0.055, 24
	for _, size := range []pixel.Size{{W: 75, H: 67}, {W: 1, H: 1}} {
		s := startGenerator(t, "reaction", size, settings{"feed": fmt.Sprint(feed), "kill": fmt.Sprint(kill)})
		s.values.Mouse = [4]float64{0, 0, 1, 1} // This drop spreads across both of the edges that wrap around.
		dish := cellGrid(s.advance(1).feedback(0), 2)
		s.values.Mouse[2] = 0
		if dish.at(0, 0)[1] < 0.05 {
			t.Errorf("under the pointer the dish has %v", dish.at(0, 0))
		}

		for range 3 * steps {
			torus := dish.extended("repeat")
			dish = newField(dish.size, func(x, y int) rgba {
				u := torus(x, y)[0]
				v := torus(x, y)[1]
				laplacian := perChannel(func(c int) float64 {
					return torus(x-1, y)[c] + torus(x+1, y)[c] + torus(x, y-1)[c] + torus(x, y+1)[c] - 4*torus(x, y)[c]
				})
				return rgba{u + 0.2*laplacian[0] - u*v*v + feed*(1-u), v + 0.1*laplacian[1] + u*v*v - (feed+kill)*v, 0, 1}
			})
		}
		expect(t, cellGrid(s.advance(3).feedback(0), 2).image(), 2e-5, dish.at)
	}
}

func TestReactionGrowsAPatternByItself(t *testing.T) {
	s := startGenerator(t, "reaction", pixel.Size{W: 75, H: 67}, nil).advance(80)
	dish := cellGrid(s.feedback(0), 2)
	inked := 0.0
	for _, c := range dish.pixels {
		if c[1] > 0.2 {
			inked += 1 / float64(len(dish.pixels))
		}
	}
	if inked < 0.2 || inked > 0.7 {
		t.Errorf("ink covers %.2f of the dish", inked)
	}
}
