package metadata

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/metadata/ifd"
)

// Attribute is an attribute of an OpenEXR header, with its value as the file stores it.
type Attribute struct {
	Name, Type string
	Value      []byte
}

// FloatAttribute returns an attribute of a type that consists of floats, such as "float" or "chromaticities".
func FloatAttribute(name, kind string, values ...float64) Attribute {
	a := Attribute{Name: name, Type: kind}
	for _, v := range values {
		a.Value = binary.LittleEndian.AppendUint32(a.Value, math.Float32bits(float32(v)))
	}
	return a
}

// Floats returns the value as a list of floats.
func (a Attribute) Floats() (values []float64) {
	for at := 0; at+4 <= len(a.Value); at += 4 {
		values = append(values, float64(math.Float32frombits(binary.LittleEndian.Uint32(a.Value[at:]))))
	}
	return values
}

// AddAttributes adds the attributes of an OpenEXR header. The caller leaves out those that describe how the pixels are stored.
// Attributes that hold EXIF, XMP or the resolution are added as such, and default values and previews are dropped.
func (s *Set) AddAttributes(attributes []Attribute) {
	aspect := 1.0
	density := 0.0
	for _, a := range attributes {
		isFloat := a.Type == "float" && len(a.Value) == 4
		switch {
		case a.Name == "pixelAspectRatio" && isFloat:
			aspect = a.Floats()[0]
		case a.Name == "xDensity" && isFloat:
			density = a.Floats()[0]
		case a.Name == "screenWindowWidth" && isFloat && a.Floats()[0] == 1:
		case a.Name == "screenWindowCenter" && slices.Equal(a.Floats(), []float64{0, 0}):
		case strings.EqualFold(a.Name, "exif"):
			s.AddEXIF(a.Value[min(4, len(a.Value)):]) // The first four bytes are its length.
		case strings.EqualFold(a.Name, "xmp"):
			s.AddXMP(a.Value)
		case a.Type != "preview":
			a.Value = bytes.Clone(a.Value)
			s.Attributes = append(s.Attributes, a)
		}
	}

	s.Orientation = 0
	s.Resolution = NewResolution(1, aspect, NoUnit)
	if density > 0 {
		s.Resolution = NewResolution(density, density*aspect, Inch)
	}
}

// AllAttributes returns the whole set as OpenEXR attributes.
func (s *Set) AllAttributes() []Attribute {
	all := slices.Clone(s.Attributes)
	taken := map[string]bool{}
	for _, a := range all {
		taken[a.Name] = true
	}
	add := func(a Attribute) {
		if len(a.Value) > 0 && !taken[a.Name] {
			taken[a.Name] = true
			all = append(all, a)
		}
	}
	addString := func(name, value string) { add(Attribute{name, "string", []byte(value)}) }

	add(FloatAttribute("pixelAspectRatio", "float", min(max(s.Resolution.Aspect(), 1e-5), 1e5))) // OpenEXR refuses values beyond these limits.
	if density := s.Resolution.PerInch(); density > 0 {
		add(FloatAttribute("xDensity", "float", density))
	}
	if block := s.EXIFBlock(KindIPTC); block != nil {
		add(Attribute{"exif", "exif", append(binary.LittleEndian.AppendUint32(nil, uint32(len(block))), block...)})
	}
	for _, packet := range s.XMP {
		addString("xmp", string(packet))
	}
	addString("owner", s.EXIF.Get(tagCopyright).String())
	addString("comments", s.EXIF.Get(tagDescription).String())
	addString("capDate", s.EXIF.Get(ifd.TagEXIF).Sub.Get(tagDateTimeOriginal).String())

	repeats := map[string]int{}
	for _, t := range s.Texts {
		name := t.Keyword
		if repeats[t.Keyword] > 0 {
			name = fmt.Sprint(name, " ", repeats[t.Keyword]+1)
		}
		repeats[t.Keyword]++
		addString(name, t.Value)
	}
	return all
}

func (c *outputFilter) filterAttributes(attributes []Attribute) (kept []Attribute) {
	for _, a := range attributes {
		if c.keeps(a.Name, string(a.Value)) {
			kept = append(kept, a)
		}
	}
	return kept
}

// attributesToTexts turns the attributes that hold text or numbers into texts. It drops the others, and returns their names.
func (s *Set) attributesToTexts() (lost []string) {
	for _, a := range s.Attributes {
		if value, ok := a.text(); ok {
			s.Texts = append(s.Texts, TextEntry{Keyword: a.Name, Value: value})
		} else {
			lost = append(lost, a.Name)
		}
	}
	s.Attributes = nil
	return lost
}

func (a Attribute) text() (value string, ok bool) {
	var numbers []string
	switch a.Type {
	case "string":
		return string(a.Value), true
	case "float", "v2f", "v3f", "box2f", "m33f", "m44f":
		for _, v := range a.Floats() {
			numbers = append(numbers, fmt.Sprint(float32(v)))
		}
	case "int", "v2i", "v3i", "box2i", "rational":
		for at := 0; at+4 <= len(a.Value); at += 4 {
			numbers = append(numbers, fmt.Sprint(int32(binary.LittleEndian.Uint32(a.Value[at:]))))
		}
	}
	return strings.Join(numbers, " "), numbers != nil
}
