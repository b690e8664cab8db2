package video

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

var opusLeadIn = big.NewRat(312, 48000)

func (s sound) lossless() bool {
	return strings.HasPrefix(s.codec, "pcm_") || s.codec == "flac" || s.codec == "alac"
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
	cutEnd := j.First+j.Count < source.Frames
	part := j.First > 0 || cutEnd
	length := seconds(j.schedule.at(j.Count))
	kept := 0
	for n, s := range source.sounds {
		option := func(name, value string) { j.output = append(j.output, fmt.Sprintf("-%s:a:%d", name, kept), value) }
		encoder := j.soundEncoder(s, part)
		if s.channels == 0 || encoder != "copy" && !j.build.decodes[s.codec] {
			j.warn(fmt.Sprintf("sound track %d is left out, as ffmpeg cannot decode it", n+1))
			continue
		}
		// Matroska's readers take Opus's lead-in off its times, and before version 6 ffmpeg does not put it on.
		early := (encoder == "libopus" || encoder == "copy" && s.codec == "opus") && j.container.clock != 0 && j.build.version < ffmpeg60
		delay := new(big.Rat)
		if early && encoder == "copy" {
			delay = opusLeadIn
		}
		j.output = append(j.output, "-map", fmt.Sprintf("%d:%d", j.soundFrom(delay), s.stream))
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
		filter := "atrim=start=0"
		if cutEnd {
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
		if encoder == "libopus" || encoder == "aac" {
			option("b", strconv.Itoa(96_000*min(s.channels, 8)))
		}
		kept++
	}
	if kept > 0 && cutEnd {
		j.output = append(j.output, "-t", length)
	}
	return nil
}

// soundFrom is the number of the input that gives the source with the origin at 0, plus a delay.
func (j *job) soundFrom(delay *big.Rat) int {
	offset := seconds(minus(delay, j.schedule.origin))
	if !slices.Contains(j.soundOffsets, offset) {
		j.soundOffsets = append(j.soundOffsets, offset)
	}
	return 1 + slices.Index(j.soundOffsets, offset)
}

func (j *job) soundEncoder(s sound, part bool) string {
	switch c := j.container; {
	case !c.takes(s.codec):
		return c.sound
	case !c.offsets && (j.First > 0 || s.start.Cmp(j.schedule.origin) != 0 || j.Source.demuxer != "avi" && !s.lossless()):
		return c.sound // only padding and trimming can keep it in step
	case part && s.lossless() && j.build.encoders[s.codec]:
		return s.codec // cut to the sample, at no loss
	}
	return "copy"
}
