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

// result is one output of a shot in mapped memory or in a picture. With neither it marks the end of the shot's run.
type result struct {
	shot    *shot
	output  int
	leads   bool        // it is the first of its shot, and stands for it in the progress
	head    pixel.Image // without pixels
	from    *transfer
	picture *pixel.Image
}

func (r *result) ends() bool { return r.from == nil && r.picture == nil }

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
		picture := res.picture
		if picture == nil {
			picture = w.pool.Get(res.head.Size, res.head.Format)
			copy(picture.Pix, res.from.Bytes)
			res.from.giveBack()
		}
		picture.Origin = res.head.Origin
		if w.job.Alpha == video.AlphaDrop {
			picture.MakeOpaque()
		}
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
	f := r.film(res.output)
	before, done := f.last, make(chan struct{})
	f.last = done
	return func(picture *pixel.Image) {
		defer close(done)
		<-before
		if r.failure() == nil && f.Writer == nil {
			w.fail(r, w.startVideo(ctx, r, res.output, picture))
		}
		if r.failure() == nil {
			w.fail(r, f.Write(picture))
		}
	}
}

func (r *run) film(output int) *film {
	if r.videos == nil {
		r.videos = make([]film, len(r.outputs))
	}
	f := &r.videos[output]
	if f.last == nil {
		f.last = make(chan struct{})
		close(f.last)
	}
	return f
}

// startVideo starts an encoder. Where no clip says whether there is alpha, the first frame does.
func (w *writer) startVideo(ctx context.Context, r *run, output int, first *pixel.Image) (err error) {
	spec := video.Spec{
		Size: first.Size, Format: first.Format, FPS: r.fps, Source: r.clip(), First: r.frames.First, Count: r.frames.Count(), Retime: r.retimed,
		Alpha: w.job.Alpha,
	}
	if spec.Alpha == video.AlphaAuto && spec.Source == nil && !imagefile.Opaque(first) {
		spec.Alpha = video.AlphaKeep
	}
	r.videos[output].Writer, err = video.Create(ctx, r.outputs[output].Name(0), spec)
	return err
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
