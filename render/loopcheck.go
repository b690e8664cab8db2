package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/lang/loopguard"
	"example.com/kernelscope/internal/lang/shader"
)

// LimitLoops sets the LoopLimit that keeps an endless loop from freezing a window. Software GL gets no limit, since it
// blocks no GPU.
func (c *Context) LimitLoops() {
	if !c.Software() && c.HasExtension("GL_ARB_shader_clock") {
		c.LoopLimit = loopguard.WindowLimit
	}
}

// loopCheck is the host's side of what package loopguard adds to a shader, which is a time limit or a sentinel. The zero
// value adds nothing.
type loopCheck struct {
	limit       loopguard.ClockCycles
	hasSentinel bool

	flag    *Buffer // nil if the shader has no flag to set
	binding int
}

// loopCheckFor returns the check that a program needs in this context.
func (c *Context) loopCheckFor(program *shader.Program) loopCheck {
	switch {
	case c.LoopLimit != 0 && program.NeedsLoopGuard():
		return loopCheck{limit: c.LoopLimit}
	case strings.Contains(c.Renderer, "llvmpipe") && program.MaxIterations() > loopguard.LLVMPipeIterations:
		return loopCheck{hasSentinel: true}
	}
	return loopCheck{}
}

// addToText adds the check to one stage of a program in GLSL.
func (l *loopCheck) addToText(stage *shader.Text) error {
	switch {
	case l.limit != 0:
		return stage.GuardLoops(l.limit)
	case l.hasSentinel:
		stage.AddLoopSentinel()
	}
	return nil
}

// addToModule returns a program's module with the check, and creates the flag.
func (l *loopCheck) addToModule(program *shader.Program) ([]byte, error) {
	binding := freeBufferBinding(program)
	switch {
	case l.limit != 0:
		return loopguard.Module(program.Main.Module, program.Binary, binding, l.limit), l.createFlag(binding)
	case l.hasSentinel:
		return loopguard.ModuleWithSentinel(program.Binary, program.Main.Entry.Function, binding), l.createFlag(binding)
	}
	return program.Binary, nil
}

// freeBufferBinding returns the first binding that none of a module's storage buffers has.
func freeBufferBinding(program *shader.Program) (binding int) {
	hasBinding := func(u shader.Uniform) bool { return u.Type.Opaque == shader.Buffer && u.Unit == binding }
	for slices.ContainsFunc(program.Uniforms, hasBinding) {
		binding++
	}
	return binding
}

// locateFlag creates the flag of a program in GLSL, if the program that the driver has linked has one.
func (l *loopCheck) locateFlag(program uint32) error {
	index := gl.GetProgramResourceIndex(program, gl.SHADER_STORAGE_BLOCK, gl.Str(loopguard.BlockName+"\x00"))
	if index == gl.INVALID_INDEX {
		return nil
	}
	gl.ShaderStorageBlockBinding(program, index, index)
	return l.createFlag(int(index))
}

func (l *loopCheck) createFlag(binding int) (err error) {
	l.binding = binding
	l.flag, err = NewBuffer(loopguard.FlagBytes, nil)
	if err != nil {
		return err
	}
	return l.clearFlag()
}

func (l *loopCheck) clearFlag() error { return l.flag.Write(make([]byte, loopguard.FlagBytes)) }

// CheckLoops returns an error if a loop of the last dispatch was cut short, by the LoopLimit or by llvmpipe. The results are
// then wrong. If that can happen to this shader, it waits for the dispatch.
func (s *Shader) CheckLoops() error {
	if s.loops.flag == nil {
		return nil
	}
	Finish() // If the read itself had to wait, NVIDIA's driver could keep the window from drawing meanwhile.
	flag, err := s.loops.flag.Read()
	if err != nil || slices.Max(flag) == 0 {
		return err
	}
	if err := s.loops.clearFlag(); err != nil {
		return err
	}

	unit := "invocation"
	if s.IsFragment() {
		unit = "pixel"
	}
	cause := fmt.Sprintf("the loops of one %s ran for so long that they blocked the GPU", unit)
	if s.loops.hasSentinel {
		cause = fmt.Sprintf("its loops have used up the %d iterations that llvmpipe gives a few neighbouring %ss together", loopguard.LLVMPipeIterations, unit)
	}
	return fmt.Errorf("%s: the shader was stopped, because %s; look for a loop that cannot end, or run it with --shaders opencl", s.Place, cause)
}
