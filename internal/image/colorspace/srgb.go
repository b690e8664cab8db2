package colorspace

import "math"

// DecodeSRGB converts a value from sRGB's curve to linear light. A negative value keeps its sign.
func DecodeSRGB(value float64) float64 {
	magnitude := math.Abs(value)
	if magnitude <= 0.04045 {
		return value / 12.92
	}
	return math.Copysign(math.Pow((magnitude+0.055)/1.055, 2.4), value)
}

// EncodeSRGB is the inverse of DecodeSRGB.
func EncodeSRGB(light float64) float64 {
	magnitude := math.Abs(light)
	if magnitude <= 0.0031308 {
		return light * 12.92
	}
	return math.Copysign(1.055*math.Pow(magnitude, 1/2.4)-0.055, light)
}
