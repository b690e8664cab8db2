package video

import (
	"bytes"
	"fmt"
	"math/big"
	"slices"

	"example.com/kernelscope/internal/image/metadata"
)

var millisecond = big.NewRat(1, 1000)

// writeChapters adds the output's chapters to a file in ffmpeg's metadata format.
func (j *encodeJob) writeChapters(text *bytes.Buffer) {
	if len(j.Source.chapters) == 0 || j.Metadata == metadata.None {
		return
	}
	if !j.container.chapters {
		j.warn("the chapters are left out, as this kind of file holds none")
		return
	}

	chapters := j.outputChapters()
	if j.container.editLists {
		chapters = asTextTrack(chapters)
	}
	for _, c := range chapters {
		fmt.Fprintf(text, "[CHAPTER]\nTIMEBASE=1/1000\nSTART=%d\nEND=%d\n", c.Start, c.End)
		writeTags(text, c.Tags)
	}
}

// outputChapters returns the chapters that overlap the output, with their times in the output's milliseconds.
func (j *encodeJob) outputChapters() (chapters []chapter) {
	for _, c := range j.Source.chapters {
		tick := parseRatio(c.TimeBase)
		if tick == nil {
			continue
		}
		start := ticks(j.outputTime(times(c.Start, tick)), millisecond)
		end := ticks(j.outputTime(times(c.End, tick)), millisecond)
		if end > start || !j.isPart() && end == start {
			chapters = append(chapters, chapter{Start: start, End: end, Tags: j.allowedTags(c.Tags)})
		}
	}
	return chapters
}

// asTextTrack adapts chapters to MP4 and QuickTime, which store only the titles, one after the other from time 0.
// A gap before the first chapter has to be closed or filled, or else all the chapters would start early.
func asTextTrack(chapters []chapter) []chapter {
	const unnoticed = 100 // milliseconds; the lead-in of an audio track may delay the first frame by this much
	switch {
	case len(chapters) == 0:
	case chapters[0].Start <= unnoticed:
		chapters[0].Start = 0
	default:
		chapters = slices.Insert(chapters, 0, chapter{End: chapters[0].Start})
	}

	for i, c := range chapters {
		chapters[i].Tags = tagSet{"title": c.Tags.get("title")}
	}
	return chapters
}
