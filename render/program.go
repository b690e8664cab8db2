package render

import (
	"fmt"
	"path"
	"strings"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/shaders"
)

var stages = map[string]uint32{".vert": gl.VERTEX_SHADER, ".frag": gl.FRAGMENT_SHADER, ".comp": gl.COMPUTE_SHADER}

// program is one of this package's own GL programs, made from the files in package shaders. It is linked on first use.
type program struct {
	files    []string // one entry for each stage: its file, then any files to append, separated by spaces
	macros   string   // lines to insert after each stage's #version line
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
		withMacros := strings.Replace(string(text), "\n", "\n"+p.macros, 1)
		shader := compileStage(stages[path.Ext(files[0])], withMacros)
		log, _ := buildResult(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog)
		logs.WriteString(log)
		gl.AttachShader(p.name, shader)
		gl.DeleteShader(shader)
	}

	gl.LinkProgram(p.name)
	if log, linked := buildResult(p.name, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog); !linked {
		p.close()
		return fmt.Errorf("GL cannot build %v: %s%s", p.files, &logs, log)
	}
	return nil
}

// compileStage makes a shader object and compiles it. The caller checks the result with buildResult.
func compileStage(kind uint32, text string) (stage uint32) {
	stage = gl.CreateShader(kind)
	texts, free := gl.Strs(text + "\x00")
	defer free()
	gl.ShaderSource(stage, 1, texts, nil)
	gl.CompileShader(stage)
	return stage
}

// buildResult returns the log of a shader or a program, and whether its compile or link status is true.
func buildResult(
	name, status uint32,
	ask func(name, key uint32, value *int32),
	read func(name uint32, room int32, length *int32, log *uint8),
) (log string, ok bool) {
	var passed, length int32
	ask(name, status, &passed)
	ask(name, gl.INFO_LOG_LENGTH, &length)
	text := make([]byte, length+1)
	read(name, int32(len(text)), &length, &text[0])
	return string(text[:length]), passed != gl.FALSE
}

// uniform returns the location of a uniform, and caches it.
func (p *program) uniform(name string) int32 {
	location, ok := p.uniforms[name]
	if !ok {
		location = gl.GetUniformLocation(p.name, gl.Str(name+"\x00"))
		p.uniforms[name] = location
	}
	return location
}

// set sets a vec4 uniform. The program must be in use.
func (p *program) set(name string, x, y, z, w float64) {
	gl.Uniform4f(p.uniform(name), float32(x), float32(y), float32(z), float32(w))
}

func (p *program) close() {
	gl.DeleteProgram(p.name)
	p.name = 0
}
