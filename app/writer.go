package app

import (
	"context"
	"sync"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// Gate lets a program exit at any moment without leaving a file half written.
type Gate struct{ lock sync.RWMutex }

// Shut waits for the pictures that are being written, removes the videos, and lets no other file start.
func (g *Gate) Shut() {
	g.lock.Lock()
	files.Abandon()
}

// result is one output of a shot: in mapped memory, in a picture, or a buffer's numbers. With none it marks the end of the shot's run.
type result struct {
	shot     *shot
	output   int
	counts   bool // it is the first of its shot, and stands for it in the progress
	size     pixel.Size
	encoding outputEncoding
	from     *transfer
	picture  *pixel.Image
	numbers  *bufferContents
}

func (r *result) ends() bool { return r.from == nil && r.picture == nil && r.numbers == nil }

// writer encodes frames on other cores while the next ones render.
type writer struct {
	*errand
	busy sync.WaitGroup
}

// write is called in the order of the frames.
func (w *writer) write(ctx context.Context, res result) {
	r := res.shot.run
	frame := res.shot.frame
	o := r.outputs[res.output]
	previous := o.previous
	done := make(chan struct{})
	o.previous = done
	r.writing.Add(1)
	r.blank.looking.Add(1)
	w.busy.Go(func() {
		defer res.shot.leave(w.budget)
		defer r.writing.Done()
		defer close(done)
		picture := w.takePicture(res)
		r.blank.looking.Done()

		if o.takes == allFramesInOne {
			r.fail(frame, w.addToSink(ctx, res, picture, previous))
		} else {
			r.fail(frame, w.saveFile(ctx, res, picture))
		}
		if picture != nil {
			w.pool.Put(picture)
		}
		if res.counts && r.reaches(frame) {
			w.progress(r, 1)
		}
	})
}

// takePicture returns a result's pixels, or nil for a buffer.
func (w *writer) takePicture(res result) *pixel.Image {
	if res.numbers != nil {
		return nil
	}
	picture := res.picture
	if picture == nil {
		picture = w.pool.Get(res.size, res.encoding.format)
		copy(picture.Pix, res.from.Bytes)
		res.from.giveBack()
	}
	if w.job.Options.Alpha == video.AlphaDrop {
		picture.MakeOpaque()
	}
	if res.output == 0 {
		res.shot.run.blank.see(picture, res.shot.last)
	}
	return picture
}

// saveFile writes a picture or a buffer that has a file of its own.
func (w *writer) saveFile(ctx context.Context, res result, picture *pixel.Image) (err error) {
	w.cores.takeToEncode()
	defer w.cores.giveBack()
	if gate := w.job.Files; gate != nil {
		gate.lock.RLock()
		defer gate.lock.RUnlock()
	}
	r := res.shot.run
	frame := res.shot.frame
	if !r.reaches(frame) {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}

	var notes []string
	name := r.outputs[res.output].Name(frame)
	if res.numbers != nil {
		err = imagefile.WriteArray(name, res.numbers.columns, res.numbers.samples, res.numbers.data)
	} else {
		notes, err = res.encoding.savePicture(name, picture, w.job.Options)
	}
	if err == nil {
		r.warn(notes...)
		r.noteWritten(res.output, frame)
	}
	return err
}

// addToSink waits until previous is closed, unless that is nil.
func (w *writer) addToSink(ctx context.Context, res result, picture *pixel.Image, previous <-chan struct{}) (err error) {
	r := res.shot.run
	o := r.outputs[res.output]
	frame := sinkFrame{number: res.shot.frame, picture: picture, encoding: res.encoding}
	frame.opaque = o.Video() && picture.Opaque()
	frame.showsThrough = o.Video() && !frame.opaque && res.encoding.showsThroughAlpha(picture, w.job.Options)
	r.warn(res.encoding.noteOnMask(picture))
	if previous != nil {
		<-previous
	}
	if r.failed() {
		return nil
	}
	if o.sink == nil {
		o.sink, err = r.openSink(ctx, o, picture, res.encoding, w.job.Options)
		if err != nil {
			return err
		}
	}
	return o.sink.add(frame)
}

// finish closes a run once its frames are written.
func (w *writer) finish(ctx context.Context, r *run) {
	w.busy.Go(func() {
		r.writing.Wait()
		if ctx.Err() != nil { // which may have kept some of them from being written
			return
		}
		w.errand.finish(r)
		w.progress(r, r.count-r.counted)
	})
}

func (w *writer) wait() { w.busy.Wait() }
