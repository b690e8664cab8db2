package debugger

import (
	"image"
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/render"
)

// tableInterval is the least time between two reads of a table while frames are playing. Each read copies a whole argument.
const tableInterval = 100 * time.Millisecond

// IntermediatePicture is the contents of an argument, to be shown in place of the result.
type IntermediatePicture struct {
	Texture *render.Texture
	Serial  int    // It counts the pictures.
	Name    string // NODE.PARAMETER
	Launch  string
}

// Intermediates shows what a memory argument holds after one launch of a node, as a table or as a picture. The node and the
// launch are those of the Target, which the step debugger shares.
type Intermediates struct {
	// OnPicture is called with each picture to show, and with nil to show the result again.
	OnPicture func(*IntermediatePicture)

	deps    Dependencies
	session *Session
	target  *Target

	node         *workspace.Node // It is nil while the user has chosen none.
	launch       int             // The launch's number, or zero for the last.
	argumentName string
	usesTarget   bool
	inSight      bool

	wantsPicture bool
	viewed       string // What the window was viewing when the picture was chosen.
	showsPicture bool
	pictures     int

	asked     contentsQuery
	notBefore time.Time // When the table may be read again for a later frame.
	contents  *BufferContents
	problem   error
}

// contentsQuery is all that a table or a picture depends on.
type contentsQuery struct {
	subject argumentSelection
	serial  int
}

// argumentSelection is the part of a question that the user chooses.
type argumentSelection struct {
	node             *workspace.Node
	launch, argument int
	asPicture        bool
}

// NewIntermediates returns a viewer of intermediates that has no node chosen.
func NewIntermediates(session *Session) *Intermediates {
	m := &Intermediates{deps: session.deps, session: session, target: session.target}
	m.target.OnTextureGone(m.forgetAnswer)
	return m
}

// Active reports whether the Target must stay on.
func (m *Intermediates) Active() bool { return m.usesTarget }

// Node returns the chosen node, or nil.
func (m *Intermediates) Node() *workspace.Node { return m.node }

// Select chooses a node and the number of one of its launches. Zero is the last launch, and a nil node ends the viewing.
func (m *Intermediates) Select(node *workspace.Node, launch int) {
	m.node = node
	m.launch = launch
	m.asked = contentsQuery{}
	m.contents = nil
	m.problem = nil
	if node == nil {
		m.HidePicture()
		m.releaseTarget()
		return
	}

	// The step debugger keeps to the viewed node.
	if m.session.On() || !slices.Contains(m.deps.Engine.Chain, node) {
		m.session.viewNode(node)
	}
	m.viewed = m.deps.Document.Viewed().String()
	m.usesTarget = true
	switch {
	case !m.session.On():
		m.target.Select(node, launch)
	case m.session.Node() == node:
		m.session.SelectLaunch(launch)
	default:
		m.session.selectLaunch(node, launch)
	}
}

// StartDebugger turns the step debugger on for the chosen launch.
func (m *Intermediates) StartDebugger() {
	if m.node != nil && !m.session.On() {
		m.session.Start()
		m.Select(m.node, m.launch)
	}
}

// DebugElement steps through the work-item that belongs to an element of the table.
func (m *Intermediates) DebugElement(element int) {
	_, argument, found := m.Chosen()
	if !found || m.contents == nil {
		return
	}
	size := m.contents.Size
	m.StartDebugger()
	if argument.IsPicture {
		m.session.DebugPixel(image.Pt(element%size.W, element/size.W), size)
	} else {
		m.session.DebugItem(kerneldebug.WithIndex(element))
	}
}

// Launches lists the chosen node's launches. The list is empty until the node has been planned.
func (m *Intermediates) Launches() []engine.Launch {
	if !m.usesTarget {
		return nil
	}
	return m.target.Launches()
}

// Chosen returns the launch and the argument that are shown. If the launch has no argument of the chosen name, that is the
// first argument which it writes.
func (m *Intermediates) Chosen() (launch engine.Launch, argument engine.LaunchArgument, found bool) {
	launch, found = m.target.Launch()
	if !found || !m.usesTarget || len(launch.Arguments) == 0 {
		return launch, argument, false
	}
	i := slices.IndexFunc(launch.Arguments, func(a engine.LaunchArgument) bool { return a.Name == m.argumentName })
	if i < 0 {
		i = slices.IndexFunc(launch.Arguments, func(a engine.LaunchArgument) bool { return a.Written })
	}
	return launch, launch.Arguments[max(i, 0)], true
}

// SelectArgument chooses a memory argument by its parameter's name.
func (m *Intermediates) SelectArgument(name string) { m.argumentName = name }

// ShowPicture shows the argument in place of the result, until HidePicture or until the user views something else.
func (m *Intermediates) ShowPicture() {
	if m.node == nil {
		return
	}
	m.session.Probe.HidePicture()
	m.wantsPicture = true
	m.viewed = m.deps.Document.Viewed().String()
}

// HidePicture goes back to the table.
func (m *Intermediates) HidePicture() {
	m.wantsPicture = false
	m.withdrawPicture()
}

// WantsPicture reports whether the argument is to be shown as a picture.
func (m *Intermediates) WantsPicture() bool { return m.wantsPicture }

// BeforeLayout forgets that the table is in sight, so that frames cost nothing extra once its panel is hidden.
func (m *Intermediates) BeforeLayout() { m.inSight = false }

// Table asks for the argument's elements, and must be repeated in each draw. It returns nil until they have been read, and
// while the argument is shown as a picture.
func (m *Intermediates) Table() *BufferContents {
	m.inSight = true
	return m.contents
}

// Note says how the launch differs from that of the shown frame. It is usually empty.
func (m *Intermediates) Note() string { return m.target.Note() }

// Problem says why there is nothing to show.
func (m *Intermediates) Problem() error {
	if m.usesTarget && m.target.Problem() != nil {
		return m.target.Problem()
	}
	return m.problem
}

// Update follows the Target, and asks for the contents if they are out of date.
func (m *Intermediates) Update() {
	if m.node == nil {
		return
	}
	if !slices.Contains(m.deps.Document.Nodes, m.node) {
		m.Select(nil, 0)
		return
	}
	if m.viewed != m.deps.Document.Viewed().String() {
		m.HidePicture()
	}

	switch {
	case !m.inSight && !m.wantsPicture:
		m.releaseTarget()
	case m.session.On() && m.target.Node() == nil: // An input is viewed.
		m.Select(nil, 0)
	case m.session.On():
		m.usesTarget = true
		m.node = m.target.Node()
		m.ask()
	case m.usesTarget && m.target.Node() == m.node:
		m.ask()
	default:
		m.usesTarget = true
		m.target.Select(m.node, m.launch)
	}
}

func (m *Intermediates) releaseTarget() {
	if !m.usesTarget {
		return
	}
	m.usesTarget = false
	m.forgetAnswer()
	if !m.session.On() {
		m.target.Select(nil, 0)
	}
}

func (m *Intermediates) forgetAnswer() {
	m.asked = contentsQuery{}
	m.contents = nil
	m.problem = nil
	m.withdrawPicture()
}

func (m *Intermediates) withdrawPicture() {
	if m.showsPicture {
		m.showsPicture = false
		m.asked = contentsQuery{}
		m.OnPicture(nil)
	}
}

func (m *Intermediates) ask() {
	if m.target.Problem() != nil {
		m.forgetAnswer()
		return
	}
	launch, argument, found := m.Chosen()
	if !found || m.target.Serial() == 0 {
		return
	}
	m.launch = launch.Number

	question := contentsQuery{argumentSelection{m.node, launch.Number, argument.Index, m.wantsPicture}, m.target.Serial()}
	wait := time.Until(m.notBefore)
	switch {
	case question == m.asked:
		return
	case question.subject != m.asked.subject:
		m.contents = nil
		m.problem = nil
	case !m.wantsPicture && wait > 0:
		m.deps.Loop.WakeWithin("intermediates", wait)
		return
	}

	m.asked = question
	request := kerneldebug.ValuesRequest{Kind: kerneldebug.ArgumentContents, Argument: argument.Index}
	if m.wantsPicture {
		picture := IntermediatePicture{Name: m.node.Label() + "." + argument.Name, Launch: LaunchName(launch)}
		m.askForPicture(request, picture)
	} else {
		m.askForTable(request, holdsStructs(m.node, launch, argument))
	}
}

// askForPicture shows even the answer to an earlier question, since its texture has replaced the one on the screen.
func (m *Intermediates) askForPicture(request kerneldebug.ValuesRequest, picture IntermediatePicture) {
	m.target.Draw(request, func(texture *render.Texture, _ *kerneldebug.PixelValues, err error) {
		m.deps.Loop.DrawOnce()
		if !m.wantsPicture {
			return
		}
		m.problem = err
		m.showsPicture = err == nil
		if err != nil {
			m.OnPicture(nil)
			return
		}
		m.pictures++
		picture.Texture = texture
		picture.Serial = m.pictures
		m.OnPicture(&picture)
	})
}

func (m *Intermediates) askForTable(request kerneldebug.ValuesRequest, structs bool) {
	subject := m.asked.subject
	m.target.Ask("intermediates", func(snapshot engine.Snapshot) func() {
		start := time.Now()
		values, err := snapshot.Values(request)
		took := time.Since(start)
		return func() {
			if subject != m.asked.subject {
				return
			}
			m.notBefore = time.Now().Add(max(tableInterval, 3*took))
			m.problem = err
			m.contents = nil
			if err == nil {
				m.contents = newBufferContents(values, structs)
			}
			m.deps.Loop.DrawOnce()
		}
	})
}
