package colorspace

import "testing"

func TestAnOutputKeepsTheColorSpaceOrFallsBackToUntagged(t *testing.T) {
	var (
		png   = OutputCapabilities{Tags: TagProfile | TagCodePoints}
		jpeg  = OutputCapabilities{Tags: TagProfile}
		gif   = OutputCapabilities{}
		tiff  = OutputCapabilities{Tags: TagProfile, Floats: true}
		exr   = OutputCapabilities{Tags: TagPrimaries, Floats: true}
		hdr   = OutputCapabilities{Tags: TagPrimaries | TagExposure, Floats: true}
		plain = Space{}

		wide      = Space{Primaries: Rec2020, Transfer: Power, Gamma: 2.4}
		wideLight = Space{Primaries: Rec2020, Transfer: Linear}
		pq        = Space{Primaries: Rec2020, Transfer: PQ}
		exposed   = Space{Transfer: Linear, Exposure: 4}
	)
	cases := []struct {
		output    OutputCapabilities
		own       Space
		floats    bool
		described Space
	}{
		{jpeg, wide, false, wide},
		{gif, wide, false, plain},
		{exr, wide, false, plain},
		{tiff, wide, false, plain},
		{hdr, wide, false, wideLight},
		{tiff, wide, true, wide},
		{png, wide, true, wide},

		{exr, wideLight, true, wideLight},
		{tiff, wideLight, true, wideLight},
		{png, wideLight, true, plain},
		{OutputCapabilities{Floats: true}, wideLight, true, plain},
		{png, wideLight, false, wideLight},
		{OutputCapabilities{Tags: TagProfile, FewerBits: true}, wideLight, false, Space{Primaries: Rec2020, Transfer: SRGB}},

		{png, pq, false, pq},
		{jpeg, pq, false, plain},
		{exr, pq, false, plain},
		{OutputCapabilities{Tags: png.Tags, FewerBits: true}, pq, false, plain},

		{hdr, exposed, true, exposed},
		{exr, exposed, true, plain},
	}
	for _, c := range cases {
		if got := c.output.Choose(c.own, c.floats); got != c.described {
			t.Errorf("%+v writes %+v (floats: %v) as %+v, want %+v", c.output, c.own, c.floats, got, c.described)
		}
	}
}

func TestEquivalentsOfSRGBNeedNoConversion(t *testing.T) {
	video, _ := CodePoints{Primaries: 1, Transfer: 1}.Space()
	for _, space := range []Space{video, {Transfer: Power, Gamma: 1 / 0.45455}, {Transfer: SRGB, Profile: &Profile{}}} {
		if NewConversion(space.Resolved(false), Space{}.Resolved(false)).Changes() {
			t.Errorf("%+v is converted to sRGB", space)
		}
	}
	stated := Space{Transfer: Power, Gamma: 2.2, Profile: &Profile{}}
	if !NewConversion(stated.Resolved(false), Space{}.Resolved(false)).Changes() {
		t.Error("a profile's gamma of 2.2 is taken for sRGB")
	}
}
