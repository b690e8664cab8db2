package imagefile

import (
	"bytes"
	"math"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

const (
	pngFraction   = 100000 // gAMA and cHRM count in these parts of 1
	pngLightSteps = 10000  // cLLI counts in these parts of a cd/m²
)

var pngColorKinds = []string{"cICP", "mDCV", "cLLI", "iCCP", "sRGB", "gAMA", "cHRM"}

// readPNGColor describes a picture by the first of cICP, iCCP, sRGB, and gAMA with cHRM that is there and makes sense.
// Unless one of them is faulty, the chunks are kept for an output with the same colours.
func readPNGColor(m *pixel.Image, chunks pngChunks) {
	e := extrasOf(m)
	notesBefore := len(e.notes)
	switch {
	case readCodePoints(m, chunks):
	case readPNGProfile(m, chunks.body("iCCP")):
	case chunks.body("sRGB") != nil:
		m.SourceInfo.Space.Transfer = colorspace.SRGB
	default:
		readGamma(m, chunks.body("gAMA"))
		readChromaticities(m, chunks.body("cHRM"))
	}
	if len(e.notes) > notesBefore {
		return
	}
	for _, kind := range pngColorKinds {
		if body := chunks.body(kind); body != nil {
			e.pngColor = append(e.pngColor, pngChunk{kind, bytes.Clone(body)})
		}
	}
}

func readCodePoints(m *pixel.Image, chunks pngChunks) bool {
	body := chunks.body("cICP")
	if body == nil {
		return false
	}
	if len(body) != 4 || body[2] != 0 {
		extrasOf(m).note("its cICP chunk is not valid, and is ignored")
		return false
	}
	space, known := colorspace.CodePoints{Primaries: int(body[0]), Transfer: int(body[1])}.Space()
	if !known {
		extrasOf(m).note("its cICP chunk is ignored, since primaries %d with transfer %d are not supported", body[0], body[1])
		return false
	}
	if levels := chunks.body("cLLI"); len(levels) == 8 && space.Transfer == colorspace.PQ {
		space.Peak = float64(bigWord(levels, 0)) / pngLightSteps
	}
	if fullRange := body[3] != 0; !fullRange {
		extrasOf(m).note("its values are in video range, and are expanded to full range; any below black or above white are clipped")
		expandVideoRange(m)
	}
	m.SourceInfo.Space = space
	return space.Tagged()
}

func expandVideoRange(m *pixel.Image) {
	white := float32(m.Format.White())
	step := (white + 1) / 256 // of an 8-bit level
	inRows(bounds(m.Size), func(y int) {
		for x := range m.Size.W {
			rgba := m.At(x, y)
			for c := range 3 {
				rgba[c] = (rgba[c]*white/step - 16) / 219
			}
			m.Set(x, y, rgba)
		}
	})
}

func readPNGProfile(m *pixel.Image, body []byte) bool {
	if body == nil {
		return false
	}
	_, compressed, _ := bytes.Cut(body, []byte{0, 0}) // Its name ends, and the only method follows.
	profile, err := inflate(compressed, maxICCBytes)
	if err != nil {
		extrasOf(m).note("its colour profile is ignored, since it cannot be decompressed: %v", err)
		return false
	}
	return setProfile(m, profile)
}

func readGamma(m *pixel.Image, body []byte) {
	const lowest, highest = pngFraction / 100, pngFraction * 100
	switch {
	case body == nil:
	case len(body) != 4 || bigWord(body, 0) < lowest || bigWord(body, 0) > highest:
		extrasOf(m).note("its gAMA chunk is not valid, and is ignored")
	case bigWord(body, 0) == pngFraction:
		m.SourceInfo.Space.Transfer = colorspace.Linear
	default:
		m.SourceInfo.Space.Transfer = colorspace.Power
		m.SourceInfo.Space.Gamma = pngFraction / float64(bigWord(body, 0))
	}
}

// readChromaticities takes white first, and then red, green and blue.
func readChromaticities(m *pixel.Image, body []byte) {
	if body == nil {
		return
	}
	var xy []float64
	for i := range 8 {
		if len(body) == 4*8 {
			xy = append(xy, float64(bigWord(body, (i+2)%8))/pngFraction)
		}
	}
	if setPrimaries(m, xy) && m.SourceInfo.Space.Transfer == colorspace.Unspecified {
		m.SourceInfo.Space.Transfer = colorspace.SRGB
	}
}

// pngColorChunks returns the chunks that describe the output's colours in an RGB or a grey file.
func pngColorChunks(o *encodeJob, grey bool) ([]pngChunk, error) {
	space := o.space
	kept := pngChunks(o.source.pngColor)
	profileFits := kept.body("iCCP") == nil || grey == o.picture.SourceInfo.Grey
	if space.Profile != nil {
		profileFits = grey == space.Profile.Grey
	}
	if len(kept) > 0 && space == o.source.space && profileFits {
		return kept, nil
	}

	points, numbered := space.CodePoints()
	plain := space.Profile == nil && space.Primaries.Like(colorspace.Rec709)
	switch {
	case !space.Tagged():
		return nil, nil
	case space.HighRange() && numbered:
		chunks := []pngChunk{{"cICP", []byte{byte(points.Primaries), byte(points.Transfer), 0, 1}}}
		if space.Peak > 0 && space.Transfer == colorspace.PQ {
			chunks = append(chunks, pngChunk{"cLLI", bigWords(int(math.Round(space.Peak*pngLightSteps)), 0)})
		}
		return chunks, nil
	case plain && space.Transfer == colorspace.Linear:
		return []pngChunk{{"gAMA", bigWords(pngFraction)}}, nil
	case plain && space.Transfer == colorspace.Power:
		return []pngChunk{{"gAMA", bigWords(int(math.Round(pngFraction / space.Gamma)))}}, nil
	}
	profile, err := o.profile(grey)
	if profile == nil {
		const perceptual = 0
		return []pngChunk{{"sRGB", []byte{perceptual}}}, err
	}
	return []pngChunk{{"iCCP", append([]byte("ICC profile\x00\x00"), compress(profile)...)}}, nil
}
