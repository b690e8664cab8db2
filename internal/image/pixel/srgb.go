package pixel

import "example.com/kernelscope/internal/image/colorspace"

// DecodeSRGB converts a colour from sRGB to linear light. Alpha is unchanged, and a negative value keeps its sign.
func DecodeSRGB(c [4]float32) [4]float32 { return applyCurve(c, colorspace.DecodeSRGB) }

// EncodeSRGB converts a colour from linear light to sRGB.
func EncodeSRGB(c [4]float32) [4]float32 { return applyCurve(c, colorspace.EncodeSRGB) }

func applyCurve(c [4]float32, curve func(float64) float64) [4]float32 {
	for i, v := range c[:3] {
		c[i] = float32(curve(float64(v)))
	}
	return c
}
