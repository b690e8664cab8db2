package headless

import (
	"context"
	"sync"
	"sync/atomic"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/footage"
)

// inputFrame is one frame of a task, with its decoded inputs.
type inputFrame struct {
	task        *task
	number      int
	first, last bool // Whether the frame is the task's first, and its last.

	pictures    []*pixel.Image // By input. A picture is nil if it is the same as in the frame before.
	translucent []bool         // By input, for the inputs that have a picture.
	decoding    sync.WaitGroup

	uploads []*stagingBuffer // By input, for the inputs that move.
	staging sync.WaitGroup

	// users counts the frameRunner and each encoder of the frame's results. The last of them releases the frame's budget.
	users atomic.Int32
}

func (f *inputFrame) release(budget *frameBudget) {
	if f.users.Add(-1) == 0 {
		budget.release()
	}
}

// stillDecoder decodes an input that is the same in every frame of every task. It decodes only once.
type stillDecoder func() (*pixel.Image, error)

// decodeQueue decodes frames ahead of the device, and delivers them in order.
type decodeQueue struct {
	frames chan *inputFrame // Frames whose pictures are ready. It is closed after the last frame.

	state   *jobState
	pending chan *inputFrame // Frames whose pictures may still be being decoded.
	stills  []stillDecoder   // By input. It is nil for an input that moves.

	// If all inputs are clamped alike, decoding need not wait until the kernels are bound.
	clampedAlike, allUnclamped bool

	bound     chan struct{} // It is closed once the kernels are bound, and the two fields below are set.
	hasState  bool
	unclamped []bool // By input.
}

// startDecoding also marks the workspace's inputs that move. The first input of a job with Each moves from file to file.
func startDecoding(ctx context.Context, state *jobState, w *workspace.Workspace) *decodeQueue {
	q := &decodeQueue{
		state:   state,
		frames:  make(chan *inputFrame, maxStagedFrames),
		pending: make(chan *inputFrame, state.budget.maxFrames),
		stills:  make([]stillDecoder, len(w.Inputs)),
		bound:   make(chan struct{}),
	}
	q.allUnclamped, q.clampedAlike = w.UnclampedForAll()

	firstTask := state.tasks[0]
	for i, source := range firstTask.sources {
		w.Inputs[i].Moves = i == 0 && firstTask.file != "" || source.Frames > 0
		if !w.Inputs[i].Moves {
			q.stills[i] = sync.OnceValues(func() (*pixel.Image, error) { return source.Decode(0, new(pixel.Pool)) })
		}
	}

	go q.decodeTasks(ctx)
	go func() {
		defer close(q.frames)
		for frame := range q.pending {
			frame.decoding.Wait()
			q.frames <- frame
		}
	}()
	return q
}

// kernelsBound tells the queue whether frames build on earlier frames, which must then run too, and which inputs keep a
// video's values outside 0..1.
func (q *decodeQueue) kernelsBound(hasState bool, unclamped []bool) {
	q.hasState = hasState
	q.unclamped = unclamped
	close(q.bound)
}

// waitForKernels waits for kernelsBound. It reports false if the job has ended first.
func (q *decodeQueue) waitForKernels(ctx context.Context) bool {
	select {
	case <-q.bound:
		return true
	case <-ctx.Done():
		return false
	}
}

// drain waits until the queue has stopped. Either all frames must have been taken, or the context must have ended.
func (q *decodeQueue) drain() {
	for frame := range q.frames {
		frame.release(q.state.budget)
	}
}

func (q *decodeQueue) decodeTasks(ctx context.Context) {
	defer close(q.pending)
	for _, t := range q.state.tasks {
		switch {
		case ctx.Err() != nil:
			return
		case t.outcome != nil:
		case t.failed() || t.framesToWrite == 0:
			q.state.finishTask(t)
		default:
			q.decodeTask(ctx, t)
		}
	}
}

func (q *decodeQueue) decodeTask(ctx context.Context, t *task) {
	readers := make([]footage.FrameReader, len(t.sources))
	decoded := make([]int, len(t.sources)) // By input, the frame of the footage that was decoded last.
	for i, source := range t.sources {
		readers[i].Source = q.withClamping(ctx, i, source)
		decoded[i] = workspace.NoFrame
		defer readers[i].Close()
	}

	// If some frames are not written, a graph with state must still run through all frames from 0.
	number := t.frames.First
	if t.framesToWrite <= t.frames.Last {
		if !q.waitForKernels(ctx) {
			return
		}
		if q.hasState {
			number = 0
		}
	}

	left := t.framesToWrite
	first := true
	for ; left > 0 && ctx.Err() == nil; number++ {
		if t.writesAny(number) {
			left--
		} else if !q.hasState {
			continue
		}
		q.state.budget.acquire()
		if !t.reaches(number) {
			left = 0
		}

		frame := &inputFrame{task: t, number: number, first: first, last: left == 0}
		frame.pictures = make([]*pixel.Image, len(t.sources))
		frame.translucent = make([]bool, len(t.sources))
		frame.users.Store(1)
		for i, source := range t.sources {
			wanted := min(number, max(source.Frames-1, 0))
			if wanted != decoded[i] && t.reaches(number) {
				decoded[i] = wanted
				q.decode(ctx, frame, i, wanted, &readers[i])
			}
		}
		q.pending <- frame
		first = false
	}
}

// withClamping returns an input's footage as the kernels that read it need it.
func (q *decodeQueue) withClamping(ctx context.Context, input int, source *footage.Source) *footage.Source {
	if source.Clip != nil && !q.clampedAlike && q.waitForKernels(ctx) {
		return source.Unclamped(q.unclamped[input])
	}
	return source.Unclamped(q.allUnclamped)
}

// decode reads one picture of a frame. A video or a paged picture must be read in order, so it is read at once. Any other
// file is read on another core.
func (q *decodeQueue) decode(ctx context.Context, frame *inputFrame, input, footageFrame int, reader *footage.FrameReader) {
	state := q.state
	still := q.stills[input]
	store := func(picture *pixel.Image, err error) {
		if err != nil {
			if still != nil { // No task can do without this input.
				state.cancel(err)
			}
			frame.task.fail(frame.number, err)
			return
		}
		frame.pictures[input] = picture
		frame.translucent[input] = workspace.IsTranslucent(reader.Source, picture)
		if still == nil {
			state.budget.noteSize(picture.Bytes() * len(frame.pictures))
		}
	}

	if reader.Source.Clip != nil || reader.Source.Paged() {
		store(reader.Read(ctx, footageFrame, &state.pool))
		return
	}
	state.cores.acquireForDecoding()
	frame.decoding.Go(func() {
		defer state.cores.release()
		if still != nil {
			store(still())
		} else {
			store(reader.Source.Decode(footageFrame, &state.pool))
		}
	})
}
