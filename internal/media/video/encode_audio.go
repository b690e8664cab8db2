package video

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// opusLeadIn is the duration of the samples that an Opus encoder puts before the start of the audio.
var opusLeadIn = big.NewRat(312, 48000)

// audioStream is one of a clip's audio streams.
type audioStream struct {
	stream
	start *big.Rat // in seconds
}

func (s audioStream) lossless() bool {
	return strings.HasPrefix(s.Codec, "pcm_") || s.Codec == "flac" || s.Codec == "alac"
}

// addAudio carries over the source's audio for the time span of the frames.
func (j *encodeJob) addAudio() error {
	source := j.Source
	switch {
	case source == nil || len(source.audio) == 0:
		return nil
	case j.Retime:
		j.warn("the sound is left out, as the frames are retimed")
		return nil
	case j.container.audioEncoder == "":
		j.warn("the sound is left out, as this kind of file holds none")
		return nil
	case source.timeline.clockJumped:
		j.warn("the source's clock jumps back, so the sound may be out of step from there on")
	}

	kept := 0
	for n, s := range source.audio {
		encoder := j.audioEncoder(s)
		if s.Channels == 0 || encoder != "copy" && !j.build.decodes[s.Codec] {
			j.warn(fmt.Sprintf("sound track %d is left out, as ffmpeg cannot decode it", n+1))
			continue
		}
		if err := j.addAudioTrack(s, encoder, fmt.Sprint("a:", kept)); err != nil {
			return err
		}
		if isLossyEncoder(encoder) && s.lossless() {
			j.warn(fmt.Sprintf("sound track %d is lossless, and becomes lossy in this kind of file; .mkv keeps it", n+1))
		}
		kept++
	}
	return nil
}

func isLossyEncoder(encoder string) bool { return encoder == "libopus" || encoder == "aac" }

// addAudioTrack copies or encodes an audio stream of the source as an output stream, such as a:0.
func (j *encodeJob) addAudioTrack(s audioStream, encoder, output string) error {
	option := func(name, value string) { j.output = append(j.output, "-"+name+":"+output, value) }

	// Matroska's readers subtract Opus's lead-in from its times, but before version 6 ffmpeg does not add the lead-in.
	opus := encoder == "libopus" || encoder == "copy" && s.Codec == "opus"
	delay := new(big.Rat)
	if opus && j.container.fixedTimescale != 0 && j.build.version < ffmpeg60 {
		delay = opusLeadIn
	}
	inputDelay := new(big.Rat)
	if encoder == "copy" { // copied audio passes through no filter, so its input is delayed
		inputDelay = delay
	}

	j.output = append(j.output, "-map", fmt.Sprintf("%d:%d", j.sourceInput(inputDelay), s.Index))
	j.copyStreamMetadata(output, s.stream)
	option("c", encoder)
	if encoder == "copy" {
		// Each packet goes to the part in which it starts, so that parts can be joined with no packet lost or repeated.
		if j.First > 0 || j.Source.timeline.trimmed && !j.container.editLists {
			option("copypriorss", "0")
		}
		return nil
	}

	if err := j.build.requireEncoder(encoder); err != nil {
		return err
	}
	if isLossyEncoder(encoder) {
		option("b", strconv.Itoa(96_000*min(s.Channels, 8)))
	}
	option("filter", j.audioFilter(encoder, delay))
	return nil
}

// audioFilter returns the filter that trims audio to the time span of the frames, prepares it for the encoder, and
// delays it.
func (j *encodeJob) audioFilter(encoder string, delay *big.Rat) string {
	filter := "atrim=start=0"
	if j.cutsEnd() {
		filter += ":end=" + formatSeconds(j.schedule.at(j.Count))
	}
	if !j.container.startOffsets {
		filter += ",aresample=async=1:min_hard_comp=0.002:first_pts=0"
	}
	if encoder == "libopus" { // it refuses layouts with side speakers
		filter += ",aformat=channel_layouts=mono|stereo|3.0|quad|5.0|5.1|6.1|7.1"
	}
	if delay.Sign() > 0 {
		filter += ",asetpts=PTS+" + formatSeconds(delay) + "/TB"
	}
	return filter
}

// audioEncoder returns the encoder for an audio stream, or "copy" if its packets can be copied.
func (j *encodeJob) audioEncoder(s audioStream) string {
	c := j.container
	switch {
	case !c.holdsAudio(s.Codec):
		return c.encoderFor(s)
	case !c.startOffsets && j.needsAligning(s):
		return c.encoderFor(s)
	case j.isPart() && s.lossless() && j.build.encoders[s.Codec]:
		return s.Codec // encoding it again cuts it at the exact sample, and loses nothing
	}
	return "copy"
}

// needsAligning reports whether only padding and trimming can keep an audio stream in sync, in a container whose
// streams all start at time 0.
func (j *encodeJob) needsAligning(s audioStream) bool {
	return j.First > 0 || s.start.Cmp(j.schedule.origin) != 0 || j.Source.demuxer != "avi" && !s.lossless()
}

// encoderFor returns the encoder for audio that cannot be copied. Lossless audio stays lossless if the container
// holds PCM.
func (c container) encoderFor(s audioStream) string {
	switch {
	case !s.lossless() || c.audioEncoder == "flac" || !c.holdsAudio("pcm_s16le"):
		return c.audioEncoder
	case c.holdsAudio(s.Codec):
		return s.Codec
	case strings.HasPrefix(s.SampleFormat, "s16"):
		return "pcm_s16le"
	}
	return "pcm_s24le"
}
