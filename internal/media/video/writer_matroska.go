package video

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
)

// Raw frames go to ffmpeg in a minimal Matroska stream, which gives each frame a time and a duration in nanoseconds.
// These are the IDs of the elements that the stream needs.
const (
	idEBML            = 0x1A45DFA3
	idDocType         = 0x4282
	idSegment         = 0x18538067
	idInfo            = 0x1549A966
	idTimestampScale  = 0x2AD7B1
	idTracks          = 0x1654AE6B
	idTrackEntry      = 0xAE
	idTrackNumber     = 0xD7
	idTrackType       = 0x83
	idLanguage        = 0x22B59C
	idCodec           = 0x86
	idDefaultDuration = 0x23E383
	idVideo           = 0xE0
	idWidth           = 0xB0
	idHeight          = 0xBA
	idFourCC          = 0x2EB524
	idColour          = 0x55B0
	idSitingX         = 0x55B7
	idSitingY         = 0x55B8
	idMaxCLL          = 0x55BC
	idMaxFALL         = 0x55BD
	idMastering       = 0x55D0
	idRedX            = 0x55D1 // the other chromaticities and the two luminances follow in order
	idCluster         = 0x1F43B675
	idTimestamp       = 0xE7
	idBlockGroup      = 0xA0
	idBlockDuration   = 0x9B
	idBlock           = 0xA1

	unknownSize   = 1<<56 - 1
	maxFrameBytes = 1<<28 - 4 // ffmpeg refuses a larger block
)

// elementStart encodes an element whose body is the parts and then `more` bytes, which the caller sends separately.
func elementStart(id uint32, more int, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	head := binary.BigEndian.AppendUint32(nil, id)
	for head[0] == 0 {
		head = head[1:]
	}
	const eightByteSize = 1 << 56 // the marker bit of a size that takes eight bytes
	head = binary.BigEndian.AppendUint64(head, eightByteSize|uint64(len(body)+more))
	return append(head, body...)
}

func element(id uint32, parts ...[]byte) []byte { return elementStart(id, 0, parts...) }

func uintElement(id uint32, n int64) []byte {
	return element(id, binary.BigEndian.AppendUint64(nil, uint64(n)))
}

func floatElement(id uint32, v float64) []byte { return uintElement(id, int64(math.Float64bits(v))) }

// sitingElements returns the chroma siting as Colour elements for the stream's header, or nil if Matroska cannot state
// it. ffmpeg 7.1 takes the siting from nowhere else.
func sitingElements(s yuv.Siting) []byte {
	if s.Y > 0.5 {
		return nil
	}
	return slices.Concat(uintElement(idSitingX, 1+int64(2*s.X)), uintElement(idSitingY, 1+int64(2*s.Y)))
}

// streamHeader returns what goes before the first frame. period is the default duration of a frame.
func streamHeader(size pixel.Size, fourCC string, period int64, colourElements []byte) []byte {
	return slices.Concat(
		element(idEBML, element(idDocType, []byte("matroska"))),
		elementStart(idSegment, unknownSize),
		element(idInfo, uintElement(idTimestampScale, 1)),
		element(idTracks, element(idTrackEntry,
			uintElement(idTrackNumber, 1),
			uintElement(idTrackType, 1),
			element(idLanguage, []byte("und")),
			element(idCodec, []byte("V_UNCOMPRESSED")),
			uintElement(idDefaultDuration, period),
			element(idVideo,
				uintElement(idWidth, int64(size.W)),
				uintElement(idHeight, int64(size.H)),
				element(idFourCC, []byte(fourCC)),
				element(idColour, colourElements),
			),
		)),
	)
}

// frameHeader returns what goes before the bytes of each frame.
func frameHeader(at, length int64, bytes int) []byte {
	trackOneNoOffset := []byte{0x81, 0, 0, 0}
	block := elementStart(idBlock, bytes, trackOneNoOffset)
	group := elementStart(idBlockGroup, bytes, uintElement(idBlockDuration, length), block)
	return elementStart(idCluster, bytes, uintElement(idTimestamp, at), group)
}
