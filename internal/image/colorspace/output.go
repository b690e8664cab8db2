package colorspace

// OutputCapabilities describes what an output file can hold of a picture's colours.
type OutputCapabilities struct {
	Tags      TagKinds
	Floats    bool // the file's samples are floats
	FewerBits bool // the file's samples are integers with fewer bits than the picture's own
}

// Choose returns the colour space in which to write a picture. own is the space of the picture's original file, and floats
// says whether that file held floats. The result is own wherever the output can carry it. A zero result means an
// untagged file.
func (o OutputCapabilities) Choose(own Space, floats bool) Space {
	resolved := own.Resolved(floats)
	linear := resolved.Transfer == Linear
	if o.Tags&TagExposure == 0 {
		own.Exposure = 0
	}

	switch {
	case !own.Tagged():
		return Space{}
	case o.Floats && floats && o.carriesProfile(resolved):
		return own
	case o.Floats:
		return o.chooseLinear(own, resolved)
	case linear && floats, resolved.IsHDR() && o.FewerBits:
		return Space{}
	case linear && o.FewerBits: // Linear light in few bits would show banding in the shadows.
		return o.Choose(Space{Primaries: own.Primaries, Transfer: SRGB}, false)
	case o.carriesProfile(resolved) || o.carriesCodePoints(resolved):
		return own
	}
	return Space{}
}

// chooseLinear is Choose for an output that holds linear light. Values whose curve must be decoded anyway are also converted
// to sRGB's primaries, which most programs assume for such files. Radiance is the exception, since it cannot hold the
// negative values that this conversion produces.
func (o OutputCapabilities) chooseLinear(own, resolved Space) Space {
	radiance := o.Tags&TagExposure != 0
	keepsPrimaries := o.Tags&(TagPrimaries|TagProfile) != 0 && (resolved.Transfer == Linear || radiance)
	if !keepsPrimaries || own.Primaries == (Primaries{}) && own.Exposure == 0 {
		return Space{}
	}
	return Space{Primaries: own.Primaries, Transfer: Linear, Exposure: own.Exposure}
}

func (o OutputCapabilities) carriesProfile(s Space) bool {
	return o.Tags&TagProfile != 0 && !s.IsHDR()
}

func (o OutputCapabilities) carriesCodePoints(s Space) bool {
	_, named := s.CodePoints()
	return o.Tags&TagCodePoints != 0 && named
}
