package icc

import (
	"errors"
	"math"

	"example.com/kernelscope/internal/image/colorspace"
)

// ramp returns the values at which a curve is sampled.
func ramp() []float32 {
	values := make([]float32, colorspace.CurveSize)
	for i := range values {
		values[i] = float32(i) / (colorspace.CurveSize - 1)
	}
	return values
}

// setCurves gives the space a named transfer if its three curves follow one, and otherwise the curves themselves.
func setCurves(space *colorspace.Space, curves []float32) error {
	const (
		middle = colorspace.CurveSize / 2
		// The small sRGB profiles of phones and web sites are tables of a few dozen entries.
		sRGBTolerance  = 0.5 / 255
		powerTolerance = 0.02 / 255
	)
	gamma := math.Log(float64(curves[middle])) / math.Log(float64(middle)/(colorspace.CurveSize-1))
	switch {
	case follows(curves, powerTolerance, func(light float64) float64 { return light }):
		space.Transfer = colorspace.Linear
	case follows(curves, sRGBTolerance, colorspace.EncodeSRGB):
		space.Transfer = colorspace.SRGB
	case follows(curves, powerTolerance, func(light float64) float64 { return math.Pow(light, 1/gamma) }):
		space.Transfer = colorspace.Power
		space.Gamma = gamma
	case !rise(curves):
		return errors.New("the ICC profile's curves do not rise from black to white")
	default:
		space.Transfer = colorspace.ProfileCurves
		space.Profile.Curves = curves
	}
	return nil
}

// follows reports whether encode takes each light of the curves back to its value.
func follows(curves []float32, tolerance float64, encode func(light float64) float64) bool {
	for i, light := range curves {
		value := float64(i%colorspace.CurveSize) / (colorspace.CurveSize - 1)
		if near := math.Abs(encode(float64(light))-value) <= tolerance; !near {
			return false
		}
	}
	return true
}

func rise(curves []float32) bool {
	for start := 0; start < len(curves); start += colorspace.CurveSize {
		if curves[start] >= curves[start+colorspace.CurveSize-1] {
			return false
		}
	}
	return true
}
