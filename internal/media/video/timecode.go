package video

import (
	"cmp"
	"fmt"
	"math"

	"example.com/kernelscope/internal/image/metadata"
)

const timecodeTag = "timecode"

// timecode returns the timecode of the clip's first frame, or "". The tag may be on the video stream, on the file, or
// on a track of its own.
func (c *Clip) timecode() string {
	code := cmp.Or(c.video.Tags.get(timecodeTag), c.tags.get(timecodeTag))
	for _, s := range c.otherStreams {
		code = cmp.Or(code, s.Tags.get(timecodeTag))
	}
	return code
}

// addTimecode gives the output the timecode of the first frame that is written. If the timecode belongs among the tags
// of the whole file, it is added to fileTags.
func (j *encodeJob) addTimecode(fileTags tagSet) {
	source := j.Source.timecode()
	if source == "" || j.Metadata == metadata.None {
		return
	}

	code, ok := advanceTimecode(source, j.First, j.Source.FPS)
	switch {
	case j.Retime:
		j.warn("the timecode is left out, as the frames are retimed")
	case !ok:
		j.warn(fmt.Sprintf("the timecode %.20q is left out, as it does not suit %.6g frames a second",
			source, j.Source.FPS))
	case j.container.editLists && j.build.version < ffmpeg51: // with a timecode track, it gets the last frame's duration wrong
		j.warn("the timecode is left out, as this kind of file needs ffmpeg 5.1 or later for it")
	case j.container.editLists || j.container.anyTags && j.Source.tags.get(timecodeTag) == "":
		j.tagStream("v:0", timecodeTag, code)
	default:
		fileTags[timecodeTag] = code
	}
}

// advanceTimecode adds frames to a SMPTE timecode. A semicolon before the frame number marks drop-frame counting. At
// 30 frames a second, that skips the first two frame numbers of each minute, except in every tenth minute.
func advanceTimecode(code string, frames int, fps float64) (advanced string, ok bool) {
	var hours, minutes, seconds, frame int
	var separator rune
	if _, err := fmt.Sscanf(code, "%2d:%2d:%2d%c%3d", &hours, &minutes, &seconds, &separator, &frame); err != nil {
		return "", false
	}

	rate := int(math.Round(fps))
	dropped := 0
	if separator != ':' {
		separator = ';'
		dropped = rate / 15
	}
	if rate < 1 || min(hours, minutes, seconds, frame) < 0 || separator == ';' && rate%30 != 0 {
		return "", false
	}

	// Turn the timecode into a count of frames, and advance the count.
	minutes += 60 * hours
	count := (60*minutes+seconds)*rate + frame - dropped*(minutes-minutes/10) + frames

	// Turn the count back into a timecode, by adding the frame numbers that were skipped.
	perMinute := 60*rate - dropped
	perTenMinutes := 10*perMinute + dropped
	label := count + 9*dropped*(count/perTenMinutes) + dropped*(max(count%perTenMinutes-dropped, 0)/perMinute)
	seconds = label / rate
	advanced = fmt.Sprintf("%02d:%02d:%02d%c%02d", seconds/3600%24, seconds/60%60, seconds%60, separator, label%rate)
	return advanced, true
}
