package footage

import (
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
)

// IsVolume reports whether the source is read as AsVolume describes.
func (s *Source) IsVolume() bool { return s.asFrames != nil }

// AsVolume returns a source that gives its pages, its numbered files or its array as one volume, or with false as frames again.
// A sequence of files that each hold a volume keeps its frames, and so does a video. It returns s itself if nothing changes.
func (s *Source) AsVolume(volume bool) *Source {
	switch {
	case volume == s.IsVolume() || s.Clip != nil:
		return s
	case !volume:
		return s.asFrames
	}

	other := *s
	other.asFrames = s
	other.durations = nil
	if s.numbers == nil || !holdsVolume(s.file(0)) {
		other.Frames = 0
	}
	return &other
}

func holdsVolume(path string) bool {
	info, err := imagefile.Probe(path)
	return err == nil && (info.Frames > 1 || info.HasDepth)
}

// decodeVolume is Decode for a volume. A file with a single picture gives that picture.
func (s *Source) decodeVolume(frame int) (*pixel.Image, error) {
	if s.numbers != nil && s.Frames == 0 {
		return imagefile.StackSlices(s.Path, s.numbers.Count(), func(z int) (*pixel.Image, error) { return s.asFrames.Decode(z, new(pixel.Pool)) })
	}

	file, err := s.open(frame, new(pixel.Pool))
	switch {
	case err != nil:
		return nil, err
	case file.Frames == 1 && !file.HasDepth:
		return s.decodeFrame(file, 0)
	}
	return imagefile.StackSlices(s.file(frame), file.Frames, func(z int) (*pixel.Image, error) { return s.decodeFrame(file, z) })
}
