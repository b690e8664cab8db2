package metadata

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The signature and the IDs of Photoshop's image resources, and the byte that starts an IPTC data set.
const (
	resourceSignature = "8BIM"
	resourceIPTC      = 0x0404
	resourceXMP       = 0x0424
	firstPath         = 2000
	lastPath          = 2997
	iptcMarker        = 0x1c
)

// AddPhotoshop adds the IPTC and the XMP from Photoshop's image resources. The other resources are thumbnails and the
// program's own state.
func (s *Set) AddPhotoshop(resources []byte) {
	for len(resources) >= 12 && bytes.HasPrefix(resources, []byte(resourceSignature)) {
		id := binary.BigEndian.Uint16(resources[4:])
		lengthAt := 6 + (int(resources[6])+2)&^1 // The length follows a name that is padded to an even size.
		if len(resources) < lengthAt+4 {
			return
		}
		length := int(binary.BigEndian.Uint32(resources[lengthAt:]))
		rest := resources[lengthAt+4:]
		if length > len(rest) {
			return
		}

		switch {
		case id == resourceIPTC:
			s.AddIPTC(rest[:length])
		case id == resourceXMP:
			s.AddXMP(rest[:length])
		case id >= firstPath && id <= lastPath:
			s.hasPaths = true
		}
		resources = rest[min(length+length%2, len(rest)):]
	}
}

// AddIPTC adds IPTC data sets, unless the set already has some.
func (s *Set) AddIPTC(data []byte) {
	if len(s.IPTC) == 0 {
		s.IPTC = bytes.Clone(data)
	}
}

// Photoshop returns the IPTC wrapped as a Photoshop image resource, or nil if there is none.
func (s *Set) Photoshop() []byte {
	if len(s.IPTC) == 0 {
		return nil
	}
	header := binary.BigEndian.AppendUint16([]byte(resourceSignature), resourceIPTC)
	header = append(header, 0, 0) // The name is empty.
	header = binary.BigEndian.AppendUint32(header, uint32(len(s.IPTC)))
	return slices.Concat(header, s.IPTC, make([]byte, len(s.IPTC)%2))
}

var (
	// The data sets that give a location: the content's location code and name, the city, sublocation and province, and the
	// country's code and name.
	iptcLocations = []byte{26, 27, 90, 92, 95, 100, 101}
	// The data sets that hold pictures: the rasterised caption, and the preview's format, version and data.
	iptcPreviews = []byte{125, 200, 201, 202}
)

// filterIPTC returns the data sets that the output gets.
func (c *outputFilter) filterIPTC(data []byte) (kept []byte) {
	const envelope, application = 1, 2 // These are record numbers. The later records hold the picture itself.
	for len(data) > 0 && data[0] != 0 {
		length, whole := iptcLength(data)
		if !whole {
			c.damaged |= KindIPTC
			break
		}
		record := data[1]
		number := data[2]
		switch {
		case record != envelope && record != application:
		case record == application && slices.Contains(iptcPreviews, number):
		case record == application && slices.Contains(iptcLocations, number) && c.Policy != All:
			c.location = true
		default:
			kept = append(kept, data[:length]...)
		}
		data = data[length:]
	}
	return kept
}

// iptcLength returns the size of the first data set including its header, and reports whether all of it is there.
func iptcLength(data []byte) (length int, whole bool) {
	const extended = 0x8000 // If this bit is set, the other bits give the size of the real length, which follows.
	header := 5
	if len(data) < header || data[0] != iptcMarker {
		return 0, false
	}
	length = int(binary.BigEndian.Uint16(data[3:]))
	if length&extended != 0 {
		digits := length &^ extended
		if digits > 4 || len(data) < header+digits {
			return 0, false
		}
		length = 0
		for _, digit := range data[header:][:digits] {
			length = length<<8 | int(digit)
		}
		header += digits
	}
	return header + length, header+length <= len(data)
}
