package metadata

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/sys/remark"
)

// Destination describes the file that metadata is carried to.
type Destination struct {
	Policy        Policy
	Format        string // its name, for notes
	Holds         Kinds
	Width, Height int
	Resized       bool // its size is not the input's
	Rearranged    bool // its format, frames or channels are not the input's
	Recolored     bool // its colour description is not the input's
}

// outputFilter filters metadata for an output, and records what it leaves out.
type outputFilter struct {
	Destination
	resolution                   Resolution
	location, makerNote, gainMap bool
	damaged                      Kinds
	notes                        []string
}

// keeps judges a value whose name is all that is known of it.
func (c *outputFilter) keeps(name, value string) bool {
	if namesPreview(name) || isEncodedPicture(value) || c.Recolored && namesColorSpace(name) {
		return false
	}
	if c.Policy != All && namesLocation(name) {
		c.location = true
		return false
	}
	// Only in EXIF can a maker note be cleared of its previews.
	return !strings.Contains(strings.ToLower(name), "makernote")
}

// Carry returns the metadata that an output gets, in the kinds that its format holds, and tells the user of what is left out.
// The result is upright, and has at most one XMP packet.
func (s *Set) Carry(out Destination) (carried Set, notes []string) {
	if out.Policy == None {
		return Set{}, nil
	}
	c := outputFilter{Destination: out, resolution: s.Resolution, damaged: s.damaged}
	carried = Set{
		EXIF:        c.exif(s.EXIF),
		XMP:         c.xmp(s.XMP),
		IPTC:        c.iptc(s.IPTC),
		Resolution:  s.Resolution,
		Texts:       c.texts(s),
		Attributes:  c.attributes(s.Attributes),
		Orientation: min(s.Orientation, 1),
		bigEndian:   s.bigEndian,
	}
	if s.paths {
		c.notes = append(c.notes, "Photoshop's paths are left out, since they outline the original picture")
	}
	lost := carried.fit(out.Holds)
	if len(lost) > 0 {
		c.notes = append(c.notes, fmt.Sprintf("%s has no place for some of the metadata, which is left out: %s", out.Format, list(lost)))
	}
	return carried, append(c.notes, c.omissions()...)
}

// fit moves what it can to the kinds that a format holds, and returns the names of the rest.
func (s *Set) fit(holds Kinds) (lost []string) {
	if holds&KindAttributes != 0 {
		return nil
	}
	if holds&KindEXIF == 0 {
		s.placeTexts(holds)
		return (s.kinds() &^ holds).names()
	}
	lost = s.attributesToTexts()
	if holds&KindText == 0 {
		s.placeTexts(holds)
		return lost
	}
	s.Texts = slices.DeleteFunc(s.Texts, func(t TextEntry) bool {
		return slices.Contains([]string{"owner", "comments", "capDate"}, t.Keyword) && s.moveToEXIF(t)
	})
	return lost
}

func (c *outputFilter) omissions() (notes []string) {
	if c.Holds&KindEXIF == 0 {
		return nil
	}
	switch {
	case c.location && c.makerNote:
		notes = append(notes, "the location is left out of the metadata, and so is the camera's maker note, which may repeat it; --metadata all keeps both")
	case c.location:
		notes = append(notes, "the location is left out of the metadata; --metadata all keeps it")
	case c.makerNote:
		notes = append(notes, "the camera's maker note is left out of the metadata, since it may hold a location; --metadata all keeps it")
	}
	if c.gainMap {
		notes = append(notes, "the HDR gain map is left out, since it shows the original picture")
	}
	if c.damaged != 0 {
		notes = append(notes, "damaged metadata is left out: "+list(c.damaged.names()))
	}
	return notes
}

func list(names []string) string {
	const most = 8
	return remark.Names(names, most)
}
