package builtins_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

type sphere struct {
	centre   vector
	radius   float64
	colour   vector
	material string
}

var spheres = []sphere{
	{vector{0, 1, 0}, 1, vector{1, 1, 1}, "glass"},
	{vector{-2.15, 1, -0.7}, 1, vector{0.8, 0.06, 0.04}, "matte"},
	{vector{2.15, 1, -0.7}, 1, vector{0.95, 0.72, 0.35}, "metal"},
	{vector{-1.2, 0.35, 1.5}, 0.35, vector{0.9, 0.9, 0.92}, "metal"},
	{vector{1.25, 0.4, 1.4}, 0.4, vector{0.04, 0.18, 0.8}, "matte"},
	{vector{0.9, 0.6, -3.2}, 0.6, vector{0.08, 0.5, 0.14}, "matte"},
}

// firstHit returns the nearest surface along a ray. If the ray hits only the sky, the surface's material is empty.
func firstHit(origin, direction vector) (hit sphere, at, normal vector) {
	nearest := math.Inf(1)
	if direction[1] < 0 {
		nearest = -origin[1] / direction[1]
		normal = vector{0, 1, 0}
		at = origin.plus(direction.times(nearest))
		square := int(math.Floor(at[0])+math.Floor(at[2])) & 1
		shade := []float64{0.5, 0.14}[square]
		hit = sphere{colour: vector{1, 1, 1}.times(shade), material: "matte"}
	}

	for _, b := range spheres {
		o := origin.minus(b.centre)
		root := math.Sqrt(o.dot(direction)*o.dot(direction) - o.dot(o) + b.radius*b.radius)
		for _, t := range [2]float64{-o.dot(direction) - root, -o.dot(direction) + root} {
			if t > 1e-6 && t < nearest {
				nearest = t
				hit = b
				at = origin.plus(direction.times(t))
				normal = at.minus(b.centre).unit()
			}
		}
	}
	return hit, at, normal
}

// traceNaivePath is the reference path tracer. It does not sample the sun directly but hits it only by chance, so it
// shares no sampling weights with the kernel.
func traceNaivePath(r *rand.Rand, origin, direction vector, bounces int) vector {
	hit, at, normal := firstHit(origin, direction)
	randomDirection := vector{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.unit()
	onward := direction.minus(normal.times(2 * direction.dot(normal)))
	switch {
	case hit.material == "":
		height := math.Sqrt(direction[1])
		sky := vector{0.7, 0.7, 0.7}.times(1 - height).plus(vector{0.08, 0.22, 0.65}.times(height))
		if direction.dot(vector{-0.64, 0.6, 0.48}) > 0.98 {
			return sky.plus(vector{36, 31, 24})
		}
		return sky
	case bounces == 0:
		return vector{}
	case hit.material == "matte":
		onward = normal.plus(randomDirection).unit()
	case hit.material == "metal":
		onward = onward.plus(randomDirection.times(0.3)).unit()
		if onward.dot(normal) <= 0 {
			return vector{}
		}
	default: // glass
		index := 1.5
		if direction.dot(normal) > 0 {
			index = 1 / index
			normal = normal.times(-1)
		}
		in := math.Acos(-direction.dot(normal))
		out := math.Asin(math.Sin(in) / index) // NaN for total internal reflection
		reflectance := (squared(math.Sin(in-out)/math.Sin(in+out)) + squared(math.Tan(in-out)/math.Tan(in+out))) / 2
		if r.Float64() > reflectance {
			tangent := direction.minus(normal.times(direction.dot(normal))).unit()
			onward = tangent.times(math.Sin(out)).minus(normal.times(math.Cos(out)))
		}
	}

	light := traceNaivePath(r, at, onward, bounces-1)
	return vector{light[0] * hit.colour[0], light[1] * hit.colour[1], light[2] * hit.colour[2]}
}

func TestPathTracerAgreesWithANaiveReference(t *testing.T) {
	testkit.Slow(t, "its reference needs many samples")
	const paths = 40000
	r := rand.New(rand.NewPCG(1, 2))
	target := vector{0, 0.8, 0}
	back := vector{math.Sqrt(3) / 4, 0.5, 0.75}
	right := vector{0, 1, 0}.cross(back).unit()
	for _, size := range []pixel.Size{{W: 7, H: 5}, {W: 1, H: 1}} {
		s := startGenerator(t, "pathtracer", size, settings{
			"orbit": "30", "elevation": "30", "aperture": "0", "roughness": "0.3", "bounces": "4", "samples": "64",
		})
		means := fieldOf(s.advance(paths / 64).feedback(0))

		var bias vector
		var variance float64
		for i, got := range means.pixels {
			var mean vector
			var squares float64
			for range paths {
				u := float64(i%size.W) + r.Float64() - float64(size.W)/2
				v := float64(size.H)/2 - float64(i/size.W) - r.Float64()
				aim := right.times(u).plus(back.cross(right).times(v)).times(4.4 / float64(size.H)).minus(back.times(8))
				light := traceNaivePath(r, target.plus(back.times(8)), aim.unit(), 4)
				mean = mean.plus(light.times(1.0 / paths))
				squares += light.dot(light) / paths
			}

			// The kernel's standard error is at most the reference's, so twice the reference's variance covers both.
			sigma := math.Sqrt(2 * (squares - mean.dot(mean)) / paths)
			bias = bias.plus(vector(got[:3]).minus(mean))
			variance += sigma * sigma
			if got[3] != paths || !(vector(got[:3]).minus(mean).length() < 4*sigma) {
				t.Errorf("pixel %d of %v: got %.4f, want %.4f within 4 x %.4f", i, size, got, mean, sigma)
			}
		}
		if !(bias.length() < 3*math.Sqrt(variance)) {
			t.Errorf("over all of %v the errors add up to %.4f, and chance would give about %.4f",
				size, bias, math.Sqrt(variance))
		}

		toneMapped := flatField(size, grey(0)).mapColours(func(x, y, c int) float64 {
			return math.Pow(-math.Expm1(-means.at(x, y)[c]), 1/2.2)
		})
		expect(t, s.picture(), 1e-5, toneMapped.at)
	}
}

func TestPathTracerConverges(t *testing.T) {
	s := startGenerator(t, "pathtracer", oddSizes[0], settings{"sun": "0"})
	early := fieldOf(s.advance(4).picture())
	later := fieldOf(s.advance(60).picture())
	settled := fieldOf(s.advance(500).picture())
	if gain := rmsDifference(early, settled) / rmsDifference(later, settled); !(gain > 3) {
		t.Errorf("sixteen times the paths left 1/%.1f of the error, and not about 1/4", gain)
	}
}

func TestPathTracerStartsAgainWhenTheSceneChanges(t *testing.T) {
	changes := settings{
		"orbit": "16", "elevation": "40", "aperture": "0.2", "roughness": "0.5",
		"sky": "0.08,0.22,0.6", "sun": "2", "bounces": "3",
	}
	for name, value := range changes {
		s := startGenerator(t, "pathtracer", oddSizes[0], nil).advance(3)
		s.setControl(name, value)
		fresh := startGenerator(t, "pathtracer", oddSizes[0], settings{name: value}).advance(1)
		if !bytes.Equal(s.rerun().picture().Pix, fresh.picture().Pix) {
			t.Errorf("paths from before a change of %s still count", name)
		}
	}

	s := startGenerator(t, "pathtracer", oddSizes[0], nil).advance(3)
	s.setControl("stops", "1")
	s.advance(1)
	if paths := clampedAt(s.feedback(0), 0, 0)[3]; paths != 8 {
		t.Errorf("a change of exposure left %g paths of 8", paths)
	}
}
