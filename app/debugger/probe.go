package debugger

import (
	"strings"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/replay"
	"example.com/kernelscope/render"
)

// ProbePicture is what the probe shows in place of the result: an expression's values, or the heat map.
type ProbePicture struct {
	Request kerneldebug.ValuesRequest
	Values  *kerneldebug.PixelValues // Its pixels may be missing, since the texture has them.
	Texture *render.Texture
	Serial  int // It counts the pictures.
}

// IsHeatMap reports whether the picture counts statements.
func (p *ProbePicture) IsHeatMap() bool { return p.Request.Kind == kerneldebug.StatementCounts }

// probeQuery is all that a ProbePicture depends on.
type probeQuery struct {
	serial  int
	request kerneldebug.ValuesRequest
}

// Probe shows an expression's value for every pixel, or the heat map, in place of the result. The user's choice stays until
// it is closed. A preview covers that choice for as long as the pointer rests on a variable.
type Probe struct {
	// OnPicture is called with each picture to show, and with nil to show the result again.
	OnPicture func(*ProbePicture)
	// OnChosen is called when the user has asked for a picture.
	OnChosen func()

	session *Session
	chosen  *kerneldebug.ValuesRequest
	preview *kerneldebug.ValuesRequest

	problem        error
	previewProblem error

	asked    probeQuery
	waiting  bool
	shown    *ProbePicture
	pictures int
	rounds   int
	profile  LineProfile
}

// LineProfile holds how often each line has run in the whole launch, and how much the work-groups diverge there.
type LineProfile struct {
	Lines   map[replay.Place]kerneldebug.LineCount
	Highest uint64 // The highest count of a line.
}

func newLineProfile(lines []kerneldebug.LineCount) LineProfile {
	profile := LineProfile{Lines: map[replay.Place]kerneldebug.LineCount{}}
	for _, line := range lines {
		profile.Lines[replay.Place{Path: line.Path, Line: line.Line}] = line
		profile.Highest = max(profile.Highest, line.Count)
	}
	return profile
}

func probeRequest(text string, place replay.Place) *kerneldebug.ValuesRequest {
	expression := expressionAt(strings.TrimSpace(text), place)
	return &kerneldebug.ValuesRequest{Kind: kerneldebug.ProbeValues, Expression: expression, Round: kerneldebug.LastRound}
}

// Show shows the value that an expression has just after a line, in the last round. It views a node that runs the line.
func (p *Probe) Show(text string, place replay.Place) {
	request := probeRequest(text, place)
	if request.Expression.Text != "" && p.session.selectLine(place) {
		p.choose(request)
	}
}

// ShowHeatMap shows how many statements each pixel takes, and has the lines counted.
func (p *Probe) ShowHeatMap() {
	p.session.Start()
	p.choose(&kerneldebug.ValuesRequest{Kind: kerneldebug.StatementCounts})
}

func (p *Probe) choose(request *kerneldebug.ValuesRequest) {
	p.chosen = request
	p.preview = nil
	p.problem = nil
	p.rounds = 0
	p.profile = LineProfile{}
	p.asked = probeQuery{}
	if request != nil {
		p.OnChosen()
	}
}

// HidePicture shows the result again.
func (p *Probe) HidePicture() {
	p.choose(nil)
	p.show(nil)
}

// SetRound chooses the round of the chosen expression, from 0, or kerneldebug.LastRound.
func (p *Probe) SetRound(round int) {
	if p.chosen != nil {
		p.chosen.Round = round
	}
}

// Preview shows an expression until EndPreview. It changes neither the viewed node nor the launch.
func (p *Probe) Preview(text string, place replay.Place) {
	request := probeRequest(text, place)
	switch {
	case !usesFile(p.session.Node(), place.Path) || p.chosen != nil && p.chosen.Expression == request.Expression:
		p.EndPreview()
	case p.preview == nil || *p.preview != *request:
		p.preview = request
		p.previewProblem = nil
	}
}

// EndPreview goes back to what was shown before Preview.
func (p *Probe) EndPreview() {
	p.preview = nil
	p.previewProblem = nil
}

// Chosen returns what the user has asked to see, if anything.
func (p *Probe) Chosen() (request kerneldebug.ValuesRequest, found bool) {
	if p.chosen == nil {
		return request, false
	}
	return *p.chosen, true
}

// HeatMapChosen reports whether the user has asked for the heat map.
func (p *Probe) HeatMapChosen() bool {
	return p.chosen != nil && p.chosen.Kind == kerneldebug.StatementCounts
}

// Shown returns the picture on the screen, or nil if that is the result.
func (p *Probe) Shown() *ProbePicture { return p.shown }

// Rounds returns the most times that any pixel reaches the line of the chosen expression.
func (p *Probe) Rounds() int { return p.rounds }

// Profile returns the counts of the lines. It is empty unless the heat map is chosen.
func (p *Probe) Profile() LineProfile { return p.profile }

// Problem says why the chosen picture is not shown.
func (p *Probe) Problem() error { return p.problem }

// PreviewProblem says why the preview is not shown.
func (p *Probe) PreviewProblem() error { return p.previewProblem }

// wanted returns the request whose picture should be on the screen, or nil.
func (p *Probe) wanted() *kerneldebug.ValuesRequest {
	if p.preview != nil && p.previewProblem == nil {
		return p.preview
	}
	return p.chosen
}

// update asks for a new picture if the snapshot or the request has changed.
func (p *Probe) update() {
	target := p.session.target
	wanted := p.wanted()
	if wanted == nil || target.Problem() != nil {
		p.show(nil)
	}
	if wanted == nil || target.Serial() == 0 {
		p.asked = probeQuery{}
		p.waiting = false
		return
	}

	question := probeQuery{serial: target.Serial(), request: *wanted}
	if question == p.asked {
		return
	}
	p.asked = question
	p.waiting = true
	target.Draw(question.request, func(texture *render.Texture, values *kerneldebug.PixelValues, err error) {
		p.takeAnswer(question, ProbePicture{Request: question.request, Values: values, Texture: texture}, err)
	})
}

// takeAnswer shows a new picture. The answer to an earlier question is shown too, since its texture has replaced the last.
func (p *Probe) takeAnswer(question probeQuery, picture ProbePicture, err error) {
	isLatest := question == p.asked
	p.waiting = p.waiting && !isLatest
	p.session.deps.Loop.Redraw()
	isChosen := p.chosen != nil && p.chosen.Kind == picture.Request.Kind && p.chosen.Expression == picture.Request.Expression

	switch {
	case err == nil && p.wanted() == nil:
		p.show(nil)
	case err == nil:
		p.pictures++
		picture.Serial = p.pictures
		p.show(&picture)
	case !isLatest:
	case isChosen:
		p.problem = err
		p.profile = LineProfile{}
		p.show(nil)
	default:
		p.previewProblem = err
	}

	if err == nil && isChosen {
		p.problem = nil
		p.rounds = picture.Values.Rounds
		p.profile = newLineProfile(picture.Values.Lines)
	}
}

func (p *Probe) show(picture *ProbePicture) {
	if picture != p.shown {
		p.shown = picture
		p.OnPicture(picture)
	}
}

// textureGone takes the picture off the screen, and has it made again.
func (p *Probe) textureGone() {
	p.show(nil)
	p.asked = probeQuery{}
}

func (p *Probe) followEdits(edits sourceEdits) {
	p.EndPreview()
	if p.chosen != nil {
		p.chosen.Expression.Line = edits.move(PlaceOf(p.chosen.Expression)).Line
	}
}
