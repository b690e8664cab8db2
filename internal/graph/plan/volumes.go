package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// defaultVolumeSide is each side of a generated volume whose size nobody has chosen. It also caps a depth that is guessed.
const defaultVolumeSide = 128

// hasDepth reports whether a pass's outputs or its launch have a third side.
func hasDepth(pass binding.Pass) bool {
	return pass.Scene == nil && (pass.WritesVolume() || pass.Kernel.LaunchDims() == 3)
}

// chooseDepth sets the node's depth: the depth that was asked for, or else that of its first input which is a volume. The
// node's size keeps that depth only if the node makes a volume. given are the inputs before any were dropped.
func (g *graph) chooseDepth(node *resolvedNode, given []Wire) {
	makesVolume := node.Passes[len(node.Passes)-1].WritesVolume()
	if makesVolume && node.resizedLater && g.Size.IsVolume() && node.Size == (pixel.Size{}) && node.Inputs() == 0 {
		node.size = g.Size // Only a volume can have this size, so it is not meant for the picture that a later node makes.
	}

	if node.Seed != nil {
		given = append(slices.Clip(given), *node.Seed)
	}
	given = slices.DeleteFunc(slices.Clone(given), func(w Wire) bool { return w.Previous })
	inherited := 0
	for _, w := range given {
		inherited = cmp.Or(inherited, g.wireSize(w).D)
	}

	if !slices.ContainsFunc(node.Passes, hasDepth) {
		node.depth = inherited
		node.size.D = 0
		return
	}
	node.depth = cmp.Or(node.size.D, inherited)
	if node.depth == 0 {
		g.guessDepth(node, len(given) > 0)
	}
	node.size.D = 0
	if makesVolume {
		node.size.D = node.depth
	}
}

// guessDepth is for a node that works in three dimensions, and has been given no depth. A generator gets as many slices as its
// shorter side has pixels. A node that is given pictures works on one slice, so that it can run on frames.
func (g *graph) guessDepth(node *resolvedNode, hasInputs bool) {
	switch {
	case hasInputs && node.ReadsVolume(0):
	case hasInputs || !slices.ContainsFunc(node.Passes, binding.Pass.WritesVolume):
		place := node.Passes[0].Kernel.Place
		g.warnings.add(fmt.Sprintf("%s: %s works in three dimensions and gets no volume, so only z = 0 ran; --size WxHxD gives it a depth", place, node.Name))
	case node.Size == (pixel.Size{}) && (g.Size == (pixel.Size{}) || node.resizedLater):
		node.size = pixel.Size{W: defaultVolumeSide, H: defaultVolumeSide}
		node.depth = defaultVolumeSide
	default:
		node.depth = min(node.size.W, node.size.H, defaultVolumeSide)
	}
}

// warnOfUnusedDepth warns if the request's size has a depth that no node takes.
func (g *graph) warnOfUnusedDepth() {
	if g.Size.IsVolume() && !slices.ContainsFunc(g.nodes, func(node *resolvedNode) bool { return slices.ContainsFunc(node.Passes, hasDepth) }) {
		g.warnings.add(fmt.Sprintf("the size %v has a depth, and no kernel makes a volume; viewer inspect shows which arguments are volumes", g.Size))
	}
}

// outputSize returns the size of one of the node's outputs.
func (node *resolvedNode) outputSize(port int) pixel.Size {
	last := node.Passes[len(node.Passes)-1]
	if !last.WritesVolume() {
		return node.size
	}
	i := last.Kernel.Index(node.Outputs[port])
	return sizeForArg(node.size, last.Args[i], last.Kernel.Params[i])
}

// sizeForArg returns a size without its depth for a picture, and with a depth of at least 1 for a 3D image.
func sizeForArg(size pixel.Size, arg binding.Arg, param signature.Param) pixel.Size {
	switch {
	case !arg.Volume:
		return size.Flat()
	case param.Type.Image():
		size.D = size.Slices()
	}
	return size
}

// checkVolumeReaders refuses a volume for an argument that takes a picture, which would see only the first slice.
func (p *nodePlanner) checkVolumeReaders(pass binding.Pass, inputs []int) error {
	for i, arg := range pass.Args {
		source := none
		if !arg.Volume && arg.Role.Picture() {
			source = p.source(arg, inputs)
		}
		if source == none || !p.alloc.layout(source).Size.IsVolume() {
			continue
		}
		param := pass.Kernel.Params[i]
		advice := "put a kernel that makes a picture of it in between, such as the built-in raycast"
		if param.Type.Pointer && !pass.Kernel.FromShader {
			advice = fmt.Sprintf("if %[1]s holds slice after slice, give --bind %[1]s=%[2]s", param.Name, arg.BindTextWith("dims=3"))
		}
		return fmt.Errorf("%s: %s takes a picture as %s, and gets a volume of %v; %s", param.Place, p.node.Name, param.Name, p.alloc.layout(source).Size, advice)
	}
	return nil
}

// checkVolume refuses a volume that the device cannot hold, or cannot write.
func (d Device) checkVolume(r Resource) error {
	const advice = "crop it, or use a smaller --size"
	size := r.Layout.Size
	isImage := r.Layout.Storage == Image
	switch {
	case isImage && (size.W > d.MaxVolume.W || size.H > d.MaxVolume.H || size.D > d.MaxVolume.D):
		return fmt.Errorf("%s is a volume of %v, and the largest 3D image on %s is %v; %s", r.Name, size, d.Name, d.MaxVolume, advice)
	case r.Layout.Bytes() > d.MaxBytes:
		return fmt.Errorf("%s is a volume of %v that takes %d MiB, and the largest allocation on %s is %d MiB; %s",
			r.Name, size, r.Layout.Bytes()>>20, d.Name, d.MaxBytes>>20, advice)
	case isImage && r.Writes && r.Lifetime != List && !d.WritesVolumes:
		return fmt.Errorf("%s is a volume, and %s cannot write 3D images (cl_khr_3d_image_writes); choose another --device", r.Name, d.Name)
	}
	return nil
}

// IsReadAsVolume reports whether any node takes one of the request's files as a volume.
func (r *Request) IsReadAsVolume(file int) bool {
	isFile := func(w Wire) bool { return w.Node == FromFile && w.Index == file }
	for i, node := range r.Nodes {
		wires := node.Wires
		if wires == nil {
			wires = Chained(i, len(r.Files))
		}
		for input, w := range wires {
			if isFile(w) && node.ReadsVolume(input) {
				return true
			}
		}
		seeded := node.Seed != nil && isFile(*node.Seed) || node.Seed == nil && node.Inputs() == 0 && len(wires) > 0 && isFile(wires[0])
		if seeded && slices.ContainsFunc(node.Passes, binding.Pass.WritesVolume) {
			return true
		}
	}
	return false
}

// IsWrittenAsVolume reports whether a picture comes from a node that makes a volume.
func (r *Request) IsWrittenAsVolume(w Wire) bool {
	if w.Node == FromFile {
		return false
	}
	passes := r.Nodes[w.Node].Passes
	return passes[len(passes)-1].WritesVolume()
}
