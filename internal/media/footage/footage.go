// Package footage opens an input, be it a still, a picture file of several frames, a numbered sequence or a video.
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
	Data  bool   // its values are not colours
	Layer string // the layer or bands that kernels get; empty for the file's main picture
}

// Source is an input whose kind and length are known. None of its pixels has been read.
type Source struct {
	Options
	Path   string
	Frames int         // zero for a still
	Clip   *video.Clip // nil unless it is a video
	Plays  int         // how often it plays, if its format has a loop count; 0 stands for ever
	Pipe   bool        // it can be read only once
	Opaque bool        // its format has no alpha

	clamped   *video.Clip     // Clip as it was opened
	durations []time.Duration // of an animated picture's frames
	pattern   frames.Pattern
	numbers   *frames.Range // of a sequence's files
	notes     *remark.List
}

// Open finds out what a path holds, by content. A file of that very name outranks a sequence.
func Open(ctx context.Context, path string, options Options) (*Source, error) {
	s := &Source{Path: path, Options: options, notes: new(remark.List)}
	info, err := os.Stat(path)
	if pattern := frames.Typed(path); err != nil && pattern.Numbered() {
		numbers, err := pattern.Existing()
		s.pattern = pattern
		s.numbers = &numbers
		s.Frames = numbers.Count()
		return s, err
	}
	if err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		s.Pipe = true // a look at it would use it up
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

// probePicture takes a damaged file for a still, since decoding it says better what is wrong.
func (s *Source) probePicture(head []byte) {
	if format, err := imagefile.Describe(imagefile.EndingOf(head)); err == nil {
		s.Opaque = !format.Alpha && format.Lossy
	}
	if info, err := imagefile.Probe(s.Path); err == nil && info.Frames > 1 {
		s.Frames = info.Frames
		s.Plays = info.Plays
		s.durations = info.Durations
	}
}

func (s *Source) probeVideo(ctx context.Context, head []byte) error {
	clip, err := video.Probe(ctx, s.Path)
	if (errors.Is(err, video.ErrNotVideo) || errors.Is(err, video.ErrNoFFmpeg)) && !video.Named(s.Path) {
		_, unknown := imagefile.Decode(head)
		return fmt.Errorf("cannot read %s: %w, or to a video that ffmpeg reads", s.Path, unknown)
	}
	if err != nil {
		return err
	}
	s.Clip = clip
	s.clamped = clip
	s.Frames, s.Opaque = clip.Frames, !clip.HasAlpha()
	if clip.Loops() {
		s.Plays = clip.Plays
	}
	return nil
}

// IsTable reports whether the name is that of a .cube table.
func IsTable(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".cube") }

// Unclamped returns a source whose frames keep a video's values outside 0..1, or one whose frames do not. It may be s itself.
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

// Paged reports whether the source is one picture file of several frames, such as an animated PNG or a TIFF of several pages.
func (s *Source) Paged() bool { return s.Frames > 0 && s.Clip == nil && s.numbers == nil }

// Rate is the mean number of frames a second, or zero if the source has no timing.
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

// Duration is how long a frame is shown. It needs a source that has a Rate.
func (s *Source) Duration(frame int) time.Duration {
	if s.Clip != nil {
		return s.Clip.Duration(frame)
	}
	return s.durations[frame]
}

// Notes lists what the user should know about the frames that have been read. Each note names the file.
func (s *Source) Notes() []string {
	if s.Clip != nil {
		return s.Clip.Notes()
	}
	return s.notes.All()
}

func (s *Source) note(texts ...string) {
	for _, text := range texts {
		s.notes.Add(s.Path + ": " + text)
	}
}

// Files lists what the source is made of.
func (s *Source) Files() (paths []string) {
	if s.numbers == nil {
		return []string{s.Path}
	}
	for frame := range s.Frames {
		paths = append(paths, s.file(frame))
	}
	return paths
}

func (s *Source) file(frame int) string {
	if s.numbers == nil {
		return s.Path
	}
	return s.pattern.Name(s.numbers.First + frame)
}

func (s *Source) open(frame int, pool *pixel.Pool) (*imagefile.File, error) {
	return imagefile.Reader{Data: s.Data, Layer: s.Layer, Alloc: pool.Get}.Open(s.file(frame))
}

func (s *Source) decodeFrame(file *imagefile.File, frame int) (*pixel.Image, error) {
	m, err := file.Frame(frame)
	if err == nil {
		s.note(imagefile.Notes(m)...)
	}
	return m, err
}

// Decode reads a frame of a still or a sequence. It is safe on many goroutines at once.
func (s *Source) Decode(frame int, pool *pixel.Pool) (*pixel.Image, error) {
	file, err := s.open(frame, pool)
	if err != nil {
		return nil, err
	}
	if file.Frames > 1 {
		s.note("of several frames in a pipe or in one file of a sequence, only the first is read; for them all, give that file to -i by its name or as -")
	}
	return s.decodeFrame(file, 0)
}

// First reads frame 0 of any source.
func (s *Source) First(ctx context.Context) (*pixel.Image, error) {
	reel := FrameReader{Source: s}
	defer reel.Close()
	return reel.Read(ctx, 0, new(pixel.Pool))
}
