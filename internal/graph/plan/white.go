package plan

import (
	"fmt"
	"math"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// chooseWhite sets the value of white in a node's integer images. White is 255, unless the node's pictures come from
// a deeper file. Then the format must say whether the kernel expects the file's own numbers or 0 to 255.
func (g *graph) chooseWhite(node *resolvedNode) error {
	file, deep := g.deepestSource(Wire{Node: node.index})
	format := g.formatOf(node)
	if !deep || isEightBit(format) && !file.RawIntegers {
		return nil
	}
	if format.Integer() {
		node.white = min(file.white(), format.Highest())
	}

	for _, pass := range node.Passes {
		for i, arg := range pass.Args {
			param := pass.Kernel.Params[i]
			texel := texelOf(arg, param)
			if !arg.Reads() || arg.White > 0 || texel == "f" {
				continue
			}
			file, deep := g.deepestSource(node.Wires[arg.Index])
			if deep && (texel != format.Texel() || format.Highest() < file.Samples.Largest() && !file.RawIntegers) {
				return ambiguousWhiteError(param, texel, file)
			}
			if deep && texel == "ui" && file.Samples.Signed() {
				g.warnings.add(fmt.Sprintf("%s: %s reads unsigned numbers, so the negative values of %s become 0; read_imagei gets them", param.Place, param.Name, file.Name))
			}
		}
	}
	return nil
}

// white returns the integer in the file that a kernel of floats gets as 1.
func (f File) white() int {
	if f.RawIntegers {
		return 1
	}
	return f.Samples.Largest()
}

// deepestSource returns the source file of a picture that has the largest integers. It considers only files whose
// white is not 255, and reports whether there is any.
func (r *Request) deepestSource(w Wire) (deepest File, deep bool) {
	for _, i := range r.SourceFiles(w) {
		file := r.Files[i]
		unusual := file.RawIntegers || file.Samples != 0 && file.Samples.Largest() > math.MaxUint8
		if unusual && (!deep || file.Samples.Largest() > deepest.Samples.Largest()) {
			deepest = file
			deep = true
		}
	}
	return deepest, deep
}

func isEightBit(f pixel.Format) bool { return f.Channels > 0 && f.Bytes() == f.Channels }

// texelOf returns "ui" or "i" for an integer image that could hold more than 8 bits, and "f" for any other argument.
func texelOf(arg binding.Arg, param signature.Param) string {
	switch {
	case !param.Type.Image() || isEightBit(param.Format):
		return "f"
	case param.Format.Integer(): // The kernel treats a float image as integers of the format that it declares.
		return param.Format.Texel()
	}
	return arg.Format.Texel()
}

// ambiguousWhiteError explains that a kernel could expect either the file's own numbers or 0 to 255.
func ambiguousWhiteError(param signature.Param, texel string, file File) error {
	wide := pixel.Format{Channels: 4, Type: pixel.Uint16}
	if texel == "i" {
		wide.Type = pixel.Int16
	}
	if file.Samples.Largest() > wide.Highest() {
		wide.Type = map[string]pixel.Type{"ui": pixel.Uint32, "i": pixel.Int32}[texel]
	}
	narrow := fmt.Sprintf("--bind %s=input,white=255", param.Name)
	if param.Format.Integer() {
		narrow = "--format rgba8"
	}
	return fmt.Errorf("%s: %s reads whole numbers, and those of %s go up to %d, where such kernels often expect 255; "+
		"keep the file's numbers with --format %v, or make white 255 with %s",
		param.Place, param.Name, file.Name, file.Samples.Largest(), wide, narrow)
}
