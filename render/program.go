package render

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/shaders"
)

// program is a pair of shaders, linked on first use.
type program struct {
	vertex, fragment string
	name             uint32
	uniforms         map[string]int32
}

func (p *program) use() error {
	if p.name == 0 {
		if err := p.link(); err != nil {
			return err
		}
	}
	gl.UseProgram(p.name)
	return nil
}

func (p *program) link() error {
	p.name, p.uniforms = gl.CreateProgram(), map[string]int32{}
	log := make([]byte, 4096)
	var logs strings.Builder
	var n int32
	for kind, file := range map[uint32]string{gl.VERTEX_SHADER: p.vertex, gl.FRAGMENT_SHADER: p.fragment} {
		text, err := shaders.Files.ReadFile(file)
		if err != nil {
			p.close()
			return err
		}
		shader := gl.CreateShader(kind)
		source, free := gl.Strs(string(text) + "\x00")
		gl.ShaderSource(shader, 1, source, nil)
		free()
		gl.CompileShader(shader)
		gl.GetShaderInfoLog(shader, int32(len(log)), &n, &log[0])
		logs.Write(log[:n])
		gl.AttachShader(p.name, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(p.name)
	var linked int32
	if gl.GetProgramiv(p.name, gl.LINK_STATUS, &linked); linked == gl.FALSE {
		gl.GetProgramInfoLog(p.name, int32(len(log)), &n, &log[0])
		p.close()
		return fmt.Errorf("GL cannot build %s with %s: %s%s", p.vertex, p.fragment, &logs, log[:n])
	}
	return nil
}

func (p *program) uniform(name string) int32 {
	location, ok := p.uniforms[name]
	if !ok {
		location = gl.GetUniformLocation(p.name, gl.Str(name+"\x00"))
		p.uniforms[name] = location
	}
	return location
}

func (p *program) set(name string, x, y, z, w float64) {
	gl.Uniform4f(p.uniform(name), float32(x), float32(y), float32(z), float32(w))
}

func (p *program) close() {
	gl.DeleteProgram(p.name)
	p.name = 0
}
