package app

import (
	"context"
	"sync"

	"example.com/kernelscope/internal/files"
	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/video"
)

// Gate lets a program exit at any moment without leaving a file half written.
type Gate struct{ lock sync.RWMutex }

// Shut waits for the pictures that are being written, removes the videos, and lets no other file start.
func (g *Gate) Shut() {
	g.lock.Lock()
	files.Abandon()
}

// result is one output of a shot in mapped memory. Without that memory it marks the end of the shot's run.
type result struct {
	shot   *shot
	output int
	leads  bool        // it is the first of its shot, and stands for it in the progress
	head   pixel.Image // without pixels
	from   *transfer
}

// writer encodes frames on other cores while the next ones render.
type writer struct {
	*errand
	busy sync.WaitGroup
}

func (w *writer) write(ctx context.Context, res result) {
	r, save := res.shot.run, w.saver(ctx, res)
	r.writing.Add(1)
	r.blank.looking.Add(1)
	w.busy.Go(func() {
		defer res.shot.leave(w.budget)
		defer r.writing.Done()
		picture := w.pool.Get(res.head.Size, res.head.Format)
		picture.Origin = res.head.Origin
		copy(picture.Pix, res.from.Bytes)
		res.from.giveBack()
		if res.output == 0 {
			r.blank.see(picture, res.shot.last)
		}
		r.blank.looking.Done()
		save(picture)
		w.pool.Put(picture)
		if res.leads && r.failure() == nil {
			w.progress(r, 1)
		}
	})
}

// saver is called in the order of the frames, and what it returns in any.
func (w *writer) saver(ctx context.Context, res result) func(*pixel.Image) {
	r, o := res.shot.run, res.shot.run.outputs[res.output]
	if !o.Video() {
		return func(picture *pixel.Image) {
			w.cores.takeToEncode()
			defer w.cores.giveBack()
			if gate := w.job.Files; gate != nil {
				gate.lock.RLock()
				defer gate.lock.RUnlock()
			}
			if ctx.Err() == nil && r.failure() == nil {
				w.fail(r, imagefile.Write(o.Name(res.shot.frame), picture))
			}
		}
	}
	f := r.videos[res.output]
	before, done := f.last, make(chan struct{})
	f.last = done
	return func(picture *pixel.Image) {
		defer close(done)
		<-before
		if r.failure() == nil {
			w.fail(r, f.Write(picture))
		}
	}
}

// startVideo starts the encoder of an output that is a video, at its first frame.
func (r *run) startVideo(ctx context.Context, output int, head pixel.Image) error {
	if r.videos == nil {
		r.videos = make([]*film, len(r.outputs))
	}
	name := r.outputs[output].Name(0)
	if !r.outputs[output].Video() || r.videos[output] != nil {
		return nil
	}
	encoder, err := video.Create(ctx, name, video.Spec{
		Size: head.Size, Format: head.Format, FPS: r.fps, Source: r.clip(), First: r.frames.First, Count: r.frames.Count(), Retime: r.retimed,
	})
	if err != nil {
		return err
	}
	r.videos[output] = &film{encoder, make(chan struct{})}
	close(r.videos[output].last)
	return nil
}

// finish closes a run once its frames are written.
func (w *writer) finish(r *run) {
	w.busy.Go(func() {
		r.writing.Wait()
		r.finish()
		if err := r.failure(); err != nil {
			w.fail(r, err)
			w.announce(r)
			w.progress(r, r.count-r.counted)
		}
	})
}

func (w *writer) wait() { w.busy.Wait() }
