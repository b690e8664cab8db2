package video

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

var opusLeadIn = big.NewRat(312, 48000)

// audioStream is one of a clip's audio streams.
type audioStream struct {
	stream
	start *big.Rat
}

func (s audioStream) lossless() bool {
	return strings.HasPrefix(s.Codec, "pcm_") || s.Codec == "flac" || s.Codec == "alac"
}

// addSound takes the source's sound for the span of the frames.
func (j *job) addSound() error {
	source := j.Source
	switch {
	case source == nil || len(source.sounds) == 0:
		return nil
	case j.Retime:
		j.warn("the sound is left out, as the frames are retimed")
		return nil
	case j.container.sound == "":
		j.warn("the sound is left out, as this kind of file holds none")
		return nil
	case source.time.mended:
		j.warn("the source's clock jumps back, so the sound may be out of step from there on")
	}
	length := seconds(j.schedule.at(j.Count))
	kept := 0
	for n, s := range source.sounds {
		option := func(name, value string) { j.output = append(j.output, fmt.Sprintf("-%s:a:%d", name, kept), value) }
		encoder := j.soundEncoder(s)
		if s.Channels == 0 || encoder != "copy" && !j.build.decodes[s.Codec] {
			j.warn(fmt.Sprintf("sound track %d is left out, as ffmpeg cannot decode it", n+1))
			continue
		}
		// Matroska's readers take Opus's lead-in off its times, and before version 6 ffmpeg does not put it on.
		early := (encoder == "libopus" || encoder == "copy" && s.Codec == "opus") && j.container.clock != 0 && j.build.version < ffmpeg60
		delay := new(big.Rat)
		if early && encoder == "copy" {
			delay = opusLeadIn
		}
		j.output = append(j.output, "-map", fmt.Sprintf("%d:%d", j.sourceInput(delay), s.Index))
		j.describeStream(fmt.Sprint("a:", kept), s.stream)
		option("c", encoder)
		if encoder == "copy" {
			// Each packet goes to the part it starts in, so parts join with none lost or repeated.
			if j.First > 0 || source.time.trimmed && !j.container.edits {
				option("copypriorss", "0")
			}
			kept++
			continue
		}
		if err := j.build.need(encoder); err != nil {
			return err
		}
		if encoder == "libopus" || encoder == "aac" {
			option("b", strconv.Itoa(96_000*min(s.Channels, 8)))
			if s.lossless() {
				j.warn(fmt.Sprintf("sound track %d is lossless, and becomes lossy in this kind of file; .mkv keeps it", n+1))
			}
		}
		filter := "atrim=start=0"
		if j.cutsEnd() {
			filter += ":end=" + length
		}
		if !j.container.offsets {
			filter += ",aresample=async=1:min_hard_comp=0.002:first_pts=0"
		}
		if encoder == "libopus" { // it refuses layouts with side speakers
			filter += ",aformat=channel_layouts=mono|stereo|3.0|quad|5.0|5.1|6.1|7.1"
		}
		if early {
			filter += ",asetpts=PTS+" + seconds(opusLeadIn) + "/TB"
		}
		option("filter", filter)
		kept++
	}
	return nil
}

func (j *job) soundEncoder(s audioStream) string {
	c := j.container
	switch {
	case !c.takes(s.Codec):
		return c.soundEncoder(s)
	case !c.offsets && (j.First > 0 || s.start.Cmp(j.schedule.origin) != 0 || j.Source.demuxer != "avi" && !s.lossless()):
		return c.soundEncoder(s) // only padding and trimming can keep it in step
	case j.isPart() && s.lossless() && j.build.encoders[s.Codec]:
		return s.Codec // cut to the sample, at no loss
	}
	return "copy"
}

// soundEncoder is for sound that cannot be copied. Lossless sound stays so, if the container has PCM.
func (c container) soundEncoder(s audioStream) string {
	switch {
	case !s.lossless() || c.sound == "flac" || !c.takes("pcm_s16le"):
		return c.sound
	case c.takes(s.Codec):
		return s.Codec
	case strings.HasPrefix(s.SampleFormat, "s16"):
		return "pcm_s16le"
	}
	return "pcm_s24le"
}
