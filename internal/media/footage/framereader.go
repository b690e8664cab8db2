package footage

import (
	"context"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
)

// longestSkip is the largest number of frames that are quicker to decode and drop than to seek past.
const longestSkip = 30

// FrameReader reads the frames of any Source. For a video or a paged picture, increasing order is the fastest.
type FrameReader struct {
	Source *Source
	pages  *imagefile.File // the open file of a paged picture
	reader *video.Reader   // the running decoder of a video
	next   int             // the frame that reader gives next
}

// Read returns a frame. In a video it decodes and drops the frames since the previous call, and it cannot go back.
func (r *FrameReader) Read(ctx context.Context, frame int, pool *pixel.Pool) (*pixel.Image, error) {
	switch {
	case r.Source.Clip != nil:
		return r.readVideo(ctx, frame, pool)
	case r.Source.Paged():
		return r.readPage(frame, pool)
	}
	return r.Source.Decode(frame, pool)
}

func (r *FrameReader) readPage(frame int, pool *pixel.Pool) (m *pixel.Image, err error) {
	if r.pages == nil {
		r.pages, err = r.Source.open(0, pool)
		if err != nil {
			return nil, err
		}
	}
	return r.Source.decodeFrame(r.pages, frame)
}

func (r *FrameReader) readVideo(ctx context.Context, frame int, pool *pixel.Pool) (m *pixel.Image, err error) {
	clip := r.Source.Clip
	if r.reader == nil {
		r.reader, err = clip.Open(ctx, frame)
		if err != nil {
			return nil, err
		}
		r.next = frame
	}

	m = pool.Get(clip.Size, clip.Format)
	for ; r.next <= frame && err == nil; r.next++ {
		err = r.reader.Read(m)
	}
	m.SourceInfo = clip.SourceInfo()
	m.SourceInfo.Data = r.Source.Data
	return m, err
}

// Seek is like Read, but takes frames in any order, as when the user scrubs a timeline.
func (r *FrameReader) Seek(ctx context.Context, frame int, pool *pixel.Pool) (*pixel.Image, error) {
	if r.reader != nil && (frame < r.next || frame > r.next+longestSkip) {
		r.Close()
	}
	m, err := r.Read(ctx, frame, pool)
	if err != nil {
		r.Close()
	}
	return m, err
}

// Close stops the decoder.
func (r *FrameReader) Close() {
	if r.reader != nil {
		r.reader.Close()
	}
	r.reader = nil
	r.pages = nil
}
