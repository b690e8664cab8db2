package video

import (
	"path/filepath"
	"strings"
)

// container is a kind of file that can be written.
type container struct {
	muxer   string
	options []string
	clock   int64  // its ticks a second; 0 if it takes any
	offsets bool   // streams may start at different times
	edits   bool   // it can hide sound from before the start
	copies  string // the sound codecs it takes
	sound   string // the encoder for the others; "" if it is silent
}

const (
	commonSound = " aac mp3 mp2 ac3 eac3 alac "
	pcmSound    = " pcm_u8 pcm_s16le pcm_s24le pcm_s32le pcm_f32le pcm_f64le pcm_alaw pcm_mulaw "
	bigPCMSound = " pcm_s16be pcm_s24be pcm_s32be "
)

// Left alone, ffmpeg would delay the picture by the sound encoder's lead-in.
var unshifted = []string{"-avoid_negative_ts", "disabled"}

var mp4 = container{
	muxer: "mp4", options: []string{"-movflags", "+faststart", "-strict", "experimental"}, // FLAC is, before version 6
	offsets: true, edits: true, copies: commonSound + "opus flac dts ", sound: "aac",
}

var containers = map[string]container{
	".mp4": mp4,
	".m4v": mp4,
	".mov": {
		muxer: "mov", options: []string{"-movflags", "+faststart"},
		offsets: true, edits: true, copies: commonSound + pcmSound + bigPCMSound + "pcm_f32be ", sound: "aac",
	},
	".mkv": {
		muxer: "matroska", options: unshifted, clock: 1000, offsets: true,
		copies: commonSound + pcmSound + bigPCMSound + "opus vorbis flac dts truehd wavpack tta wmav2 ", sound: "flac",
	},
	".webm": {muxer: "webm", options: unshifted, clock: 1000, offsets: true, copies: " opus vorbis ", sound: "libopus"},
	".avi":  {muxer: "avi", copies: pcmSound + "aac mp3 mp2 ac3 ", sound: "pcm_s16le"},
	".gif":  {muxer: "gif", clock: 100},
	".y4m":  {muxer: y4mMuxer},
}

// Endings lists those that Create writes, for messages.
const Endings = ".mp4, .m4v, .mov, .mkv, .webm, .avi, .gif or .y4m"

func containerOf(path string) (container, bool) {
	c, ok := containers[strings.ToLower(filepath.Ext(path))]
	return c, ok
}

// Named reports whether a name has an ending that Create writes.
func Named(path string) bool {
	_, ok := containerOf(path)
	return ok
}

func (c container) storesRGB() bool {
	return c.muxer == "mov" || c.muxer == "matroska" || c.muxer == "avi"
}

func (c container) takes(soundCodec string) bool {
	return soundCodec != "" && strings.Contains(c.copies, " "+soundCodec+" ")
}
