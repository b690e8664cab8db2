package imagefile

import (
	"bytes"
	"math"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

const (
	pngFraction   = 100000 // gAMA and cHRM store their values multiplied by this
	pngLightSteps = 10000  // cLLI stores cd/m² multiplied by this
)

var pngColorKinds = []string{"cICP", "mDCV", "cLLI", "iCCP", "sRGB", "gAMA", "cHRM"}

// readPNGColor sets a picture's colour space from the first of these that is present and valid: cICP, iCCP, sRGB, and
// gAMA with cHRM. Unless one of the chunks is faulty, they are kept for an output in the same colour space.
func readPNGColor(m *pixel.Image, chunks pngChunks) {
	e := ensureExtras(m)
	notesBefore := len(e.notes)
	switch {
	case readPNGCodePoints(m, chunks):
	case readPNGProfile(m, chunks.body("iCCP")):
	case chunks.body("sRGB") != nil:
		m.SourceInfo.Space.Transfer = colorspace.SRGB
	default:
		readPNGGamma(m, chunks.body("gAMA"))
		readPNGChromaticities(m, chunks.body("cHRM"))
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

// readPNGCodePoints applies a cICP chunk, and reports whether it gave the picture a colour space.
func readPNGCodePoints(m *pixel.Image, chunks pngChunks) bool {
	body := chunks.body("cICP")
	if body == nil {
		return false
	}
	if len(body) != 4 || body[2] != 0 {
		ensureExtras(m).note("its cICP chunk is not valid, and is ignored")
		return false
	}
	space, known := colorspace.CodePoints{Primaries: int(body[0]), Transfer: int(body[1])}.Space()
	if !known {
		ensureExtras(m).note("its cICP chunk is ignored, since primaries %d with transfer %d are not supported", body[0], body[1])
		return false
	}

	if levels := chunks.body("cLLI"); len(levels) == 8 && space.Transfer == colorspace.PQ {
		space.Peak = float64(bigEndianWord(levels, 0)) / pngLightSteps
	}
	if fullRange := body[3] != 0; !fullRange {
		ensureExtras(m).note("its values are in video range, and are expanded to full range; any below black or above white are clipped")
		expandVideoRange(m)
	}
	m.SourceInfo.Space = space
	return space.Tagged()
}

// expandVideoRange stretches the 8-bit levels 16 to 235, or their 16-bit equivalents, to the full range.
func expandVideoRange(m *pixel.Image) {
	white := float32(m.Format.White())
	step := (white + 1) / 256 // the size of one 8-bit level
	parallelRows(bounds(m.Size), func(y int) {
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
	_, compressed, _ := bytes.Cut(body, []byte{0, 0}) // The zeros are the end of the profile's name, and the only compression method.
	profile, err := inflate(compressed, maxICCBytes)
	if err != nil {
		ensureExtras(m).note("its colour profile is ignored, since it cannot be decompressed: %v", err)
		return false
	}
	return setProfile(m, profile)
}

func readPNGGamma(m *pixel.Image, body []byte) {
	const lowest, highest = pngFraction / 100, pngFraction * 100
	switch {
	case body == nil:
	case len(body) != 4 || bigEndianWord(body, 0) < lowest || bigEndianWord(body, 0) > highest:
		ensureExtras(m).note("its gAMA chunk is not valid, and is ignored")
	case bigEndianWord(body, 0) == pngFraction:
		m.SourceInfo.Space.Transfer = colorspace.Linear
	default:
		m.SourceInfo.Space.Transfer = colorspace.Power
		m.SourceInfo.Space.Gamma = pngFraction / float64(bigEndianWord(body, 0))
	}
}

// readPNGChromaticities applies a cHRM chunk, which lists white first, and then red, green and blue.
func readPNGChromaticities(m *pixel.Image, body []byte) {
	if body == nil {
		return
	}
	var xy []float64
	for i := range 8 {
		if len(body) == 4*8 {
			xy = append(xy, float64(bigEndianWord(body, (i+2)%8))/pngFraction)
		}
	}
	if setPrimaries(m, xy) && m.SourceInfo.Space.Transfer == colorspace.Unspecified {
		m.SourceInfo.Space.Transfer = colorspace.SRGB
	}
}

// pngColorChunks returns the chunks that describe the output's colour space in an RGB or a grey file.
// They are the source's own chunks if those still apply.
func pngColorChunks(job *encodeJob, grey bool) ([]pngChunk, error) {
	space := job.space
	kept := pngChunks(job.source.pngColor)
	profileFits := kept.body("iCCP") == nil || grey == job.picture.SourceInfo.Grey
	if space.Profile != nil {
		profileFits = grey == space.Profile.Grey
	}
	if len(kept) > 0 && space == job.source.space && profileFits {
		return kept, nil
	}

	points, numbered := space.CodePoints()
	plain := space.Profile == nil && space.Primaries.ApproxEqual(colorspace.Rec709)
	switch {
	case !space.Tagged():
		return nil, nil
	case space.IsHDR() && numbered:
		chunks := []pngChunk{{"cICP", []byte{byte(points.Primaries), byte(points.Transfer), 0, 1}}}
		if space.Peak > 0 && space.Transfer == colorspace.PQ {
			chunks = append(chunks, pngChunk{"cLLI", bigEndianWords(int(math.Round(space.Peak*pngLightSteps)), 0)})
		}
		return chunks, nil
	case plain && space.Transfer == colorspace.Linear:
		return []pngChunk{{"gAMA", bigEndianWords(pngFraction)}}, nil
	case plain && space.Transfer == colorspace.Power:
		return []pngChunk{{"gAMA", bigEndianWords(int(math.Round(pngFraction / space.Gamma)))}}, nil
	}

	profile, err := job.iccProfile(grey)
	if profile == nil {
		const perceptual = 0
		return []pngChunk{{"sRGB", []byte{perceptual}}}, err
	}
	return []pngChunk{{"iCCP", append([]byte("ICC profile\x00\x00"), zlibCompress(profile)...)}}, nil
}
