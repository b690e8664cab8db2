package imagefile

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/metadata/ifd"
)

// The markers of the segments that hold metadata, and the prefixes that tell apart segments with the same marker.
const (
	markerJFIF      = 0xe0
	markerEXIFOrXMP = 0xe1
	markerPhotoshop = 0xed
	markerComment   = 0xfe

	jfifPrefix        = "JFIF\x00"
	xmpPrefix         = "http://ns.adobe.com/xap/1.0/\x00"
	extendedXMPPrefix = "http://ns.adobe.com/xmp/extension/\x00"
	photoshopPrefix   = "Photoshop 3.0\x00"

	maxSegmentBytes = math.MaxUint16 - 2
	// A piece of extended XMP starts with the digest and the length of the whole extension, and then the piece's own offset.
	digestBytes       = 32
	extendedXMPHeader = digestBytes + 4 + 4
)

// walkJPEG calls visit for each segment before the pixels. libjpeg must already have accepted the file's header.
func walkJPEG(data []byte, visit func(marker byte, body []byte)) {
	const startOfScan, firstRestart, endOfImage, temporary = 0xda, 0xd0, 0xd9, 0x01
	for at := 2; at+4 <= len(data); {
		marker := data[at+1]
		length := int(binary.BigEndian.Uint16(data[at+2:]))
		switch {
		case data[at] != 0xff || marker == 0xff || marker <= temporary || marker >= firstRestart && marker <= endOfImage:
			at++ // Like libjpeg, skip padding and the markers that have no length.
		case marker == startOfScan || at+2+length > len(data):
			return
		default:
			visit(marker, data[at+4:at+2+max(length, 2)])
			at += 2 + max(length, 2)
		}
	}
}

func readJPEGMetadata(data []byte) (set metadata.Set) {
	var resources []byte
	var pieces [][]byte
	walkJPEG(data, func(marker byte, body []byte) {
		is := func(wanted byte, prefix string) bool {
			return marker == wanted && bytes.HasPrefix(body, []byte(prefix))
		}
		switch {
		case is(markerJFIF, jfifPrefix) && len(body) >= 12:
			x := binary.BigEndian.Uint16(body[8:])
			y := binary.BigEndian.Uint16(body[10:])
			set.AddResolution(metadata.NewResolution(float64(x), float64(y), metadata.Unit(body[7])))
		case is(markerEXIFOrXMP, "Exif\x00") && len(body) > len(metadata.EXIFPrefix):
			set.AddEXIF(body[len(metadata.EXIFPrefix):])
		case is(markerEXIFOrXMP, xmpPrefix):
			set.AddXMP(body[len(xmpPrefix):])
		case is(markerEXIFOrXMP, extendedXMPPrefix) && len(body) > len(extendedXMPPrefix)+extendedXMPHeader:
			pieces = append(pieces, body[len(extendedXMPPrefix):])
		case is(markerPhotoshop, photoshopPrefix):
			resources = append(resources, body[len(photoshopPrefix):]...)
		case marker == markerComment:
			set.AddText(metadata.TextEntry{Keyword: metadata.KeywordComment, Value: strings.TrimRight(fromLatin1(body), "\x00")})
		}
	})

	set.AddPhotoshop(resources)
	if len(set.XMP) > 0 {
		set.AddXMP(joinExtendedXMP(set.XMP[0], pieces))
	}
	return set
}

// joinExtendedXMP joins, in order, those pieces of extended XMP whose digest the main packet names.
func joinExtendedXMP(packet []byte, pieces [][]byte) (extension []byte) {
	pieces = slices.DeleteFunc(pieces, func(piece []byte) bool { return !bytes.Contains(packet, piece[:digestBytes]) })
	slices.SortFunc(pieces, func(a, b []byte) int { return bytes.Compare(a[:extendedXMPHeader], b[:extendedXMPHeader]) })
	for _, piece := range pieces {
		extension = append(extension, piece[extendedXMPHeader:]...)
	}
	return extension
}

// jpegStart returns the start of a file: the start-of-image marker and all the metadata segments.
func jpegStart(job *encodeJob) []byte {
	start := []byte("\xff\xd8")
	set := &job.metadata
	add := func(marker byte, prefix string, body []byte) {
		start = binary.BigEndian.AppendUint16(append(start, 0xff, marker), uint16(2+len(prefix)+len(body)))
		start = append(start, prefix...)
		start = append(start, body...)
	}
	addPieces := func(marker byte, prefix string, whole []byte) {
		for piece := range slices.Chunk(whole, maxSegmentBytes-len(prefix)) {
			add(marker, prefix, piece)
		}
	}

	header, exact := jfifHeader(set.Resolution)
	add(markerJFIF, jfifPrefix, header)
	var embedded metadata.Kinds
	if !exact {
		embedded = metadata.KindResolution
	}
	addPieces(markerEXIFOrXMP, metadata.EXIFPrefix, jpegEXIF(job, embedded))

	const longestPacket = 65502 // as the XMP specification says
	packet, extension, digest := set.SplitXMP(longestPacket)
	addPieces(markerEXIFOrXMP, xmpPrefix, packet)
	offset := 0
	for piece := range slices.Chunk(extension, maxSegmentBytes-len(extendedXMPPrefix)-extendedXMPHeader) {
		add(markerEXIFOrXMP, extendedXMPPrefix+digest+string(bigEndianWords(len(extension), offset)), piece)
		offset += len(piece)
	}

	addPieces(markerPhotoshop, photoshopPrefix, set.Photoshop())
	for _, comment := range set.Texts {
		addPieces(markerComment, "", []byte(comment.Value))
	}
	return start
}

// jfifHeader returns the body of the JFIF segment, and reports whether its integers give the resolution exactly.
func jfifHeader(r metadata.Resolution) (header []byte, exact bool) {
	x := math.Round(r.X)
	y := math.Round(r.Y)
	unit := r.Unit
	exact = x == r.X && y == r.Y && max(x, y) <= math.MaxUint16
	if unit == metadata.NoUnit || min(x, y) < 1 || max(x, y) > math.MaxUint16 {
		x, y = r.Ratio(math.MaxUint16)
		exact = unit == metadata.NoUnit
		unit = metadata.NoUnit
	}

	header = []byte{1, 1, byte(unit)} // version 1.01
	header = binary.BigEndian.AppendUint16(header, uint16(x))
	header = binary.BigEndian.AppendUint16(header, uint16(y))
	return append(header, 0, 0), exact // The zeros are the size of a thumbnail.
}

// jpegEXIF returns the EXIF block to write. If it does not fit in one segment, the maker note is dropped, and if it still
// does not fit, the result is nil.
func jpegEXIF(job *encodeJob, embedded metadata.Kinds) []byte {
	const room = maxSegmentBytes - len(metadata.EXIFPrefix)
	if len(job.metadata.Directory(embedded)) > 0 {
		const tagYCbCrPositioning, centred = 531, 1 // EXIF requires this tag in a JPEG.
		job.metadata.EXIF = job.metadata.EXIF.With(ifd.Shorts(tagYCbCrPositioning, centred))
	}
	block := job.metadata.EXIFBlock(embedded)
	if len(block) <= room {
		return block
	}

	job.metadata.DropMakerNote()
	block = job.metadata.EXIFBlock(embedded)
	if len(block) <= room {
		job.note("the camera's maker note is left out, since JPEG holds only 64 KiB of EXIF; a .tif or .png output keeps it")
		return block
	}
	job.note("the EXIF is left out, since JPEG holds only 64 KiB of it; a .tif or .png output keeps it")
	return nil
}
