package headless

import (
	"context"
	"fmt"
	"sync"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// WriteGate lets a program exit at any moment without leaving a file half written.
type WriteGate struct{ lock sync.RWMutex }

// Shut waits for the pictures that are being written, removes the unfinished videos, and lets no other file start.
func (g *WriteGate) Shut() {
	g.lock.Lock()
	files.AbandonPending()
}

// result is one output of one frame. Its data is in exactly one of staging, picture and numbers. A result without data marks
// the end of the frame's task.
type result struct {
	frame            *inputFrame
	output           int
	countsAsProgress bool // It is the frame's first result.
	size             pixel.Size
	encoding         encode.Encoding

	staging *stagingBuffer
	picture *pixel.Image
	numbers *outputNumbers
}

func (r *result) endsTask() bool { return r.staging == nil && r.picture == nil && r.numbers == nil }

// resultWriter encodes results on other cores while the next frames run.
type resultWriter struct {
	state *jobState
	busy  sync.WaitGroup
}

// write must be called in the order of the frames.
func (w *resultWriter) write(ctx context.Context, res result) {
	t := res.frame.task
	frame := res.frame.number
	o := t.outputs[res.output]
	previousFrame := o.previousFrame
	done := make(chan struct{})
	o.previousFrame = done
	t.writing.Add(1)
	t.blank.scanning.Add(1)

	w.busy.Go(func() {
		defer res.frame.release(w.state.budget)
		defer t.writing.Done()
		defer close(done)
		picture := w.takePicture(res)
		t.blank.scanning.Done()

		if o.takes == allFramesInOne {
			t.fail(frame, w.addToSink(ctx, res, picture, previousFrame))
		} else {
			t.fail(frame, w.saveFile(ctx, res, picture))
		}
		if picture != nil {
			w.state.pool.Put(picture)
		}
		if res.countsAsProgress && t.reaches(frame) {
			w.state.addProgress(t, 1)
		}
	})
}

// takePicture returns a result's pixels, or nil for numbers. It frees the result's staging buffer.
func (w *resultWriter) takePicture(res result) *pixel.Image {
	if res.numbers != nil {
		return nil
	}
	picture := res.picture
	if picture == nil {
		picture = w.state.pool.Get(res.size, res.encoding.Format)
		copy(picture.Pix, res.staging.Bytes)
		res.staging.release()
	}

	if w.state.job.Options.Alpha == video.AlphaDrop {
		picture.MakeOpaque()
	}
	if res.output == 0 {
		res.frame.task.blank.scan(picture, res.frame.last)
	}
	return picture
}

// saveFile writes a picture or a buffer that has a file of its own.
func (w *resultWriter) saveFile(ctx context.Context, res result, picture *pixel.Image) (err error) {
	job := w.state.job
	w.state.cores.acquireForEncoding()
	defer w.state.cores.release()
	if job.Gate != nil {
		job.Gate.lock.RLock()
		defer job.Gate.lock.RUnlock()
	}

	t := res.frame.task
	frame := res.frame.number
	if !t.reaches(frame) {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}

	var notes []string
	name := t.outputs[res.output].Name(frame)
	switch {
	case res.numbers != nil:
		notes, err = res.numbers.save(name, job.Options.Depth)
	case picture.Size.IsVolume() && t.numbersSlices(res.output, job.Span):
		notes, err = w.saveSlices(res, picture)
	default:
		notes, err = res.encoding.SavePicture(name, picture, job.Options)
	}
	if err == nil {
		t.warn(notes...)
		t.noteWritten(res.output, frame)
	}
	return err
}

// addToSink adds a frame to a video or an animation, once previousFrame is closed. That channel is nil for the first frame.
func (w *resultWriter) addToSink(ctx context.Context, res result, picture *pixel.Image, previousFrame <-chan struct{}) (err error) {
	options := w.state.job.Options
	t := res.frame.task
	o := t.outputs[res.output]
	if o.IsVideo() && picture.Size.IsVolume() {
		t.warn(imagefile.MosaicNote("a video", picture.Size)...)
		picture, err = picture.Mosaic()
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", o.Name(0), err)
		}
	}
	frame := sinkFrame{number: res.frame.number, picture: picture, encoding: res.encoding}
	if o.IsVideo() {
		frame.opaque = picture.Opaque()
		frame.needsBackground = !frame.opaque && res.encoding.NeedsBackground(picture, options)
	}
	t.warn(res.encoding.MaskNote(picture))

	if previousFrame != nil {
		<-previousFrame
	}
	if t.failed() {
		return nil
	}
	if o.sink == nil {
		o.sink, err = t.openSink(ctx, o, frame, options)
		if err != nil {
			return err
		}
	}
	return o.sink.add(frame)
}

// finishTask ends a task once all of its frames are written.
func (w *resultWriter) finishTask(ctx context.Context, t *task) {
	w.busy.Go(func() {
		t.writing.Wait()
		if ctx.Err() != nil { // The end of the job may have kept some frames from being written.
			return
		}
		w.state.finishTask(t)
		w.state.addProgress(t, t.framesToWrite-t.framesCounted)
	})
}

func (w *resultWriter) wait() { w.busy.Wait() }
