package render

import (
	"fmt"
	"path"
	"strings"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/shaders"
)

var stages = map[string]uint32{".vert": gl.VERTEX_SHADER, ".frag": gl.FRAGMENT_SHADER, ".comp": gl.COMPUTE_SHADER}

// program is linked on first use.
type program struct {
	files    []string // for each shader, its file and those to append, apart by spaces
	macros   string   // lines that follow each shader's #version
	name     uint32
	uniforms map[string]int32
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
	for _, list := range p.files {
		files := strings.Fields(list)
		var text []byte
		for _, file := range files {
			part, err := shaders.Files.ReadFile(file)
			if err != nil {
				p.close()
				return err
			}
			text = append(text, part...)
		}
		shader := gl.CreateShader(stages[path.Ext(files[0])])
		source, free := gl.Strs(strings.Replace(string(text), "\n", "\n"+p.macros, 1) + "\x00")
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
		return fmt.Errorf("GL cannot build %v: %s%s", p.files, &logs, log[:n])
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
