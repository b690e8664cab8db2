package render

import (
	"fmt"
	"slices"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/lang/loopguard"
	"example.com/kernelscope/internal/lang/shader"
)

// LimitLoops sets the LoopLimit that keeps an endless loop from freezing a window. Software GL gets no limit, since it ends
// every loop after 65535 iterations.
func (c *Context) LimitLoops() {
	if !c.Software() && c.HasExtension("GL_ARB_shader_clock") {
		c.LoopLimit = loopguard.WindowLimit
	}
}

// loopGuard is the host's side of the time limit on a shader's loops.
type loopGuard struct {
	limit   loopguard.Cycles // zero if the shader is not guarded
	flag    *Buffer          // nil if the shader has no flag to set
	binding int
}

// locateFlag gives a program in GLSL its flag. The driver drops the flag if it finds that every loop is short.
func (g *loopGuard) locateFlag(program uint32) error {
	index := gl.GetProgramResourceIndex(program, gl.SHADER_STORAGE_BLOCK, gl.Str(loopguard.BlockName+"\x00"))
	if index == gl.INVALID_INDEX {
		return nil
	}
	gl.ShaderStorageBlockBinding(program, index, index)
	return g.createFlag(int(index))
}

func (g *loopGuard) createFlag(binding int) (err error) {
	g.binding = binding
	g.flag, err = NewBuffer(loopguard.FlagBytes, nil)
	if err != nil {
		return err
	}
	return g.clearFlag()
}

func (g *loopGuard) clearFlag() error { return g.flag.Write(make([]byte, loopguard.FlagBytes)) }

// freeBufferBinding returns the first binding that none of a module's storage buffers has.
func (s *Shader) freeBufferBinding() (binding int) {
	hasBinding := func(u shader.Uniform) bool { return u.Type.Opaque == shader.Buffer && u.Unit == binding }
	for slices.ContainsFunc(s.Uniforms, hasBinding) {
		binding++
	}
	return binding
}

// CheckLoops returns an error if the LoopLimit has ended the last dispatch, whose results are then wrong. It waits for that
// dispatch if the shader's loops are guarded.
func (s *Shader) CheckLoops() error {
	if s.loopGuard.flag == nil {
		return nil
	}
	Finish() // A driver may lock the objects that contexts share while a read waits, which would hold up the window.
	flag, err := s.loopGuard.flag.Read()
	if err != nil || slices.Max(flag) == 0 {
		return err
	}
	if err := s.loopGuard.clearFlag(); err != nil {
		return err
	}

	unit := "invocation"
	if s.IsFragment() {
		unit = "pixel"
	}
	return fmt.Errorf("%s: the shader was stopped, because the loops of one %s ran for so long that they blocked the GPU; "+
		"look for a loop that cannot end, or run it with --shaders opencl", s.Place, unit)
}
