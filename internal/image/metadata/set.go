package metadata

import "example.com/kernelscope/internal/image/metadata/ifd"

// Set is the metadata of one picture, independent of the file format that held it. The Add methods copy what they keep.
type Set struct {
	EXIF        ifd.Directory // the first directory's descriptive tags, with the EXIF and GPS directories under it
	XMP         [][]byte      // packets, which together describe the picture
	IPTC        []byte        // data sets of the Information Interchange Model
	Resolution  Resolution
	Texts       []TextEntry
	Attributes  []Attribute
	Orientation int // as EXIF numbers it, from 1 to 8; zero if it is not stated

	bigEndian bool  // EXIF's byte order, which a maker note may rely on
	damaged   Kinds // the kinds that could not be parsed
	hasPaths  bool  // the file has Photoshop paths, which outline parts of the picture
}

// Kinds is a set of the kinds of metadata.
type Kinds uint8

// The kinds of metadata that a file format may hold.
const (
	KindEXIF Kinds = 1 << iota
	KindXMP
	KindIPTC
	KindText    // values under any keyword
	KindComment // values without a keyword
	KindAttributes
	KindResolution
	KindAspect
)

// Bytes returns roughly how much memory the set takes.
func (s *Set) Bytes() int {
	total := s.EXIF.Bytes() + len(s.IPTC)
	for _, packet := range s.XMP {
		total += len(packet)
	}
	for _, text := range s.Texts {
		total += len(text.Value)
	}
	for _, attribute := range s.Attributes {
		total += len(attribute.Value)
	}
	return total
}

// Empty reports whether the set has nothing to carry, and nothing to warn the user about.
func (s *Set) Empty() bool {
	return s.Bytes()+len(s.Texts)+len(s.Attributes) == 0 && s.Resolution == Resolution{} && s.damaged == 0 && !s.hasPaths
}

// kinds returns the kinds of metadata whose loss the user should be told about.
func (s *Set) kinds() (kinds Kinds) {
	for kind, present := range map[Kinds]bool{
		KindEXIF:       len(s.EXIF.Without(tagSoftware)) > 0, // Losing the name of the program that wrote the input does not matter.
		KindXMP:        len(s.XMP) > 0,
		KindIPTC:       len(s.IPTC) > 0,
		KindText:       len(s.Texts) > 0,
		KindAttributes: len(s.Attributes) > 0,
		KindAspect:     s.Resolution.Aspect() != 1,
	} {
		if present {
			kinds |= kind
		}
	}
	return kinds
}

var kindNames = []struct {
	kind Kinds
	name string
}{
	{KindEXIF, "EXIF"}, {KindXMP, "XMP"}, {KindIPTC, "IPTC"}, {KindText, "text"},
	{KindAttributes, "OpenEXR attributes"}, {KindAspect, "pixel aspect"},
}

func (k Kinds) names() (names []string) {
	for _, entry := range kindNames {
		if k&entry.kind != 0 {
			names = append(names, entry.name)
		}
	}
	return names
}
