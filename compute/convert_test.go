package compute

import (
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

func TestConvertEncodesAndRounds(t *testing.T) {
	picture := pixel.Pattern(pixel.Size{W: 37, H: 19}, pixel.RGBA8, 1).ToFloats()
	got, err := Convert(openCPU(t).Device, picture, pixel.RGBA16, colorspace.Space{}.Resolved(true), colorspace.Space{}.Resolved(false))
	testkit.Must(t, err)
	testkit.Must(t, testkit.Compare(got, 1.0/65535, func(x, y int) [4]float32 { return pixel.EncodeSRGB(picture.At(x, y)) }))
}
