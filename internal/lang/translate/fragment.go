package translate

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/spirv"
)

// corners is the number of vertices in the strip of two triangles that a vertex shader places.
const corners = 4

// fragmentKernel is the body of a kernel that does for one pixel what GL does around a fragment shader.
type fragmentKernel struct {
	*kernel
	vertex      *stage // may be nil
	pixel, size expression
	// outputs holds, for each output of the vertex shader, its value at each corner.
	outputs map[*variable][]expression
	weights expression // of the corners, at the pixel in hand
}

func (k *kernel) shade(vertex *stage) {
	s := &fragmentKernel{kernel: k, vertex: vertex, size: k.outputSize().value(), outputs: map[*variable][]expression{}}
	s.pixel = k.declare("pixel", int2Type, k.stage, "(int2)((int)get_global_id(0), (int)get_global_id(1))").value()
	k.add(otherStatement, fmt.Sprintf("if (%s.x >= %s.x || %[1]s.y >= %[2]s.y) return", s.pixel.text, s.size.text))
	if vertex != nil {
		s.runVertexShader()
	}

	own := s.pixel
	if k.program.YUp() {
		own = k.declare("position", int2Type, k.stage, call(int2Type, k.helper("glsl_flipRow", nil), s.pixel, s.size).text).value()
	}
	if k.translator.derivatives.count > 0 {
		s.runNeighbours(own)
	}
	s.runAt(own)
	s.writeOutputs()
}

// runNeighbours runs the shader for the two neighbours of a position in its quad, and prepares the run for the position itself.
func (s *fragmentKernel) runNeighbours(own expression) {
	quad := s.newVariable(variable{name: "quad", t: intType, scope: declaredInText}).value().text
	s.add(otherStatement, clc.QuadType+" "+quad)
	s.add(expressionStatement, fmt.Sprintf("%s.toward = convert_float2(1 - 2 * (%s & 1))", quad, own.text))
	for site := range s.translator.derivatives.count {
		s.add(expressionStatement, fmt.Sprintf("%s.sites[%d].turns[0] = %[1]s.sites[%[2]d].turns[1] = %[1]s.sites[%[2]d].turns[2] = 0", quad, site))
	}
	s.given[s.quad()] = code("&" + quad)

	for run, across := range []string{"(int2)(1, 0)", "(int2)(0, 1)"} {
		s.add(expressionStatement, fmt.Sprintf("%s.run = %d", quad, run))
		s.runAt(infix(int2Type, own, "^", expression{text: across, precedence: unary}))
		for _, v := range s.entry.needs {
			if s.entry.written[v] {
				delete(s.given, v) // The next run starts from new outputs.
			}
		}
	}
	s.add(expressionStatement, quad+".run = 2")
}

// runAt runs the fragment shader for a position in whole pixels, counted as the shader counts them.
func (s *fragmentKernel) runAt(position expression) {
	centre := s.declare("centre", float2Type, s.stage, s.convert(position, float2Type).text+" + 0.5f").value()
	fraction := infix(float2Type, centre, "/", s.convert(s.size, float2Type))
	if s.vertex != nil {
		// The vertex shader's y has been turned over for GL, which puts a picture's top row at the bottom.
		arguments := append(s.cornerPositions(), code(fmt.Sprintf("(%s * 2 - 1) * (float2)(1, -1)", fraction.text)))
		s.weights = s.declare("weights", float4Type, s.stage, call(float4Type, s.helper("glsl_quadWeights", nil), arguments...).text).value()
	}

	for _, declared := range s.Variables {
		id := declared.Word(1)
		v := s.globals[globalKey{id, spirv.NoMember}]
		which, isBuiltIn := s.BuiltInOf(id)
		switch {
		case spirv.StorageClass(declared.Word(2)) != spirv.Input || v == nil || v.supply != nil:
		case isBuiltIn && which == spirv.FragCoord:
			s.given[v] = s.fragCoord(centre)
		case s.vertex != nil:
			s.given[v] = s.interpolated(v, id)
		case v.t.Kind == spirv.Vector && s.typeName(v.t.Elem) == "float" && !isBuiltIn:
			s.given[v] = narrowed(s.asPixel(fraction), v.t)
		default:
			s.refuse("its input %s needs a vertex shader; only a vector of floats gets the pixel's position in its place", s.Name(id, spirv.NoMember))
		}
	}
	s.run(s.stage)
}

func (s *fragmentKernel) fragCoord(centre expression) expression {
	xy := centre.text
	if s.Entry.OriginUpperLeft && s.program.YUp() {
		xy = fmt.Sprintf("(float2)(%s.x, %s.y - %[1]s.y)", xy, s.size.text)
	}
	if s.Entry.PixelCenterInteger {
		xy += " - 0.5f"
	}
	return code(fmt.Sprintf("(float4)(%s, 0.5f, 1.0f)", xy))
}

// runVertexShader runs the vertex shader for each corner, and keeps its outputs.
func (s *fragmentKernel) runVertexShader() {
	for corner := range corners {
		var outputs []*variable
		for _, v := range s.vertex.entry.needs {
			if v.supply == nil && v.readOnly { // This is gl_VertexID.
				s.given[v] = code(fmt.Sprint(corner))
			} else if v.supply == nil {
				delete(s.given, v)
				outputs = append(outputs, v)
			}
		}
		s.run(s.vertex)
		for _, v := range outputs {
			s.outputs[v] = append(s.outputs[v], s.given[v])
		}
	}
}

// cornerPositions returns gl_Position at each corner.
func (s *fragmentKernel) cornerPositions() []expression {
	i := slices.IndexFunc(s.vertex.entry.needs, func(v *variable) bool { return v.name == "gl_Position" })
	s.require(i >= 0)
	return slices.Clone(s.outputs[s.vertex.entry.needs[i]])
}

// interpolated returns an input of the fragment shader, from the vertex shader's output of the same name.
func (s *fragmentKernel) interpolated(input *variable, id spirv.ID) expression {
	output := s.vertex.globals[globalKey{s.vertex.OutputNamed(s.Name(id, spirv.NoMember)), spirv.NoMember}]
	atCorners := s.outputs[output]
	if atCorners == nil { // The vertex shader never sets it.
		return s.declare(input.name, input.t, s.stage, zeroInitializer(s.stage, input.t)).value()
	}
	if s.HasDecoration(id, spirv.NoMember, spirv.Flat) || s.declaration(input.t, "") != s.vertex.declaration(output.t, "") {
		s.refuse("its input %s is flat, or has another type in the vertex shader", input.name)
	}

	var blend func(values []expression) string
	blend = func(values []expression) string {
		t := values[0].t
		if !t.IsScalar() && t.Kind != spirv.Vector {
			return s.braced(t, func(i int) string {
				parts := slices.Clone(values)
				for corner := range parts {
					parts[corner] = s.vertex.part(parts[corner], i)
				}
				return blend(parts)
			})
		}
		// Adding differences keeps a value exact that is the same at all corners.
		sum := values[1]
		for _, corner := range []int{0, 2, 3} {
			sum = infix(t, sum, "+", infix(t, infix(t, values[corner], "-", values[1]), "*", s.part(s.weights, corner)))
		}
		return sum.text
	}
	return s.declare(input.name, input.t, s.stage, blend(atCorners)).value()
}

// writeOutputs writes each of the shader's outputs to its picture. A pixel that is discarded or not covered is transparent.
func (s *fragmentKernel) writeOutputs() {
	var blank []expression
	if discarded, mayDiscard := s.given[s.discarded()]; mayDiscard {
		blank = append(blank, discarded)
	}
	if s.vertex != nil {
		blank = append(blank, code("all("+s.weights.text+" == 0)"))
	}

	for _, u := range s.program.Uniforms {
		if u.Type.Opaque != shader.Attachment {
			continue
		}
		value := s.valueOf(s.stage, s.global(globalKey{u.Variable, spirv.NoMember}))
		for _, condition := range blank {
			value = choose(condition, s.zero(value.t), value)
		}
		s.add(expressionStatement, call(intType, "write_imagef", s.parameterFor(u.Path).value(), s.pixel, s.asPixel(value)).text)
	}
}
