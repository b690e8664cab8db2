package debugger

import (
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
)

// Buffer describes a buffer of geometry or state.
type Buffer struct {
	Name         string // NODE.PARAMETER
	Node         *workspace.Node
	Type         signature.Type
	ElementBytes int
	Count        int
	IsVBO        bool

	resource int // The buffer's index in the plan.
}

// RowRange is a range of a buffer's elements, from From up to but not including To.
type RowRange struct {
	Buffer   string
	From, To int
}

// BufferTable reads the rows that the interface is showing. It reads them between frames, when the engine is idle.
type BufferTable struct {
	deps   Dependencies
	wanted RowRange

	read        RowRange
	data        []byte
	frameSerial int // The frame after which the data was read.
}

// NewBufferTable returns a table that reads nothing until rows are requested.
func NewBufferTable(deps Dependencies) *BufferTable { return &BufferTable{deps: deps} }

// Buffers lists the buffers of the running graph.
func (t *BufferTable) Buffers() (buffers []Buffer) {
	e := t.deps.Engine
	for place, n := range e.Chain {
		for _, pass := range n.Kernel.AllPasses() {
			for i, arg := range pass.Args {
				if !arg.Role.Geometry() {
					continue
				}
				name := n.MemoryName(arg)
				index := slices.IndexFunc(e.Plan.Resources, func(r plan.Resource) bool { return r.Name == name && r.Layout.Storage == plan.Buffer })
				if index < 0 || slices.ContainsFunc(buffers, func(b Buffer) bool { return b.resource == index }) {
					continue
				}

				resource := e.Plan.Resources[index]
				param := pass.Kernel.Params[i]
				buffers = append(buffers, Buffer{
					Name:         e.Labels[place] + "." + param.Name,
					Node:         n,
					Type:         param.Type,
					ElementBytes: resource.Layout.Stride(),
					Count:        resource.Layout.Size.Pixels(),
					IsVBO:        resource.GL,
					resource:     index,
				})
			}
		}
	}
	return buffers
}

// BeforeLayout forgets the request, so that the table stops reading once its panel is hidden.
func (t *BufferTable) BeforeLayout() { t.wanted = RowRange{} }

// Request asks for rows, and must be repeated in each draw. It returns the rows that were last read, and their bytes.
func (t *BufferTable) Request(wanted RowRange) (RowRange, []byte) {
	t.wanted = wanted
	return t.read, t.data
}

// Update reads the requested rows if they are out of date. The engine must be idle.
func (t *BufferTable) Update() {
	shown := t.deps.Player.Shown()
	upToDate := t.wanted == t.read && t.frameSerial == shown.Serial
	if t.wanted.To <= t.wanted.From || upToDate || shown.Plan != t.deps.Engine.Plan {
		return
	}
	buffers := t.Buffers()
	i := slices.IndexFunc(buffers, func(b Buffer) bool { return b.Name == t.wanted.Buffer })
	if i < 0 || t.wanted.To > buffers[i].Count {
		return
	}

	b := buffers[i]
	data, err := t.deps.Engine.ReadBuffer(b.resource, t.wanted.From*b.ElementBytes, t.wanted.To*b.ElementBytes)
	if err != nil { // The worker has died, and the next frame will report that.
		data = nil
	}
	t.data = data
	t.read = t.wanted
	t.frameSerial = shown.Serial
	t.deps.Loop.DrawOnce()
}
