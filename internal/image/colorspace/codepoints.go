package colorspace

// CodePoints are the numbers by which ITU-T H.273 names primaries and transfer curves. Video and PNG's cICP chunk use them.
type CodePoints struct{ Primaries, Transfer int }

// UnspecifiedCode is the code point for primaries or a curve that a file does not state.
const UnspecifiedCode = 2

var (
	illuminantC = Chromaticity{0.310, 0.316}
	pal         = Primaries{Chromaticity{0.64, 0.33}, Chromaticity{0.29, 0.60}, Chromaticity{0.15, 0.06}, d65}
	smpte170    = Primaries{Chromaticity{0.630, 0.340}, Chromaticity{0.310, 0.595}, Chromaticity{0.155, 0.070}, d65}
)

// In both tables, where several codes mean the same, the first is the code that is written.
var primariesCodes = []struct {
	code      int
	primaries Primaries
}{
	{1, Rec709},
	{4, Primaries{Chromaticity{0.67, 0.33}, Chromaticity{0.21, 0.71}, Chromaticity{0.14, 0.08}, illuminantC}},
	{5, pal},
	{6, smpte170},
	{7, smpte170},
	{8, Primaries{Chromaticity{0.681, 0.319}, Chromaticity{0.243, 0.692}, Chromaticity{0.145, 0.049}, illuminantC}},
	{9, Rec2020},
	{10, XYZ},
	{11, Primaries{Chromaticity{0.680, 0.320}, Chromaticity{0.265, 0.690}, Chromaticity{0.150, 0.060}, Chromaticity{0.314, 0.351}}},
	{12, Primaries{Chromaticity{0.680, 0.320}, Chromaticity{0.265, 0.690}, Chromaticity{0.150, 0.060}, d65}},
	{22, Primaries{Chromaticity{0.630, 0.340}, Chromaticity{0.295, 0.605}, Chromaticity{0.155, 0.077}, d65}},
}

var transferCodes = []struct {
	code     int
	transfer Transfer
	gamma    float64
}{
	{13, SRGB, 0}, {1, SRGB, 0}, {6, SRGB, 0}, {7, SRGB, 0}, {11, SRGB, 0}, {12, SRGB, 0}, {14, SRGB, 0}, {15, SRGB, 0},
	{4, Power, 2.2}, {5, Power, 2.8}, {17, Power, 2.6}, {8, Linear, 0}, {16, PQ, 0}, {18, HLG, 0},
}

// Space returns the colour space that the code points stand for, which is untagged if both are unspecified. known is false
// if a code is reserved or names one of the two logarithmic curves. Such a code is treated as unspecified.
func (c CodePoints) Space() (s Space, known bool) {
	primariesKnown := c.Primaries == UnspecifiedCode
	for _, entry := range primariesCodes {
		if entry.code == c.Primaries {
			s.Primaries = entry.primaries
			primariesKnown = true
		}
	}

	transferKnown := c.Transfer == UnspecifiedCode
	for _, entry := range transferCodes {
		if entry.code == c.Transfer {
			s.Transfer = entry.transfer
			s.Gamma = entry.gamma
			transferKnown = true
		}
	}
	return s, primariesKnown && transferKnown
}

// CodePoints returns the space's code points, and reports whether both its primaries and its curve have a code.
func (s Space) CodePoints() (c CodePoints, ok bool) {
	const sRGBCode = 13
	for _, entry := range primariesCodes {
		if c.Primaries == 0 && entry.primaries.ApproxEqual(s.Primaries) {
			c.Primaries = entry.code
		}
	}

	if s.Transfer == Unspecified {
		c.Transfer = sRGBCode
	}
	for _, entry := range transferCodes {
		if c.Transfer == 0 && entry.transfer == s.Transfer && entry.gamma == s.Gamma {
			c.Transfer = entry.code
		}
	}
	return c, c.Primaries != 0 && c.Transfer != 0
}
