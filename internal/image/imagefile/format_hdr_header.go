package imagefile

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

const (
	hdrRGBE = "32-bit_rle_rgbe"
	hdrXYZE = "32-bit_rle_xyze"
	// hdrEfficacy is the lumens per watt of Radiance's white. XYZE values are in lumens, and RGBE values in watts.
	hdrEfficacy = 179
)

var (
	hdrMagic      = regexp.MustCompile(`^#\?(RADIANCE|RGBE|(.+\n)+FORMAT=32-bit_rle_)`)
	hdrResolution = regexp.MustCompile(`^([-+][XY]) +(\d{1,9}) +([-+][XY]) +(\d{1,9})\s*$`)
	// hdrOrientations maps the direction of the rows, and then of the pixels in a row, to an EXIF orientation. Y points up.
	hdrOrientations = map[string]int{"-Y+X": 1, "-Y-X": 2, "+Y-X": 3, "+Y+X": 4, "+X-Y": 5, "-X-Y": 6, "-X+Y": 7, "+X+Y": 8}
)

func sniffHDR(head []byte) bool { return hdrMagic.Match(head[:min(len(head), 4096)]) }

// hdrHeader is the parsed header of a Radiance file. A factor that appears on several lines holds their product.
type hdrHeader struct {
	size        pixel.Size
	orientation int
	xyze        bool
	exposure    [1]float64
	correction  [3]float64 // the factor that each colour has been multiplied by, on top of the exposure
	pixelAspect [1]float64 // a pixel's height over its width
	primaries   []float64
	ignored     []string // the names of the variables whose values are not valid
}

func readHDRHeader(data []byte) (h hdrHeader, body []byte, err error) {
	h = hdrHeader{exposure: [1]float64{1}, correction: [3]float64{1, 1, 1}, pixelAspect: [1]float64{1}}
	ended := false // The blank line that ends the variables has been read, so the size comes next.
	for number := 1; ; number++ {
		text, rest, whole := bytes.Cut(data, []byte("\n"))
		if !whole {
			return h, nil, fmt.Errorf("%w in line %d of the header", errTruncated, number)
		}
		line := strings.TrimSpace(string(text))
		if ended {
			axes := hdrResolution.FindStringSubmatch(line)
			if axes == nil || hdrOrientations[axes[1]+axes[3]] == 0 {
				return h, nil, fmt.Errorf("line %d: %.40q is not a size such as -Y 1080 +X 1920", number, line)
			}
			h.orientation = hdrOrientations[axes[1]+axes[3]]
			h.size, err = pixel.ParseFlatSize(axes[4] + "x" + axes[2])
			return h, rest, err
		}

		// An indented line belongs to the header of a picture that this file was made from. The indent stays in the name,
		// so such a line matches no variable.
		name, value, _ := strings.Cut(string(text), "=")
		if err := h.set(name, strings.TrimSpace(value)); err != nil {
			return h, nil, fmt.Errorf("line %d: %w", number, err)
		}
		data = rest
		ended = line == ""
	}
}

// set records one variable of the header. It ignores unknown variables.
func (h *hdrHeader) set(name, value string) error {
	var numbers []float64
	for word := range strings.FieldsSeq(value) {
		number, _ := strconv.ParseFloat(word, 64) // A word that is no number gives zero.
		numbers = append(numbers, number)
	}
	switch name {
	case "FORMAT":
		if value != hdrRGBE && value != hdrXYZE {
			return fmt.Errorf("format %.40q is not supported; convert it to %s", value, hdrRGBE)
		}
		h.xyze = value == hdrXYZE
	case "EXPOSURE":
		h.accumulate(name, h.exposure[:], numbers)
	case "COLORCORR":
		h.accumulate(name, h.correction[:], numbers)
	case "PIXASPECT":
		h.accumulate(name, h.pixelAspect[:], numbers)
	case "PRIMARIES":
		if slices.ContainsFunc(numbers, func(v float64) bool { return v != 0 }) { // ImageMagick writes zeros to mean no primaries.
			h.primaries = numbers
		}
	}
	return nil
}

// accumulate multiplies products by factors. If the result would be absurd, it notes the variable as ignored instead.
func (h *hdrHeader) accumulate(name string, products, factors []float64) {
	valid := len(factors) == len(products)
	for i := 0; valid && i < len(products); i++ {
		product := products[i] * factors[i]
		valid = product > 1e-30 && product < 1e30
	}
	if !valid {
		h.ignored = remark.Add(h.ignored, name)
		return
	}
	for i, factor := range factors {
		products[i] *= factor
	}
}

// finishPicture gives an upright picture the header's resolution and colour space. A colour space has no place for the
// colour correction, so the pixels are divided by it.
func (h *hdrHeader) finishPicture(r Reader, m *pixel.Image) *pixel.Image {
	e := ensureExtras(m)
	space := &m.SourceInfo.Space
	for _, name := range h.ignored {
		e.note("its %s is not valid, and is ignored", name)
	}
	e.metadata.Resolution = metadata.NewResolution(h.pixelAspect[0], 1, metadata.NoUnit)
	e.xyze = h.xyze

	exposure := h.exposure[0]
	if h.xyze {
		space.Primaries = colorspace.XYZ
		exposure *= hdrEfficacy
	} else if h.primaries != nil {
		setPrimaries(m, h.primaries)
	}
	if exposure != 1 {
		space.Exposure = exposure
	}
	if space.Tagged() {
		space.Transfer = colorspace.Linear
	}

	if h.correction != [3]float64{1, 1, 1} && !r.Data {
		for rgba := range slices.Chunk(viewAs[float32](m.Pix), 4) {
			for c, factor := range h.correction {
				rgba[c] /= float32(factor)
			}
		}
	}
	return m
}

func writeHDRHeader(job *encodeJob) []byte {
	header := []byte("#?RADIANCE\n")
	format := hdrRGBE
	exposure := cmp.Or(job.space.Exposure, 1)
	if primaries := job.space.Primaries; job.source.xyze && primaries == colorspace.XYZ {
		format = hdrXYZE
		exposure /= hdrEfficacy
	} else if primaries != (colorspace.Primaries{}) {
		header = append(header, "PRIMARIES="...)
		for _, v := range primariesXY(primaries) {
			header = fmt.Appendf(header, " %.6g", v)
		}
		header = append(header, '\n')
	}
	if math.Abs(exposure-1) > 1e-9 {
		header = fmt.Appendf(header, "EXPOSURE=%.9g\n", exposure)
	}
	if aspect := job.metadata.Resolution.Aspect(); aspect != 1 {
		header = fmt.Appendf(header, "PIXASPECT=%.7g\n", 1/aspect)
	}
	return fmt.Appendf(header, "FORMAT=%s\n\n-Y %d +X %d\n", format, job.picture.Size.H, job.picture.Size.W)
}
