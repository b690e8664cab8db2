package headless

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// kernelBuffer is a pointer argument that a render can write as numbers: geometry, state, or one of a node's outputs.
type kernelBuffer struct {
	node  *workspace.Node
	param signature.Param
	// wire is the output that the buffer is. For geometry or state it is the node's first output, which makes the node run.
	wire       plan.Wire
	memoryName string // The name of the plan's resource, for geometry or state.
}

// numberTable is the contents of a buffer, row by row.
type numberTable struct {
	columns int
	samples pixel.SampleType
	data    []byte
}

var samplesOfScalars = map[string]pixel.SampleType{
	"uchar": pixel.SamplesUint8, "ushort": pixel.SamplesUint16, "uint": pixel.SamplesUint32, "ulong": pixel.SamplesUint64,
	"char": pixel.SamplesInt8, "short": pixel.SamplesInt16, "int": pixel.SamplesInt32, "long": pixel.SamplesInt64,
	"half": pixel.SamplesHalf, "float": pixel.SamplesFloat, "double": pixel.SamplesDouble,
}

// buffersOf lists the buffers of the node at a place in the chain. A name that several passes share is listed once.
func buffersOf(n *workspace.Node, place int) (buffers []kernelBuffer) {
	lastKernel := n.Kernel.Passes[len(n.Kernel.Passes)-1].Kernel.Name
	for _, pass := range n.Kernel.Passes {
		for i, arg := range pass.Args {
			param := pass.Kernel.Params[i]
			listed := slices.ContainsFunc(buffers, func(b kernelBuffer) bool { return b.param.Name == param.Name })
			if !param.Type.Pointer || listed {
				continue
			}

			buffer := kernelBuffer{node: n, param: param, wire: plan.Wire{Node: place}}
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

// findBuffer looks up the name of a BufferOutput in a bound workspace.
func findBuffer(w *workspace.Workspace, name string) (kernelBuffer, error) {
	nodeName := ""
	argument := name
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		nodeName = name[:dot]
		argument = name[dot+1:]
	}

	var found []kernelBuffer
	var allNames []string
	for place, n := range w.Chain() {
		buffers := buffersOf(n, place)
		if name == "" && len(buffers) > 0 {
			found = buffers[:1]
		}
		addressed := nodeName == "" || n.MatchesName(nodeName, slices.Index(w.Nodes, n))
		for _, b := range buffers {
			allNames = append(allNames, n.Label()+"."+b.param.Name)
			if addressed && b.param.Name == argument {
				found = append(found, b)
			}
		}
	}

	switch {
	case len(found) == 1:
		return found[0], nil
	case allNames == nil:
		return kernelBuffer{}, errors.New("no kernel has a buffer of geometry, state or output to write; a picture's numbers can go to -o FILE.npy")
	case found == nil:
		return kernelBuffer{}, fmt.Errorf("--buffer %s: there is no such buffer; there are %s", name, strings.Join(allNames, ", "))
	}
	return kernelBuffer{}, fmt.Errorf("--buffer %s: several nodes have it; name one of %s", name, strings.Join(allNames, ", "))
}

// read waits for the buffer's contents. result is the resource that the plan has for the buffer's wire.
func (b kernelBuffer) read(e *engine.Engine, result int) (*numberTable, error) {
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
	return newNumberTable(data, layout.Stride(), b.param.Type), nil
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
