package video

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/metadata"
)

var fontName = regexp.MustCompile(`(?i)\.(ttf|otf|ttc|woff2?)$`)

// telemetryTags lists the codec tags of the data streams in which cameras record their position. They are those of
// GoPro, Google, DJI, Sony, Apple and Parrot.
var telemetryTags = strings.Fields("gpmd camm djmd dbgi rtmd mebx mett")

func (c *Clip) otherStreamsWhere(wanted func(s stream) bool) []stream {
	return slices.DeleteFunc(slices.Clone(c.otherStreams), func(s stream) bool { return !wanted(s) })
}

// addOtherStreams carries over attachments and data streams.
func (j *encodeJob) addOtherStreams(ctx context.Context) {
	var attachments, data int
	for _, s := range j.Source.otherStreams {
		switch {
		case s.Kind == "subtitle":
		case s.isCoverArt():
			if j.Metadata != metadata.None {
				j.warn("the cover art is left out, since it may show the original")
			}
		case s.Kind == "attachment":
			if j.keepsAttachment(ctx, s) {
				output := j.copyStream(s, "t", attachments)
				j.tagStream(output, "filename", s.Tags.get("filename"))
				j.tagStream(output, "mimetype", s.Tags.get("mimetype"))
				attachments++
			}
		case j.keepsData(s):
			output := j.copyStream(s, "d", data)
			j.copyStreamMetadata(output, s)
			j.output = append(j.output, "-tag:"+output, s.CodecTag)
			data++
		}
	}
}

// copyStream copies a stream of the source to be the output's nth stream of its kind. It returns ffmpeg's specifier for
// the new stream, such as s:0.
func (j *encodeJob) copyStream(s stream, kind string, n int) (output string) {
	output = fmt.Sprint(kind, ":", n)
	input := j.sourceInput(new(big.Rat))
	j.output = append(j.output, "-map", fmt.Sprintf("%d:%d", input, s.Index), "-c:"+output, "copy")
	if j.First > 0 {
		j.output = append(j.output, "-copypriorss:"+output, "0")
	}
	return output
}

// keepsAttachment reports whether an attachment goes into the output, and may warn if it does not. Fonts are kept under
// every metadata policy, since subtitles are drawn with them.
func (j *encodeJob) keepsAttachment(ctx context.Context, s stream) bool {
	name := s.Tags.get("filename")
	kind := s.Tags.get("mimetype")
	font := fontName.MatchString(name) || strings.Contains(kind, "font")
	switch {
	case !font && j.Metadata == metadata.None:
	case j.container.muxer != "matroska":
		j.warn(fmt.Sprintf("the attachment %q is left out, as only .mkv holds attachments", name))
	case !font && j.Metadata != metadata.All && j.Source.mayGiveLocation(ctx, s):
		j.warn(fmt.Sprintf("the attachment %q is left out, as it may give the location; --metadata all keeps it", name))
	default:
		return true
	}
	return false
}

// mayGiveLocation reports whether an attachment's name or contents may say where the clip was recorded.
func (c *Clip) mayGiveLocation(ctx context.Context, attachment stream) bool {
	if locationName.MatchString(attachment.Tags.get("filename") + " " + attachment.Tags.get("mimetype")) {
		return true
	}

	dump := func(s stream, target string) (before, after []string) {
		return []string{fmt.Sprint("-dump_attachment:", s.Index), target}, nil
	}
	contents, err := c.extract(ctx, []stream{attachment}, dump)
	return err != nil || locationText.MatchString(contents[attachment.Index])
}

// keepsData reports whether a data stream goes into the output, and may warn if it does not. GoPro's telemetry is the
// only kind of data stream that ffmpeg can write.
func (j *encodeJob) keepsData(s stream) bool {
	what := fmt.Sprintf("the data stream %d (%s)", s.Index, cmp.Or(s.Codec, s.CodecTag))
	switch {
	case j.Metadata == metadata.None:
	case s.CodecTag == "tmcd", s.CodecTag == "text" && len(j.Source.chapters) > 0:
		// ffmpeg writes these tracks anew, from the timecode and the chapters.
	case s.CodecTag != "gpmd" && slices.Contains(telemetryTags, s.CodecTag):
		j.warn(what + ", which may hold the location, is left out; ffmpeg cannot write it, even with --metadata all")
	case s.CodecTag != "gpmd":
		j.warn(what + " is left out, as ffmpeg cannot write it")
	case !j.mayCarryLocation():
	case j.Retime:
		j.warn(what + " is left out, as the frames are retimed")
	case !j.container.editLists:
		j.warn(what + " is left out, as only .mp4 and .mov hold it")
	default:
		return true
	}
	return false
}

// NonVideoParts names the parts of the clip that are lost if its frames are written as pictures. It names chapters and
// tags only if the metadata policy would have carried them over.
func (c *Clip) NonVideoParts(policy metadata.Policy) (parts []string) {
	if len(c.audio) > 0 {
		parts = append(parts, "sound")
	}
	if slices.ContainsFunc(c.otherStreams, func(s stream) bool { return s.Kind == "subtitle" }) {
		parts = append(parts, "subtitles")
	}
	if len(c.chapters) > 0 && policy != metadata.None {
		parts = append(parts, "chapters")
	}
	if c.tags.get("title") != "" && policy != metadata.None || len(c.tags) > 0 && policy == metadata.All {
		parts = append(parts, "tags")
	}
	return parts
}
