package colorspace

import "math"

// DecodeSRGB takes a value from sRGB's curve to linear light. A negative value keeps its sign.
func DecodeSRGB(value float64) float64 {
	size := math.Abs(value)
	if size <= 0.04045 {
		return value / 12.92
	}
	return math.Copysign(math.Pow((size+0.055)/1.055, 2.4), value)
}

// EncodeSRGB undoes DecodeSRGB.
func EncodeSRGB(light float64) float64 {
	size := math.Abs(light)
	if size <= 0.0031308 {
		return light * 12.92
	}
	return math.Copysign(1.055*math.Pow(size, 1/2.4)-0.055, light)
}
