package imagefile

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/remark"
)

// encodeJob is a picture that is about to be encoded, with every decision that does not depend on the codec.
// Writer.prepare makes it, and a codec's encode function writes it.
type encodeJob struct {
	Writer
	format          Format
	picture         *pixel.Image     // it is in RGBA8 or RGBA16 exactly when samples is that type
	source          *extras          // what the picture's original file held; never nil
	samples         pixel.SampleType // the sample type to write
	space           colorspace.Space // the colour space to declare
	recolored       bool             // space differs from the source's colour space
	grey            bool             // the colours are written as one channel
	opaque          bool             // no alpha needs to be written
	exceedsIntegers bool             // an array has numbers that had to be clipped to 8 or 16 bits
	layered         bool             // the source's other layers are written too, with the picture in place of the chosen layer
	target          metadata.Destination
	metadata        metadata.Set // the metadata to write, after filtering for target
	notes           []string
}

func (job *encodeJob) note(format string, values ...any) {
	job.notes = remark.Add(job.notes, fmt.Sprintf(format, values...))
}

// prepare checks a picture and decides what the file gets. frames is 1 for a still, and 2 for any file with more frames.
func (w Writer) prepare(c *codec, m *pixel.Image, frames int) (*encodeJob, error) {
	if err := m.Size.Check(); err != nil {
		return nil, err
	}
	if sampleTypeOf(m.Format).Format() != m.Format || len(m.Pix) != m.Size.Pixels()*m.Format.Bytes() {
		return nil, fmt.Errorf("%d bytes are not an RGBA picture of %v %v", len(m.Pix), m.Size, m.Format)
	}
	if w.Quality < 0 || w.Quality > 100 {
		return nil, fmt.Errorf("quality %d is not from 1 to 100", w.Quality)
	}

	job := &encodeJob{Writer: w, format: c.Format, picture: m, source: extrasOf(m), samples: m.Samples(), space: m.SourceInfo.Space}
	if m.Format != pixel.RGBA32F || !slices.Contains(c.Samples, job.samples) {
		job.samples = sampleTypeOf(m.Format)
	}
	if !slices.Contains(c.Samples, job.samples) {
		return nil, fmt.Errorf("%s does not hold %v pixels", c.Name, m.Format)
	}
	if format := job.samples.Format(); !format.Floating() {
		job.picture = toIntegerFormat(m, format)
		largest := float32(job.samples.Largest())
		inRange := func(c [4]float32) bool { return slices.Min(c[:]) >= 0 && slices.Max(c[:]) <= largest }
		job.exceedsIntegers = m.SourceInfo.Whole && !m.Every(inRange)
	}
	wasGrey := m.SourceInfo.Grey || job.source.channels != nil && job.source.channels.chosen.grey()
	job.grey = wasGrey && isGrey(job.picture)
	job.opaque = !c.Alpha || !w.keepsAlpha && job.picture.Opaque()

	job.decideLayers()
	job.decideSpace()
	job.noteLostValues()

	job.target = metadata.Destination{
		Policy: w.Metadata, Format: c.Name, Holds: c.metadata, Width: m.Size.W, Height: m.Size.H,
		Resized:    job.resized(),
		Rearranged: job.rearranged(frames),
		Recolored:  job.recolored || job.source.cmyk,
	}
	set := job.source.metadata
	set.Resolution = set.Resolution.WithAspect(m.SourceInfo.Aspect)
	job.metadata = job.filterMetadata(&set)
	return job, nil
}

func (job *encodeJob) resized() bool { return job.picture.Size != job.source.size }

// rearranged reports whether the output lays out its samples differently from the source. frames is as for prepare.
func (job *encodeJob) rearranged(frames int) bool {
	sameFrames := (frames > 1) == (job.source.frames > 1) && (job.Frames == 0 || job.Frames == job.source.frames)
	losesChannels := !job.layered && job.source.channels != nil && job.source.channels.hasOtherChannels()
	sameChannels := job.grey == job.picture.SourceInfo.Grey && !losesChannels
	return job.source.reordered || job.format.Name != job.source.format || job.samples != job.source.samples || !sameFrames || !sameChannels
}

// filterMetadata returns the part of a set that the output gets, and notes what is left out.
func (job *encodeJob) filterMetadata(set *metadata.Set) metadata.Set {
	carried, notes := set.Carry(job.target)
	job.notes = remark.Add(job.notes, notes...)
	return carried
}

// decideSpace works out whether the output's colour space differs from the source's. If the picture replaces a layer of
// data, the colour layers around it keep the source's colour space.
func (job *encodeJob) decideSpace() {
	before := job.source.space.Resolved(job.source.samples.Floating() || job.source.format == nameEXR)
	keepsColours := job.layered && job.source.channels.picksData()
	if keepsColours && !job.space.Tagged() && (job.format.Tags&colorspace.TagProfile != 0 || before.Transfer == colorspace.Linear) {
		job.space = job.source.space
	}
	floats := job.samples.Floating() || job.format.Name == nameEXR
	job.recolored = (keepsColours || !job.picture.SourceInfo.Data) && job.space.Resolved(floats) != before
}

// noteLostValues adds a note if the output's sample type cannot keep the source's values. Converting colours from floats
// for an integer file does not count as a loss.
func (job *encodeJob) noteLostValues() {
	from := cmp.Or(job.source.samples, job.samples)
	fractions := isWide(from) && !from.Floating() && job.source.format != nameNumPy
	measured := isWide(from) || from.Floating() && job.picture.SourceInfo.Data

	var loss string
	switch {
	case from == job.samples:
		return
	case job.picture.SourceInfo.Whole:
		if !job.exceedsIntegers {
			return
		}
		loss = fmt.Sprintf("are clipped to the range from 0 to %d", job.samples.Largest())
	case fractions && job.samples.Floating():
		loss = "become fractions of their type's largest value"
	case fractions:
		loss = "are scaled from their type's whole range and rounded"
		if from.Signed() && !job.samples.Signed() {
			loss += ", and negative values become 0"
		}
	case job.ExactDepth || convertsLosslessly(from, job.samples) || !measured:
		return
	case job.samples.Floating():
		loss = "are rounded"
	default:
		loss = "are rounded, and clipped to the range from 0 to 1"
	}
	job.note("%s gets %s, so the input's %s %s; a .tif or .npy output without --depth keeps them",
		job.format.Name, sampleTypes[job.samples].words, sampleTypes[from].words, loss)
}

// slots returns which of red, green, blue and alpha (0 to 3) are stored, in a format that can store grey.
func (job *encodeJob) slots() []int { return slotsOf(job.grey, job.opaque) }

func slotsOf(grey, opaque bool) []int {
	slots := []int{0, 1, 2}
	if grey {
		slots = []int{0}
	}
	if !opaque {
		slots = append(slots, 3)
	}
	return slots
}
