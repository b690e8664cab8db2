package video

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
)

// The files that ffmpeg inherits, by their index in the list given to startProcess.
const (
	outputFile = iota
	sourceFile
	firstTextFile
)

// encodeJob is an OutputSpec worked out for one container and one build of ffmpeg. It holds the format of the frames
// on the pipe and ffmpeg's command line. Its add methods each contribute one part of the output.
type encodeJob struct {
	OutputSpec
	container container
	build     *ffmpegBuild // nil for Y4M
	schedule  schedule

	fourCC      string       // the pixel format of the frames on the pipe
	planes      *yuv.Frame   // the frame on the pipe, if that is YUV
	quantized   *pixel.Image // the frame on the pipe, if that is RGBA in another format than the OutputSpec's
	pipedColour []byte       // Matroska Colour elements that describe the frames on the pipe
	y4mHeader   string       // the first line of a Y4M file
	opaque      bool         // the file has no alpha

	inputs          [][]string // the options for each of ffmpeg's inputs after the pipe, which is input 0
	texts           [][]byte   // the contents of the files from firstTextFile on
	readsSource     bool       // one of the inputs is the source clip
	output          []string   // the options for ffmpeg's output
	customTags      bool       // some tags have no standard place in MP4 or QuickTime
	xmp             string     // the XMP packet, which is appended after ffmpeg has ended
	locationDropped bool       // the source says where it was recorded, and that is left out
	warnings        []string
}

// newEncodeJob checks an OutputSpec, and works out how to write it to a file of that name.
func newEncodeJob(ctx context.Context, path string, s OutputSpec) (j *encodeJob, err error) {
	if err := CheckCodec(path, s.Codec, s.Quality); err != nil {
		return nil, err
	}
	if s.Source != nil && s.Count == 0 {
		s.Count = s.Source.Frames - s.First
	}
	if s.Count == 0 {
		s.Count = len(s.Durations)
	}
	if err := s.check(); err != nil {
		return nil, err
	}

	j = &encodeJob{OutputSpec: s}
	j.container, _ = containerOf(path)
	j.schedule, err = newSchedule(s, j.container)
	if err != nil {
		return nil, err
	}
	if !j.isY4M() {
		j.build, err = installedBuild(ctx)
		if err != nil {
			return nil, err
		}
		j.addTiming()
	}

	if err := j.addVideo(); err != nil {
		return nil, err
	}
	if s.Source == nil {
		return j, nil
	}
	return j, j.addFromSource(ctx)
}

// addFromSource carries over everything that the source has besides its frames.
func (j *encodeJob) addFromSource(ctx context.Context) error {
	if err := j.addAudio(); err != nil {
		return err
	}
	if err := j.addSubtitles(ctx); err != nil {
		return err
	}
	j.addOtherStreams(ctx)
	j.addMetadata()
	if j.readsSource && j.cutsEnd() {
		j.output = append(j.output, "-t", formatSeconds(j.schedule.at(j.Count)))
	}
	return nil
}

// cutsEnd reports whether the output stops before the source's last frame.
func (j *encodeJob) cutsEnd() bool { return j.First+j.Count < j.Source.Frames }

// isPart reports whether the output covers only some of the source's frames.
func (j *encodeJob) isPart() bool { return j.First > 0 || j.cutsEnd() }

// sourceInput returns the number of the ffmpeg input that reads the source, shifted so that the schedule's origin lies
// at the given delay. It adds that input if there is none yet.
func (j *encodeJob) sourceInput(delay *big.Rat) int {
	offset := delay
	if j.schedule.origin != nil {
		offset = minus(delay, j.schedule.origin)
	}
	options := append([]string{"-itsoffset", formatSeconds(offset)}, inputOptions(sourceFile)...)
	known := slices.IndexFunc(j.inputs, func(other []string) bool { return slices.Equal(other, options) })
	if known >= 0 {
		return 1 + known
	}

	j.readsSource = true
	j.inputs = append(j.inputs, options)
	return len(j.inputs)
}

// textInput adds an ffmpeg input that reads the text in the given format, and returns the input's number.
func (j *encodeJob) textInput(format string, text []byte) int {
	name := inheritedFile(firstTextFile + len(j.texts))
	j.inputs = append(j.inputs, []string{"-protocol_whitelist", "file", "-f", format, "-i", name})
	j.texts = append(j.texts, text)
	return len(j.inputs)
}

func (j *encodeJob) warn(text string) { j.warnings = append(j.warnings, text) }

// addTiming adds the options that make ffmpeg keep the time and the duration of every frame.
func (j *encodeJob) addTiming() {
	t := j.schedule
	j.output = slices.Concat(j.output, j.build.passthroughOptions(), []string{"-enc_time_base:v", t.tick.String()})
	if j.container.muxer == "gif" && toFloat(t.rate) > 50 {
		j.warn("most players slow down a GIF of more than 50 frames a second")
	}

	if j.container.editLists && j.build.version >= ffmpeg51 {
		// Without this, offsets and the duration are rounded to milliseconds.
		scale := t.tick.Denom().Int64()
		j.output = append(j.output, "-movie_timescale", formatInt(scale*max(1, 10000/scale)))
	}
	if !t.variable && j.container.editLists && toFloat(t.rate) >= 1000 && j.build.version >= ffmpeg51 {
		// At such a rate ffmpeg gives the frames no duration, which hides the last frame.
		j.output = append(j.output, "-bsf:v", `setts=pts=PTS:dts=DTS:duration=if(N\,DTS-PREV_INDTS\,1)`)
	}
	if j.Count < 1 {
		return
	}

	// Encoders drop the durations of frames. The next frame's time makes up for that, except for the last frame.
	from, to := t.span(j.Count-1, 0)
	switch {
	case j.container.muxer == "gif":
		j.output = append(j.output, "-final_delay", formatInt(min(to-from, 65535)))
	case t.variable && from > 0 && j.build.version >= ffmpeg51:
		// The duration is expressed in terms of PTS, because ffmpeg 5.1 reports the wrong TB.
		filter := fmt.Sprintf(`setts=pts=PTS:dts=DTS:duration=if(eq(N\,%d)\,round(PTS*%d/%d)\,DURATION)`,
			j.Count-1, to-from, from)
		j.output = append(j.output, "-bsf:v", filter)
	}
}

// arguments returns ffmpeg's command line. It turns off ffmpeg's own copying of tags and chapters.
func (j *encodeJob) arguments() []string {
	var movFlags []string
	if j.container.editLists {
		movFlags = []string{"-movflags", "+faststart"}
		if j.customTags {
			movFlags[1] += "+use_metadata_tags"
		}
	}
	return slices.Concat(
		[]string{"-nostdin", "-y", "-copyts"},
		[]string{"-protocol_whitelist", "pipe", "-probesize", "32", "-f", "matroska", "-i", "pipe:0"},
		slices.Concat(j.inputs...),
		[]string{"-map_metadata:s", "-1", "-map_chapters", "-1"}, j.output, j.container.options, movFlags,
		[]string{"-protocol_whitelist", "file", "-f", j.container.muxer, inheritedFile(outputFile)},
	)
}

// outputTime maps a time of the source to a time of the output. A time outside the part that is written maps to the
// output's start or end.
func (j *encodeJob) outputTime(moment *big.Rat) *big.Rat {
	if j.Retime {
		source := &j.Source.timeline
		frame, _ := slices.BinarySearch(source.pts, ticks(moment, source.tick))
		return j.schedule.at(min(max(frame-j.First, 0), j.Count))
	}

	at := minus(moment, j.schedule.origin)
	end := j.schedule.at(j.Count)
	switch {
	case at.Sign() < 0:
		return new(big.Rat)
	case j.cutsEnd() && at.Cmp(end) > 0:
		return end
	}
	return at
}
