package video

import (
	"errors"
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

	colourTags bool // it states the matrix, primaries, transfer and field order, whatever the codec
	rangeTag   bool // and the range

	chapters  bool
	subtitles string   // the encoder for text subtitles; "" if it holds none
	tags      []string // the tags that it has a place for, or in MP4 and QuickTime a standard place
	anyTags   bool     // it holds other tags too
}

const (
	commonSound = " aac mp3 mp2 ac3 eac3 alac "
	pcmSound    = " pcm_u8 pcm_s16le pcm_s24le pcm_s32le pcm_f32le pcm_f64le pcm_alaw pcm_mulaw "
	bigPCMSound = " pcm_s16be pcm_s24be pcm_s32be "
)

// Left alone, ffmpeg would delay the picture by the sound encoder's lead-in.
var unshifted = []string{"-avoid_negative_ts", "disabled"}

var (
	mp4Tags = strings.Fields("title artist album_artist composer album date comment genre copyright grouping lyrics description synopsis " +
		"show episode_id network keywords track disc location creation_time timecode")
	movTags = strings.Fields("title artist album date comment genre copyright make model keywords location creation_time timecode")
	aviTags = strings.Fields("title artist album date comment genre copyright language track encoded_by timecode")
)

var mp4 = container{
	muxer: "mp4", options: []string{"-strict", "experimental"}, // FLAC is, before version 6
	offsets: true, edits: true, copies: commonSound + "opus flac dts ", sound: "aac",
	colourTags: true, chapters: true, subtitles: "mov_text", tags: mp4Tags, anyTags: true,
}

var containers = map[string]container{
	".mp4": mp4,
	".m4v": mp4,
	".mov": {
		muxer: "mov", offsets: true, edits: true, copies: commonSound + pcmSound + bigPCMSound + "pcm_f32be ", sound: "aac",
		colourTags: true, chapters: true, subtitles: "mov_text", tags: movTags, anyTags: true,
	},
	".mkv": {
		muxer: "matroska", options: unshifted, clock: 1000, offsets: true,
		copies: commonSound + pcmSound + bigPCMSound + "opus vorbis flac dts truehd wavpack tta wmav2 ", sound: "flac",
		colourTags: true, rangeTag: true, chapters: true, subtitles: "srt", anyTags: true,
	},
	".webm": {
		muxer: "webm", options: unshifted, clock: 1000, offsets: true, copies: " opus vorbis ", sound: "libopus",
		colourTags: true, rangeTag: true, chapters: true, subtitles: "webvtt", anyTags: true,
	},
	".avi": {muxer: "avi", copies: pcmSound + "aac mp3 mp2 ac3 ", sound: "pcm_s16le", tags: aviTags},
	".gif": {muxer: "gif", clock: 100},
	".y4m": {muxer: y4mMuxer, rangeTag: true},
}

// Endings lists those that Create writes, for messages.
const Endings = ".mp4, .m4v, .mov, .mkv, .webm, .avi, .gif or .y4m"

var errEnding = errors.New("a video's name ends in " + Endings)

func ending(path string) string { return strings.ToLower(filepath.Ext(path)) }

func containerOf(path string) (container, bool) {
	c, ok := containers[ending(path)]
	return c, ok
}

// Named reports whether a name has an ending that Create writes.
func Named(path string) bool {
	_, ok := containerOf(path)
	return ok
}

func (c container) takes(soundCodec string) bool {
	return soundCodec != "" && strings.Contains(c.copies, " "+soundCodec+" ")
}
