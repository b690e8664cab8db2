package colorspace

// OutputCapabilities is what an output file can hold of a picture's colours.
type OutputCapabilities struct {
	Tags   TagKinds
	Floats bool // its samples are floats
	Coarse bool // its samples are integers with fewer bits than the picture's own
}

// Choose returns the description with which to write a picture, given the one that its own file had, and whether that file held floats.
// That is the same description wherever the output can carry it. The zero result stands for an untagged file.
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
		return o.chooseLight(own, resolved)
	case linear && floats, resolved.HighRange() && o.Coarse:
		return Space{}
	case linear && o.Coarse: // whose shadows would show steps
		return o.Choose(Space{Primaries: own.Primaries, Transfer: SRGB}, false)
	case o.carriesProfile(resolved) || o.carriesCodePoints(resolved):
		return own
	}
	return Space{}
}

// chooseLight is Choose for an output of linear light. Values that have to be decoded anyway also get sRGB's primaries,
// which most programs assume of such files. Radiance is the exception, since it could not hold the negative values that this gives.
func (o OutputCapabilities) chooseLight(own, resolved Space) Space {
	radiance := o.Tags&TagExposure != 0
	keepsPrimaries := o.Tags&(TagPrimaries|TagProfile) != 0 && (resolved.Transfer == Linear || radiance)
	if !keepsPrimaries || own.Primaries == (Primaries{}) && own.Exposure == 0 {
		return Space{}
	}
	return Space{Primaries: own.Primaries, Transfer: Linear, Exposure: own.Exposure}
}

func (o OutputCapabilities) carriesProfile(s Space) bool {
	return o.Tags&TagProfile != 0 && !s.HighRange()
}

func (o OutputCapabilities) carriesCodePoints(s Space) bool {
	_, named := s.CodePoints()
	return o.Tags&TagCodePoints != 0 && named
}
