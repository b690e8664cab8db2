package video

import (
	"cmp"

	"example.com/kernelscope/internal/image/colorspace"
)

// primariesCodes and transferCodes give the H.273 number for each of ffprobe's names.
var (
	primariesCodes = map[string]int{
		"bt709": 1, "bt470m": 4, "bt470bg": 5, "smpte170m": 6, "smpte240m": 7, "film": 8, "bt2020": 9,
		"smpte428": 10, "smpte431": 11, "smpte432": 12, "ebu3213": 22, "jedec-p22": 22,
	}
	transferCodes = map[string]int{
		"bt709": 1, "bt470m": 4, "bt470bg": 5, "smpte170m": 6, "smpte240m": 7, "linear": 8, "log100": 9, "log316": 10,
		"iec61966-2-4": 11, "bt1361e": 12, "iec61966-2-1": 13, "bt2020-10": 14, "bt2020-12": 15, "smpte2084": 16,
		"smpte428": 17, "arib-std-b67": 18,
	}
)

// nameOf returns the name of a code in primariesCodes or transferCodes, or "" if the table lacks the code.
func nameOf(code int, codes map[string]int) string {
	for name, candidate := range codes {
		if candidate == code {
			return name
		}
	}
	return ""
}

func (c colourTags) codePoints() colorspace.CodePoints {
	return colorspace.CodePoints{
		Primaries: cmp.Or(primariesCodes[c.primaries], colorspace.UnspecifiedCode),
		Transfer:  cmp.Or(transferCodes[c.transfer], colorspace.UnspecifiedCode),
	}
}

func (c colourTags) space() colorspace.Space {
	space, _ := c.codePoints().Space()
	return space
}

// sameCurve reports whether two spaces have the same transfer curve. An untagged video has sRGB's.
func sameCurve(a, b colorspace.Space) bool {
	return cmp.Or(a.Transfer, colorspace.SRGB) == cmp.Or(b.Transfer, colorspace.SRGB) && a.Gamma == b.Gamma
}

// likeUntagged reports whether a file without tags would be read as having the given colour space.
func likeUntagged(s colorspace.Space) bool {
	return s.Primaries.ApproxEqual(colorspace.Rec709) && sameCurve(s, colorspace.Space{})
}
