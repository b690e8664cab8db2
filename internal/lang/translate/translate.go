// Package translate turns a shader's SPIR-V into OpenCL C 1.2, with the shader's own names and lines.
//
// [Program] returns a [Translation], which has a kernel for each pass of the shader. A kernel sets up what the shader's host would,
// and then calls the shader's entry. The parts of the work are:
//
//	translator  what the whole file shares: names, types, constant tables and helper functions
//	stage       one shader: its global variables and its functions
//	function    turns instructions into statements, and folds values that are used once into expressions
//	kernel      the function that a host launches
//	printer     declares and names the variables, and puts each statement on its line
//
// OpenCL C has no global variables, so each function gets those that it needs as further parameters. A bool vector is an int
// vector whose true is -1, and a matrix is a struct of columns.
package translate

import (
	"errors"
	"fmt"
	"io/fs"

	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/spirv"
)

// Limits that keep the work in proportion to the module.
const (
	maxOutputBytes = 32 << 20
	maxNesting     = 200     // of calls, of statements, and of pointers to parts
	maxScalars     = 1 << 20 // in one variable
)

// Translation is a shader in OpenCL C.
type Translation struct {
	// Source is the program to build. Its #line directives give the shader's lines.
	Source *source.Source
	// Kernels describes its kernels as the shader's passes. After the shader's own parameters they have those that only the
	// translation needs, such as the sizes of pictures.
	Kernels []signature.Kernel
	// LimitsDerivatives means that the shader takes derivatives in a loop, where the translation keeps only so many of them.
	LimitsDerivatives bool

	translator *translator
}

// translator holds what all parts of the output share.
type translator struct {
	program *shader.Program
	headers fs.FS

	variables []*variable     // by the number in their placeholders
	names     map[string]bool // those in use at the top level of the file
	defined   map[string]bool // the helpers and the matrix types that are in definitions
	// definitions holds the types, tables and helpers, each after those that it needs.
	definitions []string
	functions   []*function // each after those that it calls
	kernels     []*kernel
	printed     []outputLine // the functions, once they have been printed
	derivatives derivativeSites
	usesDoubles bool
	isPrecise   bool // the shader has an operation that must not be fused with another
	bytes       int  // a rough count of the output so far

	// stage and line say where the instruction in hand comes from.
	stage *stage
	line  spirv.DebugLine
}

// untranslatableError is the reason why a shader cannot be translated. The translator panics with it, and Program returns it.
type untranslatableError struct{ error }

// refuse ends the translation, with a message about the instruction in hand.
func (t *translator) refuse(format string, values ...any) {
	place := t.program.PlaceOf(t.stage.Stage, t.line)
	panic(untranslatableError{fmt.Errorf("%s: cannot translate to OpenCL C: %s", place, fmt.Sprintf(format, values...))})
}

// require refuses a module that breaks a rule of SPIR-V.
func (t *translator) require(holds bool) {
	if !holds {
		t.refuse("the module is not valid SPIR-V; check it with spirv-val")
	}
}

// spend counts output against the limit.
func (t *translator) spend(bytes int) {
	t.bytes += bytes
	if t.bytes > maxOutputBytes {
		t.refuse("the result is past the limit of %d MiB", maxOutputBytes>>20)
	}
}

// Program translates a shader. headers holds the built-in headers. The error for what cannot be translated names its line.
func Program(p *shader.Program, headers fs.FS) (result *Translation, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			refused, isRefusal := cause.(untranslatableError)
			if !isRefusal {
				panic(cause)
			}
			err = refused.error
		}
	}()

	t := &translator{program: p, headers: headers, names: map[string]bool{}, defined: map[string]bool{}}
	passes := p.KernelsNamed(t.topLevelName(p.Name()))
	for _, pass := range passes {
		t.names[pass.Name] = true
	}

	var vertex *stage
	if p.Vertex != nil {
		vertex = t.translateStage(p.Vertex, "vertex_")
	}
	main := t.translateStage(&p.Main, "")
	result = &Translation{translator: t, LimitsDerivatives: t.derivatives.inLoop}
	for index, pass := range passes {
		k := t.newKernel(pass, index, main, vertex)
		t.kernels = append(t.kernels, k)
		result.Kernels = append(result.Kernels, k.signature)
	}
	result.Source = t.source(result.Kernels)
	return result, nil
}

// Describe combines the kernels that a driver has built from the Source with the shader's own description of them, so that
// they bind just as the shader does on GL.
func (t *Translation) Describe(built []signature.Kernel) ([]signature.Kernel, error) {
	var described []signature.Kernel
	for _, own := range t.Kernels {
		for _, k := range built {
			if k.Name != own.Name || len(k.Params) != len(own.Params) {
				continue
			}
			compiled := k.Params
			k.Params = nil
			for i, param := range own.Params {
				param.Buffered = compiled[i].Buffered
				k.Params = append(k.Params, param)
			}
			k.Place = own.Place
			k.Notes = own.Notes
			k.Dims = own.Dims
			k.FromShader = true
			described = append(described, k)
		}
	}
	if len(described) != len(t.Kernels) {
		return nil, errors.New(t.Source.Name() + ": the driver has not built the kernels of its translation")
	}
	return described, nil
}
