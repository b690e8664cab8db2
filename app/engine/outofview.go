package engine

import (
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/render"
)

// verticesPerRead is small enough that a scene which is in view costs almost nothing to check.
const verticesPerRead = 4096

// OutOfViewWarning explains a scene of the last frame in which the camera sees no vertex, or only one point. It returns
// an empty text if there is no such scene, or if the vertices cannot be read.
func (e *Engine) OutOfViewWarning(w *workspace.Workspace) string {
	for _, s := range e.stages {
		if s.Draw == nil {
			continue
		}
		survey, err := e.surveyVertices(s.Draw, w.Camera)
		if err != nil || survey.isFine() {
			continue
		}
		return survey.explain(w)
	}
	return ""
}

// vertexStats describes the finite vertices that have been looked at.
type vertexStats struct {
	count     int
	low, high [3]float64
	radius    float64 // the greatest distance from the origin
	anyInView bool
	total     int  // all the scene's vertices
	fitted    bool // the positions have been scaled so that a mesh fits the view
}

func (s *vertexStats) isFine() bool { return s.anyInView && (s.low != s.high || s.total == 1) }

// surveyVertices stops as soon as it is clear that there is something to see.
func (e *Engine) surveyVertices(draw *plan.Draw, camera render.Camera) (vertexStats, error) {
	stride := e.Plan.Resources[draw.Positions].Layout.Element
	size := e.Plan.Resources[draw.Target].Layout.Size
	sees := camera.Sees(float64(size.W) / float64(size.H))

	survey := vertexStats{total: draw.Grid.Pixels(), fitted: draw.FromMesh}
	for first := 0; first < survey.total && !survey.isFine(); first += verticesPerRead {
		data, err := e.ReadBuffer(draw.Positions, first*stride, min(first+verticesPerRead, survey.total)*stride)
		if err != nil {
			return survey, err
		}
		for vertex := range slices.Chunk(data, stride) {
			position := draw.Position(vertex)
			survey.add(position, sees(position))
		}
	}
	return survey, nil
}

func (s *vertexStats) add(position [3]float64, inView bool) {
	distance := math.Hypot(math.Hypot(position[0], position[1]), position[2])
	if math.IsNaN(distance) || math.IsInf(distance, 0) {
		return
	}
	if s.count == 0 {
		s.low = position
		s.high = position
	}
	for i, v := range position {
		s.low[i] = min(s.low[i], v)
		s.high[i] = max(s.high[i], v)
	}
	s.count++
	s.radius = max(s.radius, distance)
	s.anyInView = s.anyInView || inView
}

func (s *vertexStats) explain(w *workspace.Workspace) string {
	switch {
	case s.count == 0:
		return "no vertex has a finite position; look for 0/0, or the root or logarithm of a negative number"
	case s.fitted && s.anyInView:
		return fmt.Sprintf("all %d vertices are in one place; %s", s.count, w.AdviceOnArguments())
	case s.fitted:
		return fmt.Sprintf("no vertex is in view: the camera starts by framing the mesh as its file has it; try --camera 0,0,%g", roundedUp(render.DistanceToFrame(s.radius)))
	case s.anyInView:
		return fmt.Sprintf("all %d vertices are at %s; %s", s.count, formatPosition(s.low), w.AdviceOnArguments())
	}
	return fmt.Sprintf("no vertex is in view: they lie from %s to %s, and the camera starts by framing -1 to 1; scale them, or try --camera 0,0,%g",
		formatPosition(s.low), formatPosition(s.high), roundedUp(render.DistanceToFrame(s.radius)))
}

func formatPosition(p [3]float64) string { return fmt.Sprintf("(%.4g, %.4g, %.4g)", p[0], p[1], p[2]) }

// roundedUp returns the nearest number that is no smaller, and has at most two digits before its zeros.
func roundedUp(distance float64) float64 {
	unit := math.Pow10(max(int(math.Log10(distance))-1, 0))
	return math.Ceil(distance/unit) * unit
}
