package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// kernelBuffer is a pointer argument that a render can write as numbers: geometry, state, or one of a node's outputs.
type kernelBuffer struct {
	node   *Node
	param  signature.Param
	wire   plan.Wire // the output that it is, or else the node's first, by which the node is made to run
	memory string    // the name of its resource, if it is geometry or state
}

// bufferContents is a table of numbers, row by row.
type bufferContents struct {
	columns int
	samples pixel.SampleType
	data    []byte
}

var samplesOfScalars = map[string]pixel.SampleType{
	"uchar": pixel.SamplesUint8, "ushort": pixel.SamplesUint16, "uint": pixel.SamplesUint32, "ulong": pixel.SamplesUint64,
	"char": pixel.SamplesInt8, "short": pixel.SamplesInt16, "int": pixel.SamplesInt32, "long": pixel.SamplesInt64,
	"half": pixel.SamplesHalf, "float": pixel.SamplesFloat, "double": pixel.SamplesDouble,
}

// buffersOf lists those of the node at a place in the chain, each name once.
func buffersOf(n *Node, place int) (buffers []kernelBuffer) {
	last := n.Kernel.Passes[len(n.Kernel.Passes)-1].Kernel.Name
	for _, pass := range n.Kernel.Passes {
		for i, arg := range pass.Args {
			b := kernelBuffer{node: n, param: pass.Kernel.Params[i], wire: plan.Wire{Node: place}}
			port := slices.Index(n.Kernel.Outputs, b.param.Name)
			switch {
			case !b.param.Type.Pointer || slices.ContainsFunc(buffers, func(other kernelBuffer) bool { return other.param.Name == b.param.Name }):
				continue
			case arg.Role.Geometry():
				b.memory = plan.MemoryName(n.Kernel.Name, n.id, arg.Buffer)
			case arg.Writes() && port >= 0 && pass.Kernel.Name == last:
				b.wire.Index = port
			default:
				continue
			}
			buffers = append(buffers, b)
		}
	}
	return buffers
}

// findBuffer looks up the name of a BufferOutput in a bound workspace.
func (w *Workspace) findBuffer(name string) (kernelBuffer, error) {
	node := ""
	arg := name
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		node = name[:dot]
		arg = name[dot+1:]
	}
	var found []kernelBuffer
	var names []string
	for place, n := range w.chain() {
		buffers := buffersOf(n, place)
		if name == "" && len(buffers) > 0 {
			found = buffers[:1]
		}
		for _, b := range buffers {
			names = append(names, n.label()+"."+b.param.Name)
			if b.param.Name == arg && (node == "" || n.answersTo(node, slices.Index(w.Nodes, n))) {
				found = append(found, b)
			}
		}
	}

	switch {
	case len(found) == 1:
		return found[0], nil
	case names == nil:
		return kernelBuffer{}, UsageError{errors.New("no kernel has a buffer of geometry, state or output to write; a picture's numbers can go to -o FILE.npy")}
	case found == nil:
		return kernelBuffer{}, UsageError{fmt.Errorf("--buffer %s: there is no such buffer; there are %s", name, strings.Join(names, ", "))}
	}
	return kernelBuffer{}, UsageError{fmt.Errorf("--buffer %s: several nodes have it; name one of %s", name, strings.Join(names, ", "))}
}

// readBuffer waits for a buffer's contents. result is the resource of its target in the plan.
func (d *device) readBuffer(b kernelBuffer, result int) (*bufferContents, error) {
	resource := result
	if b.memory != "" {
		resource = slices.IndexFunc(d.plan.Resources, func(r plan.Resource) bool { return r.Name == b.memory })
	}
	if resource < 0 || d.plan.Resources[resource].Layout.Storage != plan.Buffer {
		return nil, fmt.Errorf("%s.%s is not kept as a buffer; take the format off its node", b.node.label(), b.param.Name)
	}
	layout := d.plan.Resources[resource].Layout
	data, err := d.readSlot(d.slots[resource], 0, layout.Used())
	if err != nil {
		return nil, err
	}
	return tabulate(data, layout.Stride(), b.param.Type), nil
}

// readSlot reads a part of a buffer that lies in this process.
func (d *device) readSlot(s *slot, from, to int) ([]byte, error) {
	if s.buffer != nil {
		return s.buffer.ReadPart(from, to)
	}
	data := make([]byte, to-from)
	return data, d.bridge.CL.Read(s.memory, from, data)
}

// tabulate makes a row of each element. The fields of a struct are not known, so a list of structs is given as its bytes.
func tabulate(data []byte, stride int, t signature.Type) *bufferContents {
	samples, known := samplesOfScalars[t.Base]
	if !known {
		return &bufferContents{columns: 1, samples: pixel.SamplesUint8, data: data}
	}
	if t.Width != 3 {
		return &bufferContents{columns: max(stride/samples.Bytes(), 1), samples: samples, data: data}
	}
	// A vector of three is stored as one of four.
	packed := data[:0]
	for element := range slices.Chunk(data, 4*samples.Bytes()) {
		packed = append(packed, element[:3*samples.Bytes()]...)
	}
	return &bufferContents{columns: 3, samples: samples, data: packed}
}
