package debugger

import (
	"image"
	"math"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/render"
)

// VertexPicker finds the vertex at a pixel of the shown scene, and the pixel of a vertex. It reads the positions between frames.
// If the picture is made from several scenes, it uses the last.
type VertexPicker struct {
	deps Dependencies

	clicked image.Point
	onPick  func(node *workspace.Node, index int) // It is nil unless a pick is waiting.

	wanted, located vertexInFrame
	position        render.ProjectedPoint // Where the located vertex is drawn.
	inView          bool

	setWanted, setLocated verticesInFrame
	locatingSet           bool
	setPixels             *kernelcheck.Marks // Where the located set is drawn.
}

// verticesInFrame names a set of vertices of the shown frame that has the serial number.
type verticesInFrame struct {
	vertices *kernelcheck.Marks
	serial   int
}

// vertexInFrame names a vertex of the shown frame that has the serial number.
type vertexInFrame struct{ index, serial int }

// NewVertexPicker returns a picker that looks through the document's camera.
func NewVertexPicker(deps Dependencies) *VertexPicker {
	return &VertexPicker{deps: deps}
}

// Pick finds the vertex that is drawn nearest to a pixel of the result. It calls done later, on the window's thread, with the
// node that draws the vertex. If no vertex is in view, the node is nil and the index is -1.
func (p *VertexPicker) Pick(clicked image.Point, done func(node *workspace.Node, index int)) {
	p.clicked = clicked
	p.onPick = done
}

// Locate returns where a vertex is drawn, in pixels of the result. It must be repeated in each draw, and its answer may be a
// draw behind.
func (p *VertexPicker) Locate(index int) (x, y float64, inView bool) {
	p.wanted = vertexInFrame{index, p.deps.Player.Shown().Serial}
	return p.position.X, p.position.Y, p.inView && p.located.index == index
}

// LocateAll returns the pixels of the result at which a set of vertices is drawn, whether or not other vertices hide them. It must
// be repeated in each draw. Its answer may be some draws behind, and is nil at first.
func (p *VertexPicker) LocateAll(vertices *kernelcheck.Marks) *kernelcheck.Marks {
	p.setWanted = verticesInFrame{vertices, p.deps.Player.Shown().Serial}
	return p.setPixels
}

// ForgetSet frees the answer of LocateAll.
func (p *VertexPicker) ForgetSet() {
	p.setWanted = verticesInFrame{}
	p.setLocated = verticesInFrame{}
	p.setPixels = nil
}

// Update answers the requests that are waiting. The engine must be idle.
func (p *VertexPicker) Update() {
	player := p.deps.Player
	frameIsComing := player.Shown().Plan != p.deps.Engine.Plan && !player.Halted()
	if frameIsComing || player.Seeking() {
		return
	}
	if p.onPick != nil {
		p.startPick()
	}
	if p.wanted != p.located {
		p.located = p.wanted
		p.position, p.inView = p.readVertices(p.wanted.index, p.wanted.index+1).project(0)
		p.deps.Loop.DrawOnce()
	}
	if p.setWanted != p.setLocated && !p.locatingSet {
		p.startLocatingSet()
	}
}

func (p *VertexPicker) startLocatingSet() {
	p.locatingSet = true
	p.setLocated = p.setWanted
	set := p.setWanted.vertices
	size := p.deps.Engine.FrontSize()
	vertices := p.readVertices(0, math.MaxInt)

	p.deps.Loop.Background(func() func() {
		pixels := vertices.pixelsOf(set, size)
		return func() {
			p.locatingSet = false
			if p.setWanted.vertices != nil {
				p.setPixels = pixels
			}
			p.deps.Loop.DrawOnce()
		}
	})
}

func (p *VertexPicker) startPick() {
	clicked := p.clicked
	done := p.onPick
	p.onPick = nil
	vertices := p.readVertices(0, math.MaxInt)

	p.deps.Loop.Background(func() func() {
		index := vertices.nearest(float64(clicked.X)+0.5, float64(clicked.Y)+0.5)
		return func() {
			if index < 0 {
				vertices.node = nil
			}
			done(vertices.node, index)
			p.deps.Loop.Redraw()
		}
	})
}

// readVertices returns a range of the shown scene's vertices. It returns none if there is no scene, or if they cannot be read.
func (p *VertexPicker) readVertices(from, to int) vertexList {
	e := p.deps.Engine
	if e.Plan == nil || p.deps.Player.Shown().Plan != e.Plan {
		return vertexList{}
	}
	draw := lastDraw(e.Plan)
	if draw == nil || from < 0 || from >= draw.Grid.Pixels() {
		return vertexList{}
	}

	stride := e.Plan.Resources[draw.Positions].Layout.Element
	data, err := e.ReadBuffer(draw.Positions, from*stride, min(to, draw.Grid.Pixels())*stride)
	if err != nil {
		return vertexList{}
	}

	// A later node may have resized the scene's picture.
	drawn := e.Plan.Resources[draw.Target].Layout.Size
	shown := e.FrontSize()
	return vertexList{
		node:       e.Chain[e.Plan.Tasks[e.Plan.Tasks[draw.Task].After[0]].Node],
		data:       data,
		count:      len(data) / stride,
		stride:     stride,
		draw:       draw,
		projection: p.deps.Document.Camera.Projection(drawn),
		scaleX:     float64(shown.W) / float64(drawn.W),
		scaleY:     float64(shown.H) / float64(drawn.H),
	}
}

func lastDraw(p *plan.Plan) *plan.Draw {
	for _, stage := range slices.Backward(p.Stages) {
		if stage.Draw != nil {
			return stage.Draw
		}
	}
	return nil
}
