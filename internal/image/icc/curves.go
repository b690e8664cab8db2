package icc

import (
	"errors"
	"math"

	"example.com/kernelscope/internal/image/colorspace"
)

// curveInputs returns the values from 0 to 1 at which a curve is sampled.
func curveInputs() []float32 {
	values := make([]float32, colorspace.CurveSize)
	for i := range values {
		values[i] = float32(i) / (colorspace.CurveSize - 1)
	}
	return values
}

// setCurves gives the space a named transfer if its three sampled curves all match one. Otherwise it stores the curves.
func setCurves(space *colorspace.Space, curves []float32) error {
	const (
		middle = colorspace.CurveSize / 2
		// This is generous because the small sRGB profiles of phones and web sites are tables of only a few dozen entries.
		sRGBTolerance  = 0.5 / 255
		powerTolerance = 0.02 / 255
	)

	// If the curve is a power, its middle sample gives the exponent.
	gamma := math.Log(float64(curves[middle])) / math.Log(float64(middle)/(colorspace.CurveSize-1))
	switch {
	case matchesCurve(curves, powerTolerance, func(light float64) float64 { return light }):
		space.Transfer = colorspace.Linear
	case matchesCurve(curves, sRGBTolerance, colorspace.EncodeSRGB):
		space.Transfer = colorspace.SRGB
	case matchesCurve(curves, powerTolerance, func(light float64) float64 { return math.Pow(light, 1/gamma) }):
		space.Transfer = colorspace.Power
		space.Gamma = gamma
	case !allRise(curves):
		return errors.New("the ICC profile's curves do not rise from black to white")
	default:
		space.Transfer = colorspace.ProfileCurves
		space.Profile.Curves = curves
	}
	return nil
}

// matchesCurve reports whether encode maps every sample of the curves back to its input, within the tolerance.
func matchesCurve(curves []float32, tolerance float64, encode func(light float64) float64) bool {
	for i, light := range curves {
		value := float64(i%colorspace.CurveSize) / (colorspace.CurveSize - 1)
		// The test is written this way round so that a NaN fails it.
		if near := math.Abs(encode(float64(light))-value) <= tolerance; !near {
			return false
		}
	}
	return true
}

// allRise reports whether each curve ends higher than it starts.
func allRise(curves []float32) bool {
	for start := 0; start < len(curves); start += colorspace.CurveSize {
		if curves[start] >= curves[start+colorspace.CurveSize-1] {
			return false
		}
	}
	return true
}
