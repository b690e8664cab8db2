package video

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// container describes a kind of video file that can be written.
type container struct {
	muxer          string
	options        []string // for the muxer
	fixedTimescale int64    // the fixed number of ticks in a second; 0 if the container takes any time base
	startOffsets   bool     // streams may start at different times
	editLists      bool     // it is MP4 or QuickTime, whose edit lists can hide audio from before the start
	audioCodecs    []string // the audio codecs that it holds
	audioEncoder   string   // the encoder for audio of any other codec; "" if the container holds no audio

	colourTags bool // it states the matrix, primaries, transfer and field order, whatever the codec
	rangeTag   bool // it states the range, whatever the codec

	chapters        bool     // it holds chapters
	subtitleEncoder string   // the encoder for text subtitles; "" if the container holds none
	standardTags    []string // the metadata tags that it has a standard place for
	anyTags         bool     // it also holds tags of any other name
}

// Groups of audio codecs, for container.audioCodecs.
var (
	commonAudio       = strings.Fields("aac mp3 mp2 ac3 eac3 alac")
	pcmAudio          = strings.Fields("pcm_u8 pcm_s16le pcm_s24le pcm_s32le pcm_f32le pcm_f64le pcm_alaw pcm_mulaw")
	bigEndianPCMAudio = strings.Fields("pcm_s16be pcm_s24be pcm_s32be")
)

// noTimestampShift stops ffmpeg from delaying the video by the audio encoder's lead-in.
var noTimestampShift = []string{"-avoid_negative_ts", "disabled"}

var (
	mp4Tags = strings.Fields("title artist album_artist composer album date comment genre copyright grouping lyrics " +
		"description synopsis show episode_id network keywords track disc location creation_time timecode")
	movTags = strings.Fields("title artist album date comment genre copyright make model keywords location " +
		"creation_time timecode")
	aviTags = strings.Fields("title artist album date comment genre copyright language track encoded_by timecode")
)

var mp4 = container{
	muxer:           "mp4",
	options:         []string{"-strict", "experimental"}, // FLAC in MP4 is experimental before ffmpeg 6
	startOffsets:    true,
	editLists:       true,
	audioCodecs:     slices.Concat(commonAudio, strings.Fields("opus flac dts")),
	audioEncoder:    "aac",
	colourTags:      true,
	chapters:        true,
	subtitleEncoder: "mov_text",
	standardTags:    mp4Tags,
	anyTags:         true,
}

// containers gives the container for each file extension.
var containers = map[string]container{
	".mp4": mp4,
	".m4v": mp4,
	".mov": {
		muxer:           "mov",
		startOffsets:    true,
		editLists:       true,
		audioCodecs:     slices.Concat(commonAudio, pcmAudio, bigEndianPCMAudio, []string{"pcm_f32be"}),
		audioEncoder:    "aac",
		colourTags:      true,
		chapters:        true,
		subtitleEncoder: "mov_text",
		standardTags:    movTags,
		anyTags:         true,
	},
	".mkv": {
		muxer:          "matroska",
		options:        noTimestampShift,
		fixedTimescale: 1000,
		startOffsets:   true,
		audioCodecs: slices.Concat(commonAudio, pcmAudio, bigEndianPCMAudio,
			strings.Fields("opus vorbis flac dts truehd wavpack tta wmav2")),
		audioEncoder:    "flac",
		colourTags:      true,
		rangeTag:        true,
		chapters:        true,
		subtitleEncoder: "srt",
		anyTags:         true,
	},
	".webm": {
		muxer:           "webm",
		options:         noTimestampShift,
		fixedTimescale:  1000,
		startOffsets:    true,
		audioCodecs:     strings.Fields("opus vorbis"),
		audioEncoder:    "libopus",
		colourTags:      true,
		rangeTag:        true,
		chapters:        true,
		subtitleEncoder: "webvtt",
		anyTags:         true,
	},
	".avi": {
		muxer:        "avi",
		audioCodecs:  slices.Concat(pcmAudio, strings.Fields("aac mp3 mp2 ac3")),
		audioEncoder: "pcm_s16le",
		standardTags: aviTags,
	},
	".gif": {muxer: "gif", fixedTimescale: 100},
	".y4m": {muxer: y4mMuxer, rangeTag: true},
}

// Extensions lists the file extensions that Create writes, for use in messages.
const Extensions = ".mp4, .m4v, .mov, .mkv, .webm, .avi, .gif or .y4m"

var errExtension = errors.New("a video's name ends in " + Extensions)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func containerOf(path string) (container, bool) {
	c, ok := containers[extension(path)]
	return c, ok
}

// HasExtension reports whether a file name has an extension that Create writes.
func HasExtension(path string) bool {
	_, ok := containerOf(path)
	return ok
}

func (c container) holdsAudio(codec string) bool { return slices.Contains(c.audioCodecs, codec) }
