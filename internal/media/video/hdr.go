package video

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/internal/image/colorspace"
)

// staticHDR is HDR10's static metadata, which describes the mastering display and the clip's brightest light.
// Luminances are in cd/m².
type staticHDR struct {
	display                    colorspace.Primaries // zero if unknown
	minLuminance, maxLuminance float64              // the display's range of luminance; maxLuminance is zero if unknown
	maxCLL, maxFALL            int                  // the brightest pixel, and the brightest frame on average; zero if unknown
}

// addSideData records the side data of a stream or a frame, if it is about the mastering display or the light levels.
func (h *staticHDR) addSideData(s sideData) {
	switch s.Kind {
	case "Mastering display metadata":
		point := func(x, y fraction) colorspace.Chromaticity {
			return colorspace.Chromaticity{X: float64(x), Y: float64(y)}
		}
		h.display = colorspace.Primaries{
			Red:   point(s.RedX, s.RedY),
			Green: point(s.GreenX, s.GreenY),
			Blue:  point(s.BlueX, s.BlueY),
			White: point(s.WhiteX, s.WhiteY),
		}
		h.minLuminance = float64(s.MinLuminance)
		h.maxLuminance = float64(s.MaxLuminance)
	case "Content light level metadata":
		h.maxCLL = s.MaxCLL
		h.maxFALL = s.MaxFALL
	}
}

// peak returns the luminance of the clip's brightest pixel, or else the display's, or zero if neither is known.
func (h staticHDR) peak() float64 { return cmp.Or(float64(h.maxCLL), h.maxLuminance) }

func (h staticHDR) hasDisplay() bool {
	return h.display != colorspace.Primaries{} && h.maxLuminance > 0
}

func (h staticHDR) hasLightLevels() bool { return h.maxCLL > 0 || h.maxFALL > 0 }

// outputHDR returns the source's HDR metadata if the frames are still in the source's colour space.
func (j *encodeJob) outputHDR() staticHDR {
	if !j.Space.IsHDR() || !j.keepsSpace() {
		return staticHDR{}
	}
	return j.Source.hdr
}

// x26xSettings returns the settings that make x264 or x265 write the metadata into the bitstream.
func (h staticHDR) x26xSettings(c *codec) (settings []string) {
	displayName := "mastering-display"
	levelsName := "cll"
	if c.name == "hevc" {
		displayName = "master-display"
		levelsName = "max-cll"
	}
	point := func(c colorspace.Chromaticity) string {
		return fmt.Sprintf("(%.0f,%.0f)", math.Round(c.X*50000), math.Round(c.Y*50000))
	}

	if h.hasDisplay() {
		settings = append(settings, fmt.Sprintf("%s=G%sB%sR%sWP%sL(%.0f,%.0f)", displayName,
			point(h.display.Green), point(h.display.Blue), point(h.display.Red), point(h.display.White),
			h.maxLuminance*10000, h.minLuminance*10000))
	}
	if h.hasLightLevels() {
		settings = append(settings, fmt.Sprintf("%s=%d,%d", levelsName, h.maxCLL, h.maxFALL))
	}
	return settings
}

// matroskaElements returns the metadata as Colour elements for the header of the piped frames. ffmpeg copies it from
// there to the output's container.
func (h staticHDR) matroskaElements() (parts []byte) {
	if h.hasLightLevels() {
		parts = slices.Concat(uintElement(idMaxCLL, int64(h.maxCLL)), uintElement(idMaxFALL, int64(h.maxFALL)))
	}
	if h.hasDisplay() {
		d := h.display
		var values []byte
		ordered := []float64{
			d.Red.X, d.Red.Y, d.Green.X, d.Green.Y, d.Blue.X, d.Blue.Y, d.White.X, d.White.Y, h.maxLuminance, h.minLuminance,
		}
		for i, v := range ordered {
			values = append(values, floatElement(idRedX+uint32(i), v)...)
		}
		parts = append(parts, element(idMastering, values)...)
	}
	return parts
}
