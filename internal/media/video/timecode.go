package video

import (
	"cmp"
	"fmt"
	"math"

	"example.com/kernelscope/internal/image/metadata"
)

const timecodeTag = "timecode"

// timecode is the label of the clip's first frame, or "". It may be on the picture, the file or a track of its own.
func (c *Clip) timecode() string {
	code := cmp.Or(c.picture.Tags.get(timecodeTag), c.tags.get(timecodeTag))
	for _, s := range c.others {
		code = cmp.Or(code, s.Tags.get(timecodeTag))
	}
	return code
}

// addTimecode labels the first frame that is written. fileTags is the tags of the output as a whole.
func (j *job) addTimecode(fileTags tagSet) {
	source := j.Source.timecode()
	if source == "" || j.Metadata == metadata.None {
		return
	}
	code, ok := advanceTimecode(source, j.First, j.Source.FPS)
	switch {
	case j.Retime:
		j.warn("the timecode is left out, as the frames are retimed")
	case !ok:
		j.warn(fmt.Sprintf("the timecode %.20q is left out, as it does not suit %.6g frames a second", source, j.Source.FPS))
	case j.container.edits && j.build.version < ffmpeg51: // a track of timecode makes it give the last frame a wrong length
		j.warn("the timecode is left out, as this kind of file needs ffmpeg 5.1 or later for it")
	case j.container.edits || j.container.anyTags && j.Source.tags.get(timecodeTag) == "":
		j.tagStream("v:0", timecodeTag, code)
	default:
		fileTags[timecodeTag] = code
	}
}

// advanceTimecode adds frames to a SMPTE timecode. A semicolon before the frames marks drop-frame counting,
// which skips the first two labels of each minute at 30 frames a second, except in every tenth minute.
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

	minutes += 60 * hours
	count := (60*minutes+seconds)*rate + frame - dropped*(minutes-minutes/10) + frames

	perMinute := 60*rate - dropped
	perTenMinutes := 10*perMinute + dropped
	label := count + 9*dropped*(count/perTenMinutes) + dropped*(max(count%perTenMinutes-dropped, 0)/perMinute)
	seconds = label / rate
	return fmt.Sprintf("%02d:%02d:%02d%c%02d", seconds/3600%24, seconds/60%60, seconds%60, separator, label%rate), true
}
