package video

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/metadata"
)

// textFormats gives, for each codec of text subtitles, the file format in which a track is inspected and retimed.
var textFormats = map[string]string{
	"subrip": "srt", "ass": "ass", "ssa": "ass", "webvtt": "webvtt", "mov_text": "srt", "text": "srt",
}

// bitmapSubtitles lists the codecs whose subtitles are pictures. Matroska is the only output that holds them.
var bitmapSubtitles = strings.Fields("dvd_subtitle dvb_subtitle hdmv_pgs_subtitle")

// addSubtitles carries over the source's subtitles for the time span of the frames.
func (j *encodeJob) addSubtitles(ctx context.Context) error {
	tracks := j.Source.otherStreamsWhere(func(s stream) bool { return s.Kind == "subtitle" })
	switch {
	case len(tracks) == 0:
		return nil
	case j.Retime:
		j.warn("the subtitles are left out, as the frames are retimed")
		return nil
	case j.container.subtitleEncoder == "":
		j.warn("the subtitles are left out, as this kind of file holds none")
		return nil
	}

	textTracks := j.Source.otherStreamsWhere(func(s stream) bool { return s.Kind == "subtitle" && textFormats[s.Codec] != "" })
	texts, err := j.Source.extract(ctx, textTracks, asSubtitleFile)
	if ctx.Err() != nil {
		return ctx.Err()
	}

	kept := 0
	for n, s := range tracks {
		what := fmt.Sprint("subtitle track ", n+1)
		switch {
		case slices.Contains(bitmapSubtitles, s.Codec) && j.container.muxer == "matroska":
			output := j.copyStream(s, "s", kept)
			j.copyStreamMetadata(output, s)
			kept++
		case slices.Contains(bitmapSubtitles, s.Codec):
			j.warn(what + " is left out, as only .mkv holds subtitles that are pictures")
		case textFormats[s.Codec] == "":
			j.warn(fmt.Sprintf("%s is left out, as its codec, %s, cannot be converted", what, cmp.Or(s.Codec, s.CodecTag)))
		case err != nil:
			j.warn(fmt.Sprintf("%s is left out, as it cannot be read: %v", what, err))
		case locationText.MatchString(visibleText(s, texts[s.Index])) && j.Metadata != metadata.All:
			if j.Metadata == metadata.WithoutLocation {
				j.warn(what + " is left out, as it gives the location; --metadata all keeps it")
			}
		default:
			j.addTextTrack(s, texts[s.Index], fmt.Sprint("s:", kept), what)
			kept++
		}
	}
	return nil
}

// addTextTrack adds a track of text subtitles. A whole track comes straight from the source. For a part of the clip,
// the track is made from its text, so that the cues at either end can be shortened. what names the track in warnings.
func (j *encodeJob) addTextTrack(s stream, text, output, what string) {
	format := textFormats[s.Codec]
	codec := s.Codec
	if j.isPart() {
		input := j.textInput(format, []byte(retimeCues(format, text, j.outputTime)))
		j.output = append(j.output, "-map", fmt.Sprint(input, ":0"))
		codec = format
	} else {
		j.output = append(j.output, "-map", fmt.Sprint(j.sourceInput(new(big.Rat)), ":", s.Index))
	}

	encoder := j.container.subtitleEncoder
	if codec == encoder || j.container.muxer == "matroska" && codec != "mov_text" && codec != "text" {
		encoder = "copy"
	}
	if format == "ass" && encoder != "copy" {
		j.warn(what + " keeps its text but only simple styles; .mkv keeps them all")
	}
	j.output = append(j.output, "-c:"+output, encoder)
	j.copyStreamMetadata(output, s)
}

// asSubtitleFile is the extractOptions for writing a subtitle track as a text file.
func asSubtitleFile(s stream, target string) (before, after []string) {
	format := textFormats[s.Codec]
	encoder := "copy"
	if s.Codec == "mov_text" {
		encoder = format
	}
	return nil, []string{
		"-map", fmt.Sprint("0:", s.Index), "-c:s", encoder, "-protocol_whitelist", "file", "-f", format, target,
	}
}
