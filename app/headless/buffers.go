package headless

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/mesh/meshfile"
)

// kernelBuffer is a pointer argument that outlasts the frame: geometry, state, or one of a node's outputs.
type kernelBuffer struct {
	node  *workspace.Node
	param signature.Param
	role  binding.Role
	// wire is the output that the buffer is. For geometry or state it is the node's first output, which makes the node run.
	wire       plan.Wire
	memoryName string // The name of the plan's resource, for geometry or state.
}

// buffersOf lists the buffers of the node at a place in the chain. A name that several passes share is listed once.
func buffersOf(n *workspace.Node, place int) (buffers []*kernelBuffer) {
	lastKernel := n.Kernel.Passes[len(n.Kernel.Passes)-1].Kernel.Name
	for _, pass := range n.Kernel.Passes {
		for i, arg := range pass.Args {
			param := pass.Kernel.Params[i]
			listed := slices.ContainsFunc(buffers, func(b *kernelBuffer) bool { return b.param.Name == param.Name })
			if !param.Type.Pointer || listed {
				continue
			}

			buffer := &kernelBuffer{node: n, param: param, role: arg.Role, wire: plan.Wire{Node: place}}
			port := slices.Index(n.Kernel.Outputs, param.Name)
			switch {
			case arg.Role.Geometry():
				buffer.memoryName = n.MemoryName(arg)
			case arg.Writes() && port >= 0 && pass.Kernel.Name == lastKernel:
				buffer.wire.Index = port
			default:
				continue
			}
			buffers = append(buffers, buffer)
		}
	}
	return buffers
}

// findBuffer returns the source for the name of a BufferOutput, in a bound workspace. A kernelBuffer wins over the argument of
// a pass, unless the file has a picture's format.
func findBuffer(w *workspace.Workspace, name, file string) (dataSource, error) {
	if meshfile.HasExtension(file) {
		return findGeometry(w, name, file)
	}
	buffers := findKernelBuffers(w, name)
	arguments := findArguments(w, name)
	switch {
	case len(buffers) == 1 && holdsTable(file):
		return buffers[0], nil
	case len(buffers) > 1 || len(arguments) > 1:
		return nil, fmt.Errorf("--buffer %s: several nodes have it; name one of %s", name, bufferNames(w))
	case name == "":
		return nil, errors.New("no kernel has a buffer of geometry, state or output to write; a picture's numbers can go to -o FILE.npy")
	case len(arguments) == 0:
		return nil, fmt.Errorf("--buffer %s: there is no such buffer; there are %s", name, bufferNames(w))
	case !arguments[0].isPicture && !holdsTable(file):
		return nil, fmt.Errorf("--buffer %s: it is not a picture, so %s cannot hold it; end the name in .npy or .csv", name, file)
	}
	return arguments[0], nil
}

// findKernelBuffers returns what a name of the form [NODE.]ARG may mean. An empty name means the first buffer of the last
// node that has any.
func findKernelBuffers(w *workspace.Workspace, name string) (found []*kernelBuffer) {
	nodeName, argument := cutAtLastDot(name)
	for _, place := range nodesNamed(w, nodeName) {
		buffers := buffersOf(w.Chain()[place], place)
		if name == "" && len(buffers) > 0 {
			found = buffers[:1]
		}
		if i := slices.IndexFunc(buffers, func(b *kernelBuffer) bool { return b.param.Name == argument }); i >= 0 {
			found = append(found, buffers[i])
		}
	}
	return found
}

// bufferNames lists all that --buffer can write, for a message.
func bufferNames(w *workspace.Workspace) string {
	var names []string
	for place, n := range w.Chain() {
		for _, b := range buffersOf(n, place) {
			names = append(names, n.Label()+"."+b.param.Name)
		}
		for _, a := range argumentsOf(n, place) {
			if !slices.Contains(names, a.fullName()) {
				names = append(names, a.fullName())
			}
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (b *kernelBuffer) planned() workspace.ResultFormat {
	return workspace.ResultFormat{Buffer: &b.wire}
}

func (b *kernelBuffer) read(e *engine.Engine, result int) (*outputNumbers, error) {
	resource := result
	if b.memoryName != "" {
		resource = slices.IndexFunc(e.Plan.Resources, func(r plan.Resource) bool { return r.Name == b.memoryName })
	}
	if resource < 0 || e.Plan.Resources[resource].Layout.Storage != plan.Buffer {
		return nil, fmt.Errorf("%s.%s is not kept as a buffer; take the format off its node", b.node.Label(), b.param.Name)
	}

	layout := e.Plan.Resources[resource].Layout
	data, err := e.ReadBuffer(resource, 0, layout.UsedBytes())
	if err != nil {
		return nil, err
	}
	return &outputNumbers{table: newNumberTable(data, layout.Stride(), b.param.Type)}, nil
}

// newNumberTable makes a row of each element. The fields of a struct are not known, so a list of structs is given as its bytes.
func newNumberTable(data []byte, stride int, element signature.Type) *numberTable {
	samples, known := samplesOfScalars[element.Base]
	if !known {
		return &numberTable{columns: 1, samples: pixel.SamplesUint8, data: data}
	}
	if element.Width != 3 {
		return &numberTable{columns: max(stride/samples.Bytes(), 1), samples: samples, data: data}
	}

	// OpenCL stores a vector of three as a vector of four.
	packed := data[:0]
	for vector := range slices.Chunk(data, 4*samples.Bytes()) {
		packed = append(packed, vector[:3*samples.Bytes()]...)
	}
	return &numberTable{columns: 3, samples: samples, data: packed}
}
