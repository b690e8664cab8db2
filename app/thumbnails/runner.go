package thumbnails

import (
	_ "embed"
	"errors"
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/render"
)

const (
	// While the picture plays, the worker rests this many times as long as its kernels have run.
	restWhilePlaying = 9
	// A graph is not run again for thumbnails if the window's frame is slower, or if it would need more memory, than this.
	maxFrameTime = 2 * time.Second
	maxBytes     = 1 << 30
	timeout      = 5 * time.Second
)

//go:embed thumbnail.cl
var kernelText string

var errNotRepeatable = errors.New("the graph cannot run a second time")

// backgroundRunner runs the nodes that are not viewed, and shrinks their pictures.
type backgroundRunner struct {
	deps    Dependencies
	workers *isolation.WorkerSupervisor
	engine  *engine.Engine              // It is nil until the first run.
	kernels *workspace.ThumbnailKernels // It is nil until they have been built.

	busy     bool
	failed   bool      // The last run has given no pictures.
	serial   int       // The serial of the window's frame at the last run.
	restEnds time.Time // When the next run may start, if the picture is playing.
}

func newRunner(deps Dependencies) backgroundRunner {
	main := deps.Engine
	return backgroundRunner{deps: deps, workers: isolation.NewWorkerSupervisor(compute.Number(main.Bridge.CL.Device), isolation.ShaderBuildOptionsOf(main.GL))}
}

// update starts a run if the window has shown a frame since the last one. onDone gets a texture for each node, or nil if the
// run has failed.
func (r *backgroundRunner) update(onDone func([]*workspace.Node, []*render.Texture)) {
	player := r.deps.Player
	shown := player.Shown()
	if r.busy || shown.Serial == r.serial || player.Animating() && time.Now().Before(r.restEnds) {
		return
	}
	nodes := r.deps.Document.RepeatableNodes()
	if !r.deps.Engine.FrontSize().IsVolume() {
		nodes = slices.DeleteFunc(nodes, func(n *workspace.Node) bool { return n == shown.Node })
	}

	finish := func(textures []*render.Texture) {
		r.busy = false
		r.serial = shown.Serial
		r.failed = textures == nil
		onDone(nodes, textures)
	}
	switch {
	case len(nodes) == 0:
		r.serial = shown.Serial
	case shown.KernelTime > maxFrameTime:
		finish(nil)
	case r.kernels == nil:
		r.buildKernels(func() { finish(nil) })
	default:
		r.run(nodes, finish)
	}
}

func (r *backgroundRunner) buildKernels(onFailure func()) {
	r.busy = true
	r.deps.Loop.Background(func() func() {
		kernels, err := bindKernels(r.workers.Kernels)
		if err != nil {
			return onFailure
		}
		return func() {
			r.busy = false
			r.kernels = kernels
		}
	})
}

func bindKernels(compile workspace.Compiler) (k *workspace.ThumbnailKernels, err error) {
	k = &workspace.ThumbnailKernels{Size: maxSize}
	if k.Source, err = (source.Options{}).LoadText(source.BuiltInPrefix+"thumbnail", kernelText); err != nil {
		return nil, err
	}
	signatures, err := compile(k.Source)
	if err != nil {
		return nil, err
	}
	if k.ForPicture, err = binding.Bind(k.Source.Name(), signatures, "thumbnail"); err != nil {
		return nil, err
	}
	k.ForVolume, err = binding.Bind(k.Source.Name(), signatures, "volume_thumbnail")
	return k, err
}

func (r *backgroundRunner) run(nodes []*workspace.Node, finish func([]*render.Texture)) {
	started := time.Now()
	w := r.deps.Document.WithThumbnails(nodes, *r.kernels)
	if err := r.prepare(w, len(nodes)); err != nil {
		r.restEnds = time.Now().Add(timeout)
		finish(nil)
		return
	}

	r.busy = true
	frame := r.engine.NewFrame(engine.BackgroundOptions{
		Background: r.deps.Loop.Background,
		Timeout:    timeout,
		OnDone: func(err error) {
			r.restEnds = time.Now().Add(min(restWhilePlaying*time.Since(started), timeout))
			if err != nil {
				finish(nil)
				return
			}
			textures := []*render.Texture{r.engine.Front()}
			for _, result := range r.engine.Plan.Results[1:] {
				textures = append(textures, r.engine.Texture(result))
			}
			finish(textures)
		},
	})
	frame.Start(w, engine.SameFrame, plan.Show)
}

// prepare makes a new plan for each run, since any edit may lie between two runs. The memory and the programs are reused.
func (r *backgroundRunner) prepare(w *workspace.Workspace, count int) error {
	main := r.deps.Engine
	if r.engine == nil {
		r.engine = engine.New(main.Bridge, main.GL)
		r.engine.Mode = engine.Mode{Wait: engine.WaitInBackground}
		r.engine.NoFusion = true // The nodes' own programs are in the compiler's cache.
		r.engine.GuardsOnlyWarn = true
		r.engine.RunInWorker(r.workers, 0)
	}
	r.engine.Bridge = main.Bridge // The user may have switched the route.

	result := workspace.ResultFormat{Format: pixel.RGBA8, Space: colorspace.Space{}.Resolved(false)}
	if err := r.engine.Prepare(w, w.Size, slices.Repeat([]workspace.ResultFormat{result}, count)...); err != nil {
		return err
	}
	if !isRepeatable(r.engine.Plan) {
		return errNotRepeatable
	}

	for i, in := range w.Inputs {
		if err := r.engine.SetInputPicture(i, in.Picture); err != nil {
			return err
		}
	}
	return r.engine.AttachWorker()
}

// isRepeatable reports whether the worker alone can run a plan, from one frame and in little memory.
func isRepeatable(p *plan.Plan) bool {
	bytes := 0
	for _, resource := range p.Resources {
		bytes += resource.Layout.Bytes()
	}
	hasShaders := slices.ContainsFunc(p.Stages, func(s plan.Stage) bool { return len(s.Shaders) > 0 })
	return bytes <= maxBytes && !hasShaders && !p.Stateful
}

func (r *backgroundRunner) close() {
	r.workers.FreeDead()
	if r.engine != nil {
		r.engine.Unload()
		r.engine.Painter.Close()
	}
}
