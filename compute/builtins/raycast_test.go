package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// The ray caster is compared with closed forms for a Gaussian blob, which lies off the centre of a volume with flat voxels.
// Lengths are in the units of spacing, from the volume's centre.
const blobSigma = 6.0

var (
	blobVolume  = pixel.Size{W: 64, H: 56, D: 32}
	blobSpacing = [3]float64{1, 1, 2}
	blobCentre  = [3]float64{7, -4, 5}
	blobColor   = [3]float64{1, 0.5, 0.25}
)

func blobValue(squaredDistance float64) float64 {
	return math.Exp(-squaredDistance / (2 * squared(blobSigma)))
}

func tinted(brightness float64) [4]float32 {
	return [4]float32{float32(brightness * blobColor[0]), float32(brightness * blobColor[1]), float32(brightness * blobColor[2]), 1}
}

func gaussianBlob() *pixel.Image {
	m := pixel.NewImage(blobVolume, pixel.RGBA32F)
	sides := [3]int{blobVolume.W, blobVolume.H, blobVolume.D}
	for row := range blobVolume.Rows() {
		for x := range blobVolume.W {
			distance := 0.0
			for axis, at := range [3]int{x, row % blobVolume.H, row / blobVolume.H} {
				distance += squared((float64(at)+0.5-float64(sides[axis])/2)*blobSpacing[axis] - blobCentre[axis])
			}
			m.Set(x, row, tinted(blobValue(distance)))
		}
	}
	return m
}

func TestRaycast(t *testing.T) {
	const density = 12
	size := pixel.Size{W: 75, H: 61}
	diagonal := math.Sqrt(squared(64) + squared(56) + squared(2*32))
	surfaceRadius := blobSigma * math.Sqrt(2*math.Ln2)

	// Each function gives the brightness of a ray that passes the blob's centre at a distance.
	brightness := map[string]func(distance float64) float64{
		"maximum": func(distance float64) float64 { return blobValue(squared(distance)) },
		"composite": func(distance float64) (sum float64) {
			const step = 0.02
			transmittance := 1.0
			for along := -5 * blobSigma; along < 5*blobSigma; along += step {
				value := blobValue(squared(distance) + squared(along))
				passed := math.Exp(-value * density * step / diagonal)
				sum += transmittance * (1 - passed) * value
				transmittance *= passed
			}
			return sum
		},
		"surface": func(distance float64) float64 {
			if distance > surfaceRadius {
				return 0
			}
			return 0.15 + 0.85*math.Sqrt(1-squared(distance/surfaceRadius))
		},
	}

	volume := gaussianBlob()
	for mode, reference := range brightness {
		for _, angles := range [][2]float64{{0, 0}, {90, 0}, {-130, 35}, {20, -90}} {
			values := settings{"mode": mode, "yaw": fmt.Sprint(angles[0]), "pitch": fmt.Sprint(angles[1]), "zoom": "2", "density": fmt.Sprint(density), "spacing": "1,1,2"}
			got := run(t, job{kernel: "raycast", settings: values, inputs: []*pixel.Image{volume}, size: size})

			sinYaw, cosYaw := math.Sincos(angles[0] * math.Pi / 180)
			sinPitch, cosPitch := math.Sincos(angles[1] * math.Pi / 180)
			right := blobCentre[0]*cosYaw - blobCentre[2]*sinYaw
			down := blobCentre[1]*cosPitch - (blobCentre[0]*sinYaw+blobCentre[2]*cosYaw)*sinPitch
			pixelSide := diagonal / 2 / float64(size.H)
			err := testkit.Compare(got, 0.035, func(x, y int) [4]float32 {
				distance := math.Hypot((float64(x)+0.5-float64(size.W)/2)*pixelSide-right, (float64(y)+0.5-float64(size.H)/2)*pixelSide-down)
				if mode == "surface" && math.Abs(distance-surfaceRadius) < 1 { // The outline depends on the interpolation.
					return got.At(x, y)
				}
				return tinted(reference(distance))
			})
			if err != nil {
				t.Errorf("%s from %v: %v", mode, angles, err)
			}
		}
	}
}
