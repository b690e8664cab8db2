package compute

import (
	"math"
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

type rgb = [3]float32

func xy(x, y float64) colorspace.Chromaticity { return colorspace.Chromaticity{X: x, Y: y} }

var (
	adobeRGB = colorspace.Primaries{Red: xy(0.64, 0.33), Green: xy(0.21, 0.71), Blue: xy(0.15, 0.06), White: xy(0.3127, 0.329)}
	aces     = colorspace.Primaries{Red: xy(0.7347, 0.2653), Green: xy(0, 1), Blue: xy(0.0001, -0.077), White: xy(0.32168, 0.33767)}
)

// cubicCurves returns a space whose light is the cube of the value in red and green, and its square in blue.
func cubicCurves() colorspace.Space {
	profile := new(colorspace.Profile)
	for _, power := range []float64{3, 3, 2} {
		for i := range colorspace.CurveSize {
			profile.Curves = append(profile.Curves, float32(math.Pow(float64(i)/(colorspace.CurveSize-1), power)))
		}
	}
	return colorspace.Space{Transfer: colorspace.ProfileCurves, Profile: profile}
}

// rotatingGrid returns a space that is sRGB with its channels rotated by one place.
func rotatingGrid() colorspace.Space {
	const side = colorspace.GridSize
	profile := new(colorspace.Profile)
	for i := range side * side * side {
		r := float32(i%side) / (side - 1)
		g := float32(i/side%side) / (side - 1)
		b := float32(i/side/side) / (side - 1)
		profile.ToLight = append(profile.ToLight, g, b, r)
		profile.FromLight = append(profile.FromLight, b, r, g)
	}
	return colorspace.Space{Transfer: colorspace.ProfileGrid, Profile: profile}
}

func convertColors(t *testing.T, from, to colorspace.Space, colors ...rgb) (converted []rgb) {
	t.Helper()
	picture := pixel.NewImage(pixel.Size{W: len(colors), H: 1}, pixel.RGBA32F)
	for x, c := range colors {
		picture.Set(x, 0, [4]float32{c[0], c[1], c[2], 0.25})
	}
	got, err := Convert(openCPU(t).Device, picture, pixel.RGBA32F, from.Resolved(false), to.Resolved(false))
	testkit.Must(t, err)
	for x := range colors {
		c := got.At(x, 0)
		if c[3] != 0.25 {
			t.Errorf("alpha has become %v", c[3])
		}
		converted = append(converted, rgb(c[:3]))
	}
	return converted
}

func near(got, want rgb, tolerance float32) bool {
	return slices.EqualFunc(got[:], want[:], func(a, b float32) bool { return max(a-b, b-a) <= tolerance*max(b, 1) })
}

// The values for PQ and HLG are from ITU-R BT.2408. The values for the primaries are columns of their published matrices.
func TestEachSpaceDecodesToItsLightAndBack(t *testing.T) {
	light := colorspace.Space{Transfer: colorspace.Linear}
	cases := map[string]struct {
		space        colorspace.Space
		value, light rgb
	}{
		"gamma 1.8": {colorspace.Space{Transfer: colorspace.Power, Gamma: 1.8}, rgb{0.5, -0.5, 0}, rgb{0.287175, -0.287175, 0}},
		"Adobe RGB": {colorspace.Space{Primaries: adobeRGB, Transfer: colorspace.Linear}, rgb{0, 1, 0}, rgb{-0.39836, 1, -0.04293}},
		"BT.2020":   {colorspace.Space{Primaries: colorspace.Rec2020}, rgb{1, 0, 0}, rgb{1.6605, -0.1246, -0.0182}},
		"ACES":      {colorspace.Space{Primaries: aces, Transfer: colorspace.Linear}, rgb{1, 0, 0}, rgb{2.5217, -0.2765, -0.0154}},
		"XYZ":       {colorspace.Space{Primaries: colorspace.XYZ, Transfer: colorspace.Linear}, rgb{0.95046, 1, 1.08906}, rgb{1, 1, 1}},
		"exposure":  {colorspace.Space{Transfer: colorspace.Linear, Exposure: 4}, rgb{1, 2, 8}, rgb{0.25, 0.5, 2}},
		"PQ":        {colorspace.Space{Transfer: colorspace.PQ}, rgb{0.580689, 0.751827, 1}, rgb{1, 1000.0 / 203, 10000.0 / 203}},
		"HLG white": {colorspace.Space{Transfer: colorspace.HLG}, rgb{0.74988, 0.74988, 0.74988}, rgb{1, 1, 1}},
		"HLG grey":  {colorspace.Space{Transfer: colorspace.HLG}, rgb{0.3786, 0.3786, 0.3786}, rgb{26.0 / 203, 26.0 / 203, 26.0 / 203}},
		"curves":    {cubicCurves(), rgb{0.5, 0.9, 0.3}, rgb{0.125, 0.729, 0.09}},
		"grid":      {rotatingGrid(), rgb{0.1, 0.5, 0.9}, rgb{0.214041, 0.787412, 0.010023}},
	}
	for name, c := range cases {
		if got := convertColors(t, c.space, light, c.value)[0]; !near(got, c.light, 3e-4) {
			t.Errorf("%s: %v is the light %v, want %v", name, c.value, got, c.light)
		}
		back := convertColors(t, light, c.space, convertColors(t, c.space, light, c.value)...)[0]
		if !near(back, c.value, 3e-5) {
			t.Errorf("%s: %v comes back as %v", name, c.value, back)
		}
	}
}

func TestToneMappingKeepsShadowsAndEndsAtWhite(t *testing.T) {
	const dark, diffuseWhite, peak = 0.299699, 0.580689, 0.751827 // 10, 203 and 1000 cd/m²
	var ramp []rgb
	for _, v := range []float32{dark, 0.5, 0.55, diffuseWhite, 0.65, 0.7, peak, 0.9} {
		ramp = append(ramp, rgb{v, v, v})
	}
	got := convertColors(t, colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.PQ, Peak: 1000}, colorspace.Space{}, ramp...)
	shadow := float32(colorspace.EncodeSRGB(10.0 / 203))
	if !near(got[0], rgb{shadow, shadow, shadow}, 1e-3) || !near(got[6], rgb{1, 1, 1}, 1e-3) || !near(got[7], rgb{1, 1, 1}, 1e-3) {
		t.Errorf("the ramp became %v", got)
	}
	for i := 1; i < 7; i++ {
		if got[i][1] <= got[i-1][1] {
			t.Errorf("the ramp does not rise at step %d: %v", i, got)
		}
	}
}
