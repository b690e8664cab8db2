package app

import (
	"fmt"
	"image"

	"example.com/kernelscope/app/debugger"
	"example.com/kernelscope/app/inspector"
	"example.com/kernelscope/compute/kerneldebug"
)

func (v *Viewer) wireStepDebugger(parts debugger.Dependencies) {
	v.Debugger = debugger.NewSession(parts, v.DebugTarget, v.VertexPicker)
	v.Debugger.Probe.OnPicture = v.showProbe

	v.Intermediates = debugger.NewIntermediates(v.Debugger)
	v.Intermediates.OnPicture = v.showIntermediate
	v.Debugger.TargetInUse = v.Intermediates.Active
	v.Debugger.Probe.OnChosen = v.Intermediates.HidePicture
}

// ShowsVertices reports whether the picture is the scene that the viewed node itself draws.
func (v *Viewer) ShowsVertices() bool {
	viewed := v.Document.ViewedNode()
	return viewed != nil && viewed.DrawsGeometry() && v.Inspector.Substituted() == nil
}

// DebugAt steps through the work-item of a pixel of the shown picture. In a drawn scene, it takes the nearest vertex.
func (v *Viewer) DebugAt(p image.Point) {
	if v.Intermediates.WantsPicture() {
		v.Intermediates.StartDebugger()
	}
	if v.ShowsVertices() {
		v.Debugger.DebugVertexAt(p)
	} else {
		v.Debugger.DebugPixel(p, v.Inspector.PictureSize())
	}
}

// showProbe shows the probe's picture in place of the result. Nil shows the result again.
func (v *Viewer) showProbe(picture *debugger.ProbePicture) {
	if picture == nil {
		v.Inspector.Substitute(nil)
		return
	}

	v.Intermediates.HidePicture() // A preview replaces it too.
	shown := inspector.DataPicture{Texture: picture.Texture, Serial: picture.Serial, Label: "Statements run", Kind: inspector.Counts}
	if request := picture.Request; !picture.IsHeatMap() {
		shown.Kind = inspector.Values
		shown.Label = request.Expression.Text
		shown.Detail = "after " + debugger.PlaceName(debugger.PlaceOf(request.Expression))
		if request.Round != kerneldebug.LastRound {
			shown.Detail += fmt.Sprint(", round ", request.Round)
		} else if picture.Values.Rounds > 1 {
			shown.Detail += ", last round"
		}
	}
	v.Inspector.Substitute(&shown)
}

// showIntermediate shows a launch's argument in place of the result. Nil shows the result again.
func (v *Viewer) showIntermediate(picture *debugger.IntermediatePicture) {
	if picture == nil {
		v.Inspector.Substitute(nil)
		return
	}
	v.Inspector.Substitute(&inspector.DataPicture{
		Texture: picture.Texture, Serial: picture.Serial, Label: picture.Name, Detail: "after " + picture.Launch,
	})
}
