package icc

import (
	"bytes"
	"math"
	"testing"

	"pgregory.net/rapid"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func lightnessCurves() []float32 {
	var curves []float32
	for range 3 {
		for _, value := range curveInputs() {
			curves = append(curves, 0.3*value+0.7*value*value*value)
		}
	}
	return curves
}

func TestAGeneratedProfileParsesToItsSpace(t *testing.T) {
	spaces := map[string]colorspace.Space{
		"linear":     {Transfer: colorspace.Linear},
		"gamma 1.8":  {Transfer: colorspace.Power, Gamma: 1.8},
		"wide gamut": {Primaries: colorspace.Rec2020, Transfer: colorspace.SRGB},
		"table":      {Transfer: colorspace.ProfileCurves, Profile: &colorspace.Profile{Grey: true, Curves: lightnessCurves()}},
	}
	for name, space := range spaces {
		data, err := Profile(space, false)
		testkit.Must(t, err)
		back, err := Parse(data)
		testkit.Must(t, err)
		if back.Transfer != space.Transfer || math.Abs(back.Gamma-space.Gamma) > 1e-4 || !back.Primaries.ApproxEqual(space.Primaries) {
			t.Errorf("%s came back as %+v", name, back)
		}
		for i, light := range back.Profile.Curves {
			if want := space.Profile.Curves[i]; math.Abs(float64(light-want)) > 3e-5 {
				t.Fatalf("%s: entry %d is %v, want %v", name, i, light, want)
			}
		}
		if again, _ := Profile(back, false); !bytes.Equal(again, data) {
			t.Errorf("%s: a profile's own bytes were not kept", name)
		}
	}
}

func TestAGreyProfileGivesItsCurveToAColourFile(t *testing.T) {
	data, err := Profile(colorspace.Space{Transfer: colorspace.Power, Gamma: 1.8}, true)
	testkit.Must(t, err)
	grey, err := Parse(data)
	testkit.Must(t, err)
	data, err = Profile(grey, false)
	testkit.Must(t, err)
	color, err := Parse(data)
	testkit.Must(t, err)
	if !grey.Profile.Grey || color.Profile.Grey || math.Abs(color.Gamma-1.8) > 1e-3 {
		t.Errorf("grey %+v became %+v", grey, color)
	}
}

func TestPlainSRGBNeedsNoProfile(t *testing.T) {
	for _, space := range []colorspace.Space{{}, {Transfer: colorspace.SRGB, Primaries: colorspace.Rec709}, {Transfer: colorspace.Power, Gamma: 1 / 0.45455}} {
		if data, err := Profile(space, false); data != nil || err != nil {
			t.Errorf("%+v: %d bytes, %v", space, len(data), err)
		}
	}
}

func TestADamagedProfileIsRefusedOrUsable(t *testing.T) {
	whole, err := Profile(colorspace.Space{Primaries: colorspace.Rec2020, Transfer: colorspace.Power, Gamma: 2.4}, false)
	testkit.Must(t, err)
	if _, err := Parse(whole[:200]); err == nil {
		t.Error("a profile that is cut short was taken")
	}
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Clone(whole)
		for range rapid.IntRange(1, 6).Draw(t, "changes") {
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "value")
		}
		if space, err := Parse(data); err == nil && (!space.Primaries.Valid() || space.Transfer == colorspace.Unspecified) {
			t.Fatalf("it gave %+v", space)
		}
	})
}
