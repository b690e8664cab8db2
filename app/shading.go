package app

import (
	"cmp"
	"fmt"
	"maps"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/render"
)

// convertEvent names the copying of a picture to another format.
const convertEvent = "convert"

// shading is a device's shaders. They run on the GL thread, after their stage's kernels.
type shading struct {
	shaders   map[*source.Source]*render.Shader
	stopwatch render.Stopwatch
	tell      func(lap) // may be nil
	args      []render.Argument
	room      [][]byte // by argument
}

// shader builds the source on first use.
func (d *device) shader(src *source.Source) (s *render.Shader, err error) {
	s = d.shaders[src]
	if s == nil {
		s, err = d.gl.NewShader(src)
		if err == nil {
			if d.shaders == nil {
				d.shaders = map[*source.Source]*render.Shader{}
			}
			d.shaders[src] = s
		}
	}
	return s, err
}

// reflect has a child try SPIR-V first, since drivers take a module on trust, and crash on a bad one.
func (d *device) reflect(src *source.Source) ([]signature.Kernel, error) {
	if src.Module != nil && d.shaders[src] == nil {
		if _, err := tryShader(src, d.gl.Binding); err != nil {
			return nil, err
		}
	}
	s, err := d.shader(src)
	if err != nil {
		return nil, err
	}
	return []signature.Kernel{s.Kernel()}, nil
}

// buildShaders readies those of a plan.
func (d *device) buildShaders(p *plan.Plan, sources map[int]*source.Source) error {
	for _, s := range p.Stages {
		for _, dispatch := range s.Shaders {
			built, err := d.shader(sources[dispatch.Node])
			if err != nil {
				return err
			}
			if len(built.Uniforms) != len(dispatch.Args) {
				return fmt.Errorf("%s: the shader has other uniforms in this GL context than in the one that checked it", dispatch.Place)
			}
		}
	}
	return nil
}

func (s *shading) dropShaders(unused func(*source.Source) bool) {
	s.stopwatch.Collect(true)
	maps.DeleteFunc(s.shaders, func(src *source.Source, built *render.Shader) bool {
		if !unused(src) {
			return false
		}
		built.Close()
		return true
	})
}

// shade runs those of the stage's shaders that are part of this frame.
func (e *engine) shade(s *stage) (err error) {
	var entered *plan.Dispatch
	for i := 0; i < len(s.Shaders) && err == nil; i++ {
		if d := &s.Shaders[i]; e.values.Runs(&d.Step) {
			e.enter(entered, d)
			entered = d
			err = e.dispatch(d)
		}
	}
	if err != nil {
		e.schedule.Forget()
	}
	if entered != nil {
		e.enter(entered, nil)
		e.stopwatch.Collect(e.wary || e.flown)
	}
	return err
}

// enter waits between one node's shader and the next, so that the board names the one to blame. Either may be nil.
func (e *engine) enter(last, next *plan.Dispatch) {
	if e.board == nil || last != nil && next != nil && last.Node == next.Node {
		return
	}
	if last != nil {
		render.Finish()
	}
	e.board.SetClockRunning(next != nil)
	if next != nil {
		e.board.SetActivity("shader " + next.Kernel + " (" + next.Place + ")")
	}
}

func (e *engine) dispatch(d *plan.Dispatch) error {
	shader := e.shaders[e.sources[d.Node]]
	args := e.arguments(d)
	before, after := shader.Converts(args)
	if err := e.timeIf(before, lap{Dispatch: d, converts: true}, func() error { return shader.Ready(args) }); err != nil {
		return err
	}
	return cmp.Or(
		e.timeIf(true, lap{Dispatch: d}, func() error { return shader.Dispatch(args, d.Groups()) }),
		e.timeIf(after, lap{Dispatch: d, converts: true}, func() error { return shader.Deliver(args) }))
}

func (e *engine) arguments(d *plan.Dispatch) []render.Argument {
	e.args = e.args[:0]
	for i := range d.Args {
		arg := &d.Args[i]
		given := render.Argument{Dirty: !d.Clears, White: d.White}
		if i == len(e.room) {
			e.room = append(e.room, nil)
		}
		if arg.Source != plan.FromResource {
			if len(e.room[i]) < arg.Type.Bytes() {
				e.room[i] = make([]byte, arg.Type.Bytes())
			}
			given.Value = e.values.Encode(arg, e.room[i])
		} else {
			slot := e.slots[arg.Index]
			given.Picture, slot.drawn = slot.texture, slot.drawn || arg.Written()
		}
		if start := d.Starts[i]; start >= 0 {
			given.Start = e.slots[start].texture
		}
		e.args = append(e.args, given)
	}
	return e.args
}
