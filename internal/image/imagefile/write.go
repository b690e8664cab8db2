package imagefile

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/remark"
)

// Writer writes pictures with options.
type Writer struct {
	Quality    int // from 1 to 100, or 0 for the format's default
	Metadata   metadata.Policy
	Frames     int  // that an animation will have, or 0 if that is not known
	ExactDepth bool // the user chose the type of the samples, so it is never widened
}

// Write is Writer{}.Write without its notes.
func Write(path string, m *pixel.Image) error {
	_, err := Writer{}.Write(path, m)
	return err
}

// Write saves a picture, by rename, in the format that the name's ending says. The file gets samples of the type m.Samples(),
// and m.Format is that type's or RGBA32F. The notes tell the user of what the file does not hold.
func (w Writer) Write(path string, m *pixel.Image) (notes []string, err error) {
	c, err := writerFor(path)
	if err != nil {
		return nil, err
	}
	o, err := w.prepare(c, m, 1)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	}
	if err := files.Write(path, func(file io.Writer) error { return c.encode(file, o) }); err != nil {
		return nil, err
	}
	return o.notes, nil
}

// videoFrame stands for what a video holds of a picture.
var videoFrame = &codec{Format: Format{Name: "a video", Alpha: true, Samples: eightOrSixteen}, metadata: metadata.KindAspect}

// NotesForVideo tells of what a picture's file held that a video made from it does not.
func (w Writer) NotesForVideo(m *pixel.Image) []string {
	o, err := w.prepare(videoFrame, m, 1)
	if err != nil || m.SourceInfo.Extras == nil {
		return nil
	}
	return o.notes
}

// encodeJob is a picture on its way into a file, with what has been decided about it.
type encodeJob struct {
	Writer
	format          Format
	picture         *pixel.Image // in RGBA8 or RGBA16 exactly if samples are those
	source          *extras
	samples         pixel.SampleType
	space           colorspace.Space
	recolored       bool // the space is not the one that the source's colours are in
	grey            bool // one channel holds the colours
	opaque          bool
	exceedsIntegers bool // an array has numbers that 8 or 16 bits had to clip
	layered         bool // the picture goes back among the source's channels
	target          metadata.Destination
	metadata        metadata.Set
	notes           []string
}

func (o *encodeJob) note(format string, values ...any) {
	o.notes = remark.Add(o.notes, fmt.Sprintf(format, values...))
}

// prepare checks a picture for a file that has at least so many frames, and decides what the file gets.
func (w Writer) prepare(c *codec, m *pixel.Image, frames int) (*encodeJob, error) {
	if err := m.Size.Check(); err != nil {
		return nil, err
	}
	if samplesOf(m.Format).Format() != m.Format || len(m.Pix) != m.Size.Pixels()*m.Format.Bytes() {
		return nil, fmt.Errorf("%d bytes are not an RGBA picture of %v %v", len(m.Pix), m.Size, m.Format)
	}
	if w.Quality < 0 || w.Quality > 100 {
		return nil, fmt.Errorf("quality %d is not from 1 to 100", w.Quality)
	}

	o := &encodeJob{Writer: w, format: c.Format, picture: m, source: sourceOf(m), samples: m.Samples(), space: m.SourceInfo.Space}
	if m.Format != pixel.RGBA32F || !slices.Contains(c.Samples, o.samples) {
		o.samples = samplesOf(m.Format)
	}
	if !slices.Contains(c.Samples, o.samples) {
		return nil, fmt.Errorf("%s does not hold %v pixels", c.Name, m.Format)
	}
	if format := o.samples.Format(); !format.Floating() {
		o.picture = inFormat(m, format)
		largest := float32(o.samples.Largest())
		o.exceedsIntegers = m.SourceInfo.Whole && !m.Every(func(c [4]float32) bool { return slices.Min(c[:]) >= 0 && slices.Max(c[:]) <= largest })
	}
	o.grey = (m.SourceInfo.Grey || o.source.contents != nil && o.source.contents.chosen.grey()) && isGrey(o.picture)
	o.opaque = !c.Alpha || o.picture.Opaque()

	o.decideLayers()
	o.decideSpace()
	o.noteLostValues()
	o.target = metadata.Destination{
		Policy: w.Metadata, Format: c.Name, Holds: c.metadata, Width: m.Size.W, Height: m.Size.H,
		Resized:    o.resized(),
		Rearranged: o.rearranged(frames),
		Recolored:  o.recolored || o.source.inks,
	}
	set := o.source.metadata
	set.Resolution = set.Resolution.WithAspect(m.SourceInfo.Aspect)
	o.metadata = o.carry(&set)
	return o, nil
}

func (o *encodeJob) resized() bool { return o.picture.Size != o.source.size }

// rearranged reports whether a file of at least so many frames lays its samples out otherwise than the source.
func (o *encodeJob) rearranged(frames int) bool {
	sameFrames := (frames > 1) == (o.source.frames > 1) && (o.Frames == 0 || o.Frames == o.source.frames)
	sameChannels := o.grey == o.picture.SourceInfo.Grey && (o.layered || o.source.contents == nil || !o.source.contents.hasOthers())
	return o.source.reordered || o.format.Name != o.source.format || o.samples != o.source.samples || !sameFrames || !sameChannels
}

func (o *encodeJob) carry(set *metadata.Set) metadata.Set {
	carried, notes := set.Carry(o.target)
	o.notes = remark.Add(o.notes, notes...)
	return carried
}

// decideSpace compares the output's colour space with the source's. Where a layer of data is replaced, the colours around it keep theirs.
func (o *encodeJob) decideSpace() {
	before := o.source.space.Resolved(o.source.samples.Floating() || o.source.format == nameEXR)
	keepsColours := o.layered && o.source.contents.picksData()
	if keepsColours && !o.space.Tagged() && (o.format.Tags&colorspace.TagProfile != 0 || before.Transfer == colorspace.Linear) {
		o.space = o.source.space
	}
	floats := o.samples.Floating() || o.format.Name == nameEXR
	o.recolored = (keepsColours || !o.picture.SourceInfo.Data) && o.space.Resolved(floats) != before
}

// noteLostValues speaks of a type that does not keep the source's values. Colours in floats are converted for an integer file, which is no loss.
func (o *encodeJob) noteLostValues() {
	from := cmp.Or(o.source.samples, o.samples)
	fractions := isWide(from) && !from.Floating() && o.source.format != nameNumPy
	measured := isWide(from) || from.Floating() && o.picture.SourceInfo.Data
	var loss string
	switch {
	case from == o.samples:
		return
	case o.picture.SourceInfo.Whole:
		if !o.exceedsIntegers {
			return
		}
		loss = fmt.Sprintf("are clipped to the range from 0 to %d", o.samples.Largest())
	case fractions && o.samples.Floating():
		loss = "become fractions of their type's largest value"
	case fractions:
		loss = "are scaled from their type's whole range and rounded"
		if from.Signed() && !o.samples.Signed() {
			loss += ", and negative values become 0"
		}
	case o.ExactDepth || keepsApart(from, o.samples) || !measured:
		return
	case o.samples.Floating():
		loss = "are rounded"
	default:
		loss = "are rounded, and clipped to the range from 0 to 1"
	}
	o.note("%s gets %s, so the input's %s %s; a .tif or .npy output without --depth keeps them",
		o.format.Name, sampleTypes[o.samples].words, sampleTypes[from].words, loss)
}

// slots returns which of a pixel's red, green, blue and alpha are stored in a format that has grey.
func (o *encodeJob) slots() []int { return slotsOf(o.grey, o.opaque) }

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
