package video

import (
	"io"
	"regexp"
	"slices"
	"strings"
)

// codecClass says whether a clip is a master: footage that is meant to be worked on further, and that therefore should
// not come out as a lossy copy for delivery.
type codecClass uint8

const (
	notMaster codecClass = iota
	editingMaster
	losslessMaster
)

// sourceCodec is what a clip's codec says about the quality that its output should have.
type sourceCodec struct {
	class   codecClass
	name    string // as ffprobe names it
	profile string // ProRes's codec tag, or DNxHR's profile
}

var (
	editingCodecs  = strings.Fields("prores dnxhd cfhd jpeg2000 hqx hq_hqa aic pixlet speedhq")
	losslessCodecs = strings.Fields("ffv1 png qtrle utvideo huffyuv ffvhuff magicyuv lagarith sheervideo rawvideo " +
		"v210 v308 v408 v410 r210 r10k")
)

// losslessSettings matches the settings that x264 and x265 write at the start of a lossless stream. No header field
// says that such a stream is lossless.
var losslessSettings = map[string]*regexp.Regexp{
	"h264": regexp.MustCompile(`x264 - core [ -~]* rc=cqp mbtree=0 qp=0`),
	"hevc": regexp.MustCompile(`x265 \(build [ -~]* lossless `),
}

// classifyCodec finds out whether a stream is a master. It may read the start of the file.
func classifyCodec(f io.ReaderAt, s stream) sourceCodec {
	const head = 1 << 20
	m := sourceCodec{name: s.Codec, profile: s.Profile}
	if s.Codec == "prores" {
		m.profile = s.CodecTag
	}
	setting := losslessSettings[s.Codec]
	switch {
	case slices.Contains(editingCodecs, s.Codec):
		m.class = editingMaster
	case slices.Contains(losslessCodecs, s.Codec), setting != nil && setting.Match(bytesAt(f, 0, head)):
		m.class = losslessMaster
	}
	return m
}
