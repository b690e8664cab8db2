package watch

import (
	"cmp"
	"fmt"
	"slices"
)

// channelKind returns the suffix of the image functions that fit a cl_channel_type, and a description of its values.
// Both are empty for a type that an extension adds.
func channelKind(channel uint64) (suffix, values string) {
	const (
		first         = 0x10D0
		firstSigned   = 0x10D7
		firstUnsigned = 0x10DA
		half          = 0x10DD
		float         = 0x10DE
		last          = 0x10E0
	)
	switch {
	case channel < first || channel > last:
		return "", ""
	case channel >= firstSigned && channel < firstUnsigned:
		return "i", "signed integers"
	case channel >= firstUnsigned && channel < half:
		return "ui", "unsigned integers"
	case channel == half || channel == float:
		return "f", "floats"
	}
	return "f", "normalised values"
}

// checkImage checks how a kernel reads and writes an image. The failure says why the source could not be read, if it
// could not.
func (c *collector) checkImage(check argumentCheck, param parameter, failure string) {
	if param.incomplete {
		c.addGap("how some kernels read and write their images",
			cmp.Or(failure, "they were built from binaries or linked from parts, or give an image to a function without a body"))
	}

	// If any call fits the image's type, the kernel is assumed to choose between its calls correctly.
	suffix, values := channelKind(check.channel)
	anyFits := slices.ContainsFunc(param.accesses, func(a imageAccess) bool { return a.suffix == suffix })
	certain := slices.IndexFunc(param.accesses, func(a imageAccess) bool { return a.certain })
	if certain >= 0 && suffix != "" && !param.incomplete && !anyFits {
		a := param.accesses[certain]
		c.addFinding("wrong-image-access", check.call, check.label(param),
			fmt.Sprintf("the kernel calls %s on an image of %s, which needs %s_image%s",
				a.function, values, a.verb, suffix))
	}

	writes := slices.ContainsFunc(param.accesses, func(a imageAccess) bool { return a.certain && a.verb == "write" })
	if writes && check.srgb && check.shared != nil && !check.shared.context.srgbWrites {
		c.addFinding("srgb-write", check.call, check.label(param),
			"the kernel writes an sRGB image, and "+check.shared.context.device+" lacks cl_khr_srgb_image_writes")
	}

	for _, a := range param.accesses {
		normalised := a.sampler == normalisedSampler || a.sampler >= 0 && check.normalisedSamplers>>a.sampler&1 != 0
		if a.certain && a.integerCoords && normalised {
			c.addFinding("normalised-sampler", check.call, check.label(param),
				a.function+" is given integer coordinates and a sampler for normalised ones")
			return
		}
	}
}
