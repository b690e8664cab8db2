package builtins_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// The filters work in tiles, strips, bands and blocks, on bytes or on floats. These tests use pictures that span several
// of those parts, and run each case with every implementation.

// tiledCase is one launch of a filter, and its reference implementation for independent channels.
type tiledCase struct {
	settings  settings
	from, to  pixel.Size // A zero `to` means the size of the input.
	reference func(in field) field
}

// tiledPicture is a kind of input, and the format of the result.
type tiledPicture struct {
	name       string
	in, out    pixel.Format
	weighAlpha bool
	change     func(m *pixel.Image) // Turns random pixels into the input.
}

var tiledPictures = []tiledPicture{
	{"opaque bytes", pixel.RGBA8, pixel.RGBA8, true, (*pixel.Image).MakeOpaque},
	{"translucent bytes", pixel.RGBA8, pixel.RGBA8, true, makeCornerTranslucent},
	{"bytes of data", pixel.RGBA8, pixel.RGBA8, false, func(*pixel.Image) {}},
	{"translucent floats", pixel.RGBA32F, pixel.RGBA32F, true, makeCornerTranslucent},
	{"negative floats", pixel.RGBA32F, pixel.RGBA32F, true, makeCornerNegative},
	{"extreme floats", pixel.RGBA32F, pixel.RGBA32F, false, addExtremes},
}

// inCorner reports whether a pixel is at the bottom right, which a tile reaches late.
func inCorner(m *pixel.Image, x, y int) bool { return x >= m.Size.W*3/4 && y >= m.Size.H*3/4 }

// makeCornerTranslucent leaves a picture opaque except at its bottom right.
func makeCornerTranslucent(m *pixel.Image) {
	for i := range m.Size.Pixels() {
		x := i % m.Size.W
		y := i / m.Size.W
		c := m.At(x, y)
		switch {
		case !inCorner(m, x, y):
			c[3] = 1
		case c[3] < 0.25:
			c[3] = 0
		}
		m.Set(x, y, c)
	}
}

// makeCornerNegative makes a picture opaque, with negative colours at its bottom right.
func makeCornerNegative(m *pixel.Image) {
	for i := range m.Size.Pixels() {
		x := i % m.Size.W
		y := i / m.Size.W
		c := m.At(x, y)
		if inCorner(m, x, y) {
			c[1] = -c[1]
		}
		m.Set(x, y, [4]float32{c[0], c[1], c[2], 1})
	}
}

const hugeValue = 1e30

// addExtremes puts a NaN, an infinity, a huge value and a negative value into a channel each.
func addExtremes(m *pixel.Image) {
	for channel, value := range []float64{math.NaN(), math.Inf(1), hugeValue, -3} {
		x := m.Size.W * (channel + 1) / 6
		y := m.Size.H * (channel + 1) / 7
		c := m.At(x, y)
		if m.Size.Pixels() > 1 { // Otherwise a window could hold nothing but NaN.
			c[channel] = float32(value)
		}
		m.Set(x, y, c)
	}
}

func (p tiledPicture) input(size pixel.Size) *pixel.Image {
	noise := randomImage(size.W, size.H, 5)
	m := pixel.NewImage(size, p.in)
	for i := range size.Pixels() {
		m.Set(i%size.W, i/size.W, noise.At(i%size.W, i/size.W))
	}
	p.change(m)
	return m
}

// runTiled runs a job into a picture of the given format, and checks that its kernel ran as the test intends.
func runTiled(t *testing.T, j job, format pixel.Format, way implementation) *pixel.Image {
	t.Helper()
	j.text = way.text
	j.context = contextWithLowering(t, way.lowering)
	s := start(t, j)
	in := j.inputs[0]
	s.prepare(plan.Request{
		Nodes:   []plan.Node{{Node: s.node}},
		Files:   []plan.File{{Layout: plan.Layout{Size: in.Size, Format: in.Format}}},
		Targets: []plan.Target{{Format: format}},
		Size:    j.size,
		Format:  format,
		Device:  s.context.Limits(),
	}, j)
	got := s.advance(1).picture()

	if kernel := s.variant.Passes[0].Kernel.Name; strings.HasSuffix(kernel, "_tiled") != way.forCPU || got.Format != format {
		t.Fatalf("the kernel %s has written %v", kernel, got.Format)
	}
	if want := way.lowering == "always" && s.context.Device.WorksInPlace(); (s.loweredSteps() > 0) != want {
		t.Fatalf("%d steps ran lowered", s.loweredSteps())
	}
	return got
}

// expectRounded checks that each channel is the reference, rounded to the picture's format. The tolerance is the rounding
// error of floats, relative to values above 1. If the reference is premultiplied, it is converted to straight alpha.
func expectRounded(t *testing.T, got *pixel.Image, want field, premultiplied bool, tolerance float64) {
	t.Helper()
	for i, pixelWanted := range want.pixels {
		x := i % want.size.W
		y := i / want.size.W
		alpha := pixelWanted[3]
		for c, g := range clampedAt(got, x, y) {
			w := pixelWanted[c]
			allowed := tolerance * max(math.Abs(w), 1)
			switch {
			case math.Abs(w) > 1e6 && tolerance > 0: // The window holds the huge pixel, which magnifies its weight's error.
				allowed = 1e-3*math.Abs(w) + 0x1p-24*hugeValue
			case !premultiplied:
			case c == 3:
				w = saturate(w)
			case alpha <= 0:
				w = 0
			default:
				w /= alpha
				allowed = (tolerance + roundingOfDivision(t)) * max(math.Abs(w), 1) / alpha
			}
			if got.Format == pixel.RGBA8 {
				w = saturate(w)
				allowed += roundingOfBytes(t)
			}
			if cmp.Compare(g, w) != 0 && !(math.Abs(g-w) <= allowed && !math.IsInf(w, 0)) {
				t.Fatalf("channel %d of (%d, %d) is %v, want %v", c, x, y, g, w)
			}
		}
	}
}

func checkTiled(t *testing.T, kernel string, tolerance float64, pictures []tiledPicture, cases []tiledCase) {
	testkit.Slow(t, "it builds the kernel for each format, and its reference filters large pictures in Go")
	for _, p := range pictures {
		for _, c := range cases {
			t.Run(fmt.Sprint(p.name, " ", c.settings, " ", c.from, " ", c.to), func(t *testing.T) {
				in := p.input(c.from)
				source := fieldOf(in)
				values := asData(maps.Clone(c.settings))
				if p.weighAlpha {
					source = source.premultiplied()
					values["weigh_alpha"] = "On"
				}
				want := c.reference(source)

				for _, way := range implementationsOf(t, kernel) {
					j := job{kernel: kernel, settings: values, inputs: []*pixel.Image{in}, size: c.to}
					got := runTiled(t, j, p.out, way)
					t.Log("this is the", way.name)
					expectRounded(t, got, want, p.weighAlpha, tolerance)
					if in.Opaque() && !got.Opaque() {
						t.Error("it is no longer opaque")
					}
				}
			})
		}
	}
}

// alongBothAxes applies a filter to the 2*radius+1 values around each channel, first across and then down.
func alongBothAxes(in field, radius int, filter func(values []float64) float64) field {
	values := make([]float64, 2*radius+1)
	along := func(f field, dx, dy int) field {
		return f.mapChannels(func(x, y, c int) float64 {
			for i := range values {
				values[i] = f.at(x+(i-radius)*dx, y+(i-radius)*dy)[c]
			}
			return filter(values)
		})
	}
	return along(along(in, 1, 0), 0, 1)
}

// squareCases reach the short and long windows of window_tiled.h, and several of its groups, strips and tiles. Radius
// 128 is the largest at which box sums bytes.
func squareCases(filter func(values []float64) float64) (cases []tiledCase) {
	for _, c := range []struct{ w, h, radius int }{
		{1, 1, 2}, {37, 19, 0}, {491, 125, 1}, {1931, 5, 2}, {3, 70, 3}, {83, 37, 4}, {496, 41, 7}, {21, 250, 19}, {1925, 3, 90},
		{9, 330, 128}, {40, 5, 129}, {170, 3, 1000}, {130, 35, 5}, {130, 35, 8}, {391, 5, 64}, {5, 391, 9}, {5, 391, 67},
	} {
		cases = append(cases, tiledCase{
			settings:  settings{"radius": fmt.Sprint(c.radius)},
			from:      pixel.Size{W: c.w, H: c.h},
			reference: func(in field) field { return alongBothAxes(in, c.radius, filter) },
		})
	}
	return cases
}

func TestTiledBox(t *testing.T) {
	// The tolerance is that of a sum of 2001 floats.
	checkTiled(t, "box", 2001*0x1p-25, tiledPictures, squareCases(func(values []float64) (mean float64) {
		for _, v := range values {
			mean += v / float64(len(values))
		}
		return mean
	}))
}

func TestTiledErodeAndDilate(t *testing.T) {
	for kernel, sign := range map[string]float64{"erode": -1, "dilate": 1} {
		checkTiled(t, kernel, 0, tiledPictures, squareCases(func(values []float64) float64 {
			extreme := values[0]
			for _, v := range values {
				if sign*v > sign*extreme || math.IsNaN(extreme) {
					extreme = v
				}
			}
			return extreme
		}))
	}
}

func TestTiledMedian(t *testing.T) {
	var cases []tiledCase
	for _, c := range []struct{ w, h, radius int }{
		{1, 1, 1}, {1, 1, 5}, {67, 19, 0}, {1931, 9, 1}, {19, 125, 1}, {496, 11, 2}, {3, 125, 2}, {1925, 3, 3},
		{70, 66, 3}, {5, 130, 7}, {37, 35, 16}, {135, 9, 9}, {35, 34, 4}, {33, 9, 9}, {33, 9, 10}, {9, 33, 13}, {33, 9, 15},
		// These widths are whole blocks, for which a CPU has another loop.
		{2, 1, 1}, {8, 3, 1}, {1936, 9, 1}, {24, 125, 1},
	} {
		reference := func(in field) field {
			var negated []float64 // Go sorts NaN first, and the kernel sorts it last.
			return in.mapChannels(func(x, y, channel int) float64 {
				negated = negated[:0]
				forSquare(c.radius, func(dx, dy int) { negated = append(negated, -in.at(x+dx, y+dy)[channel]) })
				slices.Sort(negated)
				return -negated[len(negated)/2]
			})
		}
		values := settings{"radius": fmt.Sprint(c.radius)}
		cases = append(cases, tiledCase{settings: values, from: pixel.Size{W: c.w, H: c.h}, reference: reference})
	}
	checkTiled(t, "median", 0, tiledPictures, cases)
}

func TestTiledGaussian(t *testing.T) {
	var cases []tiledCase
	for _, c := range []struct {
		w, h  int
		sigma float64
	}{{1, 1, 2}, {37, 19, 0}, {131, 35, 1.2}, {131, 35, 2}, {131, 35, 2.6}, {141, 551, 1.5}, {67, 45, 5}, {131, 420, 70}, {23, 9, 1000}} {
		cases = append(cases, tiledCase{
			settings:  settings{"sigma": fmt.Sprint(c.sigma)},
			from:      pixel.Size{W: c.w, H: c.h},
			reference: func(in field) field { return newField(in.size, exactGaussian(in.image(), c.sigma)) },
		})
	}
	pictures := append(slices.Clip(tiledPictures),
		tiledPicture{"bytes to floats", pixel.RGBA8, pixel.RGBA32F, true, makeCornerTranslucent},
		tiledPicture{"floats to bytes", pixel.RGBA32F, pixel.RGBA8, true, makeCornerTranslucent})
	checkTiled(t, "gaussian", 2e-5, pictures, cases)
}

// resampledRows resizes each row of a field, and returns the result transposed.
func resampledRows(in field, width int, weight resampleWeight) field {
	return newField(pixel.Size{W: in.size.H, H: width}, func(y, x int) rgba {
		var sum rgba
		var total float64
		for i := range in.size.W {
			if w := weight(float64(i), float64(x), float64(in.size.W), float64(width)); w != 0 {
				sum = perChannel(func(c int) float64 { return sum[c] + w*in.at(i, y)[c] })
				total += w
			}
		}
		return perChannel(func(c int) float64 { return sum[c] / total })
	})
}

func TestTiledResize(t *testing.T) {
	var cases []tiledCase
	for _, sizes := range [][2]pixel.Size{
		{{W: 1, H: 1}, {W: 5, H: 3}}, {{W: 301, H: 150}, {W: 140, H: 71}}, {{W: 301, H: 150}, {W: 2, H: 1}},
		{{W: 301, H: 50}, {W: 590, H: 7}}, {{W: 31, H: 150}, {W: 5, H: 300}}, {{W: 502, H: 150}, {W: 251, H: 75}},
		{{W: 2500, H: 3}, {W: 3, H: 2}}, {{W: 3, H: 2500}, {W: 2, H: 3}},
	} {
		for filter, weight := range []resampleWeight{lanczosWeight, areaWeight} {
			to := sizes[1]
			reference := func(in field) field { return resampledRows(resampledRows(in, to.W, weight), to.H, weight) }
			cases = append(cases, tiledCase{settings{"filter": fmt.Sprint(filter)}, sizes[0], to, reference})
		}
	}
	checkTiled(t, "resize", 2e-5, tiledPictures, cases)
}
