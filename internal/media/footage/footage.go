// Package footage gives one interface to every kind of input: a still, a picture file of several frames, a numbered
// sequence of files, or a video. Open describes an input as a Source, and a FrameReader decodes its frames.
package footage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/internal/sys/remark"
)

// Options say how an input is to be read.
type Options struct {
	Data  bool   // the values are not colours
	Layer string // the layer or bands that kernels get; empty for the file's main picture
}

// Source is an input whose kind and length are known, but whose pixels have not been read.
type Source struct {
	Options
	Path   string
	Frames int         // zero for a still
	Clip   *video.Clip // nil unless the source is a video
	Plays  int         // how many times it plays, if its format has a loop count; 0 stands for ever
	Pipe   bool        // it is a pipe, and so can be read only once
	Opaque bool        // its format has no alpha

	asFrames  *Source         // the source that AsVolume was called on, if this source is read as a volume
	clamped   *video.Clip     // Clip as it was opened, before any call of Unclamped
	durations []time.Duration // of an animated picture's frames
	pattern   frames.Pattern  // the names of a sequence's files
	numbers   *frames.Range   // the numbers of a sequence's files; nil for other sources
	notes     *remark.List
}

// Open finds out what a path holds, going by the contents and not by the extension. A path such as f%04d.png is taken
// for a sequence only if no file has that exact name.
func Open(ctx context.Context, path string, options Options) (*Source, error) {
	s := &Source{Path: path, Options: options, notes: new(remark.List)}
	info, err := os.Stat(path)
	pattern := frames.ParsePattern(path)
	if err != nil && pattern.Numbered() {
		numbers, err := pattern.Existing()
		s.pattern = pattern
		s.numbers = &numbers
		s.Frames = numbers.Count()
		return s, err
	}
	if err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		s.Pipe = true // examining a pipe would consume its data
		return s, nil
	}

	head, err := files.Head(path, files.HeadBytes)
	switch {
	case err != nil || len(head) == 0 || IsTable(path):
		return s, err
	case imagefile.Sniff(head):
		s.probePicture(head)
		return s, nil
	}
	return s, s.probeVideo(ctx, head)
}

// probePicture fills in what a picture file's header says. A damaged file is taken for a still, since decoding it gives
// the better error message.
func (s *Source) probePicture(head []byte) {
	if format, err := imagefile.OutputFormat(imagefile.ExtensionOf(head)); err == nil {
		s.Opaque = !format.Alpha && format.Lossy
	}
	if info, err := imagefile.Probe(s.Path); err == nil && info.Frames > 1 {
		s.Frames = info.Frames
		s.Plays = info.Plays
		s.durations = info.Durations
	}
}

// probeVideo fills in what ffprobe says. head is the start of the file, for naming an unknown format in the error.
func (s *Source) probeVideo(ctx context.Context, head []byte) error {
	clip, err := video.Probe(ctx, s.Path)
	unreadable := errors.Is(err, video.ErrNotVideo) || errors.Is(err, video.ErrNoFFmpeg)
	if unreadable && !video.HasExtension(s.Path) {
		_, unknownFormat := imagefile.Decode(head)
		return fmt.Errorf("cannot read %s: %w, or to a video that ffmpeg reads", s.Path, unknownFormat)
	}
	if err != nil {
		return err
	}

	s.Clip = clip
	s.clamped = clip
	s.Frames = clip.Frames
	s.Opaque = !clip.HasAlpha()
	if clip.HasLoopCount() {
		s.Plays = clip.Plays
	}
	return nil
}

// IsTable reports whether a file name is that of a .cube lookup table.
func IsTable(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".cube") }

// Unclamped returns a source whose frames keep a video's values outside 0..1 if unclamped is true, and clamp them if it
// is false. It returns s itself if nothing changes.
func (s *Source) Unclamped(unclamped bool) *Source {
	if s.Clip == nil {
		return s
	}
	clip := s.clamped
	if unclamped {
		clip = clip.Unclamped()
	}
	if clip.Format == s.Clip.Format {
		return s
	}
	other := *s
	other.Clip = clip
	return &other
}

// Paged reports whether the source is a single picture file with several frames, such as an animated PNG or a TIFF with
// several pages.
func (s *Source) Paged() bool { return s.Frames > 0 && s.Clip == nil && s.numbers == nil }

// Rate returns the mean number of frames a second, or zero if the source has no timing.
func (s *Source) Rate() float64 {
	if s.Clip != nil {
		return s.Clip.FPS
	}
	var total time.Duration
	for _, duration := range s.durations {
		total += duration
	}
	if total == 0 {
		return 0
	}
	return float64(len(s.durations)) / total.Seconds()
}

// Duration returns how long a frame is shown. The source's Rate must not be zero.
func (s *Source) Duration(frame int) time.Duration {
	if s.Clip != nil {
		return s.Clip.Duration(frame)
	}
	return s.durations[frame]
}

// Notes returns what the user should know about the frames that have been read. Each note names the file.
func (s *Source) Notes() []string {
	if s.Clip != nil {
		return s.Clip.Notes()
	}
	return s.notes.All()
}

func (s *Source) addNotes(texts ...string) {
	for _, text := range texts {
		s.notes.Add(s.Path + ": " + text)
	}
}

// Files returns the paths of the files that make up the source.
func (s *Source) Files() (paths []string) {
	s = s.AsVolume(false)
	if s.numbers == nil {
		return []string{s.Path}
	}
	for frame := range s.Frames {
		paths = append(paths, s.file(frame))
	}
	return paths
}

// file returns the path of the file that holds a frame.
func (s *Source) file(frame int) string {
	if s.numbers == nil {
		return s.Path
	}
	return s.pattern.Name(s.numbers.First + frame)
}

func (s *Source) open(frame int, pool *pixel.Pool) (*imagefile.File, error) {
	reader := imagefile.Reader{Data: s.Data, Layer: s.Layer, Volume: s.IsVolume(), Alloc: pool.Get}
	return reader.Open(s.file(frame))
}

func (s *Source) decodeFrame(file *imagefile.File, frame int) (*pixel.Image, error) {
	m, err := file.Frame(frame)
	if err == nil {
		s.addNotes(imagefile.Notes(m)...)
	}
	return m, err
}

// Decode reads a frame of a still or a sequence. Several goroutines may call it at once.
func (s *Source) Decode(frame int, pool *pixel.Pool) (*pixel.Image, error) {
	if s.IsVolume() {
		return s.decodeVolume(frame)
	}
	file, err := s.open(frame, pool)
	if err != nil {
		return nil, err
	}
	if file.Frames > 1 {
		s.addNotes("of several frames in a pipe or in one file of a sequence, only the first is read; " +
			"for them all, give that file to -i by its name or as -")
	}
	return s.decodeFrame(file, 0)
}

// First reads frame 0 of any source.
func (s *Source) First(ctx context.Context) (*pixel.Image, error) {
	reader := FrameReader{Source: s}
	defer reader.Close()
	return reader.Read(ctx, 0, new(pixel.Pool))
}
