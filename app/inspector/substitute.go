package inspector

import (
	"strings"
	"time"

	"example.com/kernelscope/render"
)

// DataPicture is a picture of data that is drawn and measured in place of the result, such as the values of an expression.
// Its values get no colour conversion, and a pixel that holds pixel.NoValue is hatched.
type DataPicture struct {
	Texture *render.Texture // It is RGBA32F. The caller owns it, and must end the substitution before freeing it.
	Serial  int             // It changes whenever the texture's contents do.
	Label   string          // What the picture shows. A picture with another label than the last opens in a fresh look.
	Detail  string          // It is shown after the label, and may change without resetting the look.
	Kind    DataKind
}

// DataKind says what a substitute's values mean, which decides the look that it opens in.
type DataKind int

// The kinds of data.
const (
	Values DataKind = iota // They are shown opaque, with auto-range.
	Counts                 // They are shown as a heat map, with auto-range.
)

func (k DataKind) look() render.Look {
	look := render.DefaultLook()
	look.AutoRange = true
	look.Checker = false
	if k == Counts {
		look.ColorMap = render.Heat
	}
	return look
}

// Substitute shows a picture in place of the result, even if there is no result. Nil goes back to the result and its look.
func (in *Inspector) Substitute(s *DataPicture) {
	previous := in.substitute
	if previous == nil && s == nil || previous != nil && s != nil && *previous == *s {
		return
	}

	sizeBefore := in.PictureSize()
	if previous == nil || s == nil {
		in.look, in.hiddenLook = in.hiddenLook, in.look
		in.startNewPicture()
	}
	in.substitute = nil
	if s != nil {
		if in.substitutions == 0 || in.lastSubstitute.Label != s.Label || in.lastSubstitute.Kind != s.Kind {
			in.look = s.Kind.look()
			in.startNewPicture()
		}
		in.substitute = new(*s)
		in.lastSubstitute = *s
	}

	in.substitutions++
	if in.PictureSize() != sizeBefore {
		in.deps.Viewport.Fit()
	}
	in.deps.Loop.Redraw()
}

// startNewPicture drops the readings of the picture that was shown, and has the next picture measured without delay.
func (in *Inspector) startNewPicture() {
	in.readings.Values = PixelRegion{}
	in.readings.Stats = nil
	in.resultMeter.notBefore = time.Time{}
}

// Substituted returns the substitute that is shown, or nil if the result is shown. The caller must not change it.
func (in *Inspector) Substituted() *DataPicture { return in.substitute }

// SubstituteCaption returns the substitute's label and detail. It is empty if the result is shown.
func (in *Inspector) SubstituteCaption() string {
	if in.substitute == nil {
		return ""
	}
	return strings.TrimSuffix(in.substitute.Label+", "+in.substitute.Detail, ", ")
}
