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
	Format        string // the format's name, for notes
	Holds         Kinds  // the kinds of metadata that the format can hold
	Width, Height int
	Resized       bool // the size differs from the input's
	Rearranged    bool // the format, the frames or the channels differ from the input's
	Recolored     bool // the colour space differs from the input's
}

// outputFilter filters metadata for an output, and records what it leaves out.
type outputFilter struct {
	Destination
	resolution Resolution

	// These record what has been left out, so that the user can be told.
	location, makerNote, gainMap bool
	damaged                      Kinds
	notes                        []string
}

// keeps reports whether the output gets a value, judging by its name and by whether it is an embedded picture.
func (c *outputFilter) keeps(name, value string) bool {
	if isPreviewName(name) || isEncodedPicture(value) || c.Recolored && isColorSpaceName(name) {
		return false
	}
	if c.Policy != All && isLocationName(name) {
		c.location = true
		return false
	}
	// A maker note can be cleared of its previews only when it is in EXIF, so it is dropped anywhere else.
	return !strings.Contains(strings.ToLower(name), "makernote")
}

// Carry returns the metadata that an output gets, converted to the kinds that its format holds, with notes that tell the
// user what is left out. The result's orientation is upright, and it has at most one XMP packet.
func (s *Set) Carry(out Destination) (carried Set, notes []string) {
	if out.Policy == None {
		return Set{}, nil
	}
	c := outputFilter{Destination: out, resolution: s.Resolution, damaged: s.damaged}
	carried = Set{
		EXIF:        c.filterEXIF(s.EXIF),
		XMP:         c.filterXMP(s.XMP),
		IPTC:        c.filterIPTC(s.IPTC),
		Resolution:  s.Resolution,
		Texts:       c.filterTexts(s),
		Attributes:  c.filterAttributes(s.Attributes),
		Orientation: min(s.Orientation, 1),
		bigEndian:   s.bigEndian,
	}

	if s.hasPaths {
		c.notes = append(c.notes, "Photoshop's paths are left out, since they outline the original picture")
	}
	lost := carried.fitKinds(out.Holds)
	if len(lost) > 0 {
		c.notes = append(c.notes, fmt.Sprintf("%s has no place for some of the metadata, which is left out: %s", out.Format, joinNames(lost)))
	}
	return carried, append(c.notes, c.omissionNotes()...)
}

// fitKinds moves whatever it can into the kinds of metadata that a format holds, and returns the names of the rest.
func (s *Set) fitKinds(holds Kinds) (lost []string) {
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

// omissionNotes returns a note for each thing that the filter removed. A format without EXIF gets none, since fitKinds
// reports that it has no place for the metadata at all.
func (c *outputFilter) omissionNotes() (notes []string) {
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
		notes = append(notes, "damaged metadata is left out: "+joinNames(c.damaged.names()))
	}
	return notes
}

func joinNames(names []string) string {
	const most = 8
	return remark.JoinNames(names, most)
}
