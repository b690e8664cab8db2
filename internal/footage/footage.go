// Package footage opens an input, be it a still, a numbered sequence or a video.
package footage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/kernelscope/internal/files"
	"example.com/kernelscope/internal/frames"
	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/video"
)

// Source is an input whose kind and length are known. None of its pixels has been read.
type Source struct {
	Path   string
	Frames int         // zero for a still
	Clip   *video.Clip // nil unless it is a video
	Data   bool        // its values are not colours

	pattern frames.Pattern
	numbers *frames.Range // of a sequence's files
}

// Open finds out what a path holds, by content. A file of that very name outranks a sequence.
func Open(ctx context.Context, path string, data bool) (*Source, error) {
	s := &Source{Path: path, Data: data}
	info, err := os.Stat(path)
	if pattern := frames.Typed(path); err != nil && pattern.Numbered() {
		numbers, err := pattern.Existing()
		s.pattern, s.numbers, s.Frames = pattern, &numbers, numbers.Count()
		return s, err
	}
	if err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		return s, nil // a look at it would use it up
	}
	head, err := files.Head(path, files.HeadBytes)
	if err != nil || len(head) == 0 || imagefile.Sniff(head) || IsTable(path) {
		return s, err
	}
	if s.Clip, err = video.Probe(ctx, path); err == nil {
		s.Frames = s.Clip.Frames
	} else if (errors.Is(err, video.ErrNotVideo) || errors.Is(err, video.ErrNoFFmpeg)) && !video.Named(path) {
		_, unknown := imagefile.Decode(head)
		err = fmt.Errorf("cannot read %s: %w, or to a video that ffmpeg reads", path, unknown)
	}
	return s, err
}

// IsTable reports whether the name is that of a .cube table.
func IsTable(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".cube") }

// Files lists what the source is made of.
func (s *Source) Files() (paths []string) {
	for frame := range max(s.Frames, 1) {
		if paths = append(paths, s.file(frame)); s.numbers == nil {
			break
		}
	}
	return paths
}

func (s *Source) file(frame int) string {
	if s.numbers == nil {
		return s.Path
	}
	return s.pattern.Name(s.numbers.First + frame)
}

// Decode reads a frame of a still or a sequence. It is safe on many goroutines at once.
func (s *Source) Decode(frame int, pool *pixel.Pool) (*pixel.Image, error) {
	return imagefile.Reader{Data: s.Data, Alloc: pool.Get}.Read(s.file(frame))
}

// First reads frame 0 of any source.
func (s *Source) First(ctx context.Context) (*pixel.Image, error) {
	if s.Clip == nil {
		return s.Decode(0, new(pixel.Pool))
	}
	reel := Reel{Source: s}
	defer reel.Close()
	return reel.Read(ctx, 0, new(pixel.Pool))
}

// longestSkip is the most frames that are quicker to decode and drop than to seek past.
const longestSkip = 30

// Reel reads a video's frames, most quickly in rising order.
type Reel struct {
	Source *Source
	reader *video.Reader
	next   int
}

// Read returns a frame, and passes over any between it and the last.
func (r *Reel) Read(ctx context.Context, frame int, pool *pixel.Pool) (m *pixel.Image, err error) {
	clip := r.Source.Clip
	if r.reader == nil {
		if r.reader, err = clip.Open(ctx, frame); err != nil {
			return nil, err
		}
		r.next = frame
	}
	m = pool.Get(clip.Size, clip.Format)
	for m.Origin.Data = r.Source.Data; r.next <= frame && err == nil; r.next++ {
		err = r.reader.Read(m)
	}
	return m, err
}

// Seek returns any frame of any source, as for a timeline.
func (r *Reel) Seek(ctx context.Context, frame int, pool *pixel.Pool) (*pixel.Image, error) {
	if r.Source.Clip == nil {
		return r.Source.Decode(frame, pool)
	}
	if frame < r.next || frame > r.next+longestSkip {
		r.Close()
	}
	m, err := r.Read(ctx, frame, pool)
	if err != nil {
		r.Close()
	}
	return m, err
}

// Close stops the decoder.
func (r *Reel) Close() {
	if r.reader != nil {
		r.reader.Close()
		r.reader = nil
	}
}
