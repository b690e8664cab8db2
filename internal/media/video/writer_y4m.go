package video

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"

	"example.com/kernelscope/internal/media/yuv"
)

// YUV4MPEG2 (Y4M) is a line of text followed by raw planes, so it is written without ffmpeg. Any encoder can read it.

const y4mMuxer = "yuv4mpegpipe"

// y4mSitings gives Y4M's name for each chroma siting that its header can state. It does so only for 8-bit 4:2:0.
var y4mSitings = map[string]string{"center": "jpeg", "left": "mpeg2", "topleft": "paldv"}

// addY4MHeader makes the file's first line, which describes the frames.
func (j *encodeJob) addY4MHeader(e encoderSettings, tags colourTags, aspect *big.Rat) {
	if j.schedule.variable {
		j.warn("the frames are evenly spaced, as this kind of file has one rate; .mkv keeps their times")
	}

	kind := fmt.Sprint(e.layout.Chroma)
	if e.layout.Depth > 8 {
		kind += fmt.Sprint("p", e.layout.Depth)
	} else if e.layout.Chroma == yuv.Chroma420 {
		kind += y4mSitings[tags.siting]
	}
	shape := "0:0"
	if aspect != nil {
		shape = fmt.Sprint(aspect.Num(), ":", aspect.Denom())
	}
	levels := "LIMITED"
	if tags.fullRange() {
		levels = "FULL"
	}
	fields := [...]string{progressive: "p", topFirst: "t", bottomFirst: "b"}[e.fieldOrder]
	rate := exactRate(toFloat(j.schedule.rate))
	j.y4mHeader = fmt.Sprintf("YUV4MPEG2 W%d H%d F%v:%v I%s A%s C%s XCOLORRANGE=%s\n",
		j.Size.W, j.Size.H, rate.Num(), rate.Denom(), fields, shape, kind, levels)
}

func (j *encodeJob) isY4M() bool { return j.container.muxer == y4mMuxer }

func (w *Writer) writeY4M(data []byte) error {
	header := "FRAME\n"
	if w.written == 0 {
		header = w.job.y4mHeader + header
	}
	for _, part := range [][]byte{[]byte(header), data} {
		if _, err := w.file.Write(part); err != nil {
			return cmp.Or(errors.Unwrap(err), err)
		}
	}
	w.written++
	return nil
}
