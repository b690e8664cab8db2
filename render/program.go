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
	p.name = gl.CreateProgram()
	p.uniforms = map[string]int32{}
	var logs strings.Builder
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
		shader := newCompiled(stages[path.Ext(files[0])], strings.Replace(string(text), "\n", "\n"+p.macros, 1))
		log, _ := outcome(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
		logs.WriteString(log)
		gl.AttachShader(p.name, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(p.name)
	if log, linked := outcome(p.name, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); !linked {
		p.close()
		return fmt.Errorf("GL cannot build %v: %s%s", p.files, &logs, log)
	}
	return nil
}

func newCompiled(kind uint32, text string) (stage uint32) {
	stage = gl.CreateShader(kind)
	texts, free := gl.Strs(text + "\x00")
	defer free()
	gl.ShaderSource(stage, 1, texts, nil)
	gl.CompileShader(stage)
	return stage
}

func outcome(name, status uint32, ask func(name, key uint32, value *int32), read func(name uint32, room int32, length *int32, log *uint8)) (log string, ok bool) {
	var passed, length int32
	ask(name, status, &passed)
	ask(name, gl.INFO_LOG_LENGTH, &length)
	text := make([]byte, length+1)
	read(name, int32(len(text)), &length, &text[0])
	return string(text[:length]), passed != gl.FALSE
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
