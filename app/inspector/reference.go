package inspector

import (
	"cmp"
	"path/filepath"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// Comparison is a way to show the result together with a reference.
type Comparison int

// The comparisons.
const (
	NoComparison Comparison = iota
	Wipe
	SideBySide
	Flicker
	Difference
)

// reference is the picture that the result is compared with.
type reference struct {
	coloredTexture
	fixed   bool         // The reference is a still file or a pinned result. Otherwise it follows the shown frame.
	picture *pixel.Image // What the texture was filled from, unless it is a pinned result.

	// If the reference is a volume, the texture is this view of it.
	volume *render.Texture
	view   render.VolumeView

	forScreen, inResultSpace conversionCache
}

func (r *reference) clear() {
	r.texture.Close()
	r.volume.Close()
	r.forScreen.close()
	r.inResultSpace.close()
	*r = reference{coloredTexture: coloredTexture{serial: r.serial + 1}}
}

// Comparison returns the comparison that is being shown. Without a reference, or while a substitute is shown, there is none,
// whatever was requested.
func (in *Inspector) Comparison() Comparison {
	if in.reference.texture == nil || in.substitute != nil {
		return NoComparison
	}
	return in.request.Compare
}

// Loading reports whether a reference file is being read.
func (in *Inspector) Loading() bool { return in.loadingReference > 0 }

// CompareWithInput compares the result with the input from which the result takes its size and colours.
func (in *Inspector) CompareWithInput() {
	in.setMovingReference(nil)
	in.clearReference()
}

// CompareWithFile compares the result with a picture, or with the same frame of a video or a sequence.
func (in *Inspector) CompareWithFile(path string) {
	in.loadingReference++
	asVolume := in.deps.Engine.FrontVolume() != nil
	in.deps.Loop.Background(func() func() {
		file := workspace.Input{Name: path}
		err := file.Read(in.deps.Loop.Context)
		if err == nil && file.SetVolume(asVolume) {
			err = file.ReadFirstFrame(in.deps.Loop.Context)
		}
		return func() {
			in.loadingReference--
			switch {
			case err != nil:
				in.deps.Messages.Warn(err)
			case file.Moves:
				in.clearReference()
				in.setMovingReference(&file)
			default:
				in.setMovingReference(nil)
				in.uploadReference(file)
				in.reference.fixed = true
			}
		}
	})
}

// Pin compares later results with the result as it is now.
func (in *Inspector) Pin() {
	if in.deps.Engine.Front() == nil {
		in.deps.Messages.Warn(engine.ErrNoPicture)
		return
	}
	result := in.result()
	pinned, err := cmp.Or(in.deps.Engine.FrontVolume(), result.texture).Copy()
	if err != nil {
		in.deps.Messages.Warn(err)
		return
	}

	in.setMovingReference(nil)
	in.setReference("pinned at "+time.Now().Format(time.TimeOnly), pinned, result.space)
	in.reference.fixed = true
	in.deps.Messages.Inform("Pinned this result to compare with.")
}

func (in *Inspector) setMovingReference(clip *workspace.Input) {
	in.referenceMoves = clip != nil
	in.deps.Player.SetReference(clip)
}

// updateReference keeps a reference that is not fixed in step with the shown frame.
func (in *Inspector) updateReference() {
	shown := in.deps.Player.Shown()
	wanted := shown.Input
	if in.referenceMoves {
		wanted = shown.Reference
	}
	switch {
	case in.request.Compare == NoComparison || in.reference.fixed || in.reference.picture == wanted.Picture:
	case wanted.Picture == nil:
		in.clearReference()
	default:
		in.uploadReference(wanted)
	}
	if in.reference.volume != nil && in.reference.view != in.deps.Engine.VolumeView() {
		in.drawReferenceVolume()
	}
}

// drawReferenceVolume gives a reference that is a volume the same view as the result.
func (in *Inspector) drawReferenceVolume() {
	r := &in.reference
	r.view = in.deps.Engine.VolumeView()
	r.serial++
	var err error
	r.texture, err = in.deps.Engine.Painter.DrawVolume(r.texture, r.volume, r.view)
	if err != nil {
		in.deps.Messages.Warn(err)
	}
	in.readings.ReferenceSize = r.view.PictureSize(r.volume.Size())
}

func (in *Inspector) uploadReference(input workspace.Input) {
	texture, err := engine.Upload(input.Picture)
	if err != nil {
		in.deps.Messages.Warn(err)
	}
	space := cmp.Or(input.Space(), in.deps.Player.Shown().Space)
	in.setReference(filepath.Base(input.Name), texture, space)
	in.reference.picture = input.Picture
}

func (in *Inspector) clearReference() { in.setReference("", nil, colorspace.Space{}) }

// setReference takes ownership of the texture, which may be nil.
func (in *Inspector) setReference(name string, texture *render.Texture, space colorspace.Space) {
	in.reference.clear()
	in.reference.space = space

	in.readings.ReferenceName = name
	in.readings.ReferenceSize = pixel.Size{}
	switch {
	case texture == nil:
	case texture.Size().IsVolume():
		in.reference.volume = texture
		in.drawReferenceVolume()
	default:
		in.reference.texture = texture
		in.readings.ReferenceSize = texture.Size()
	}
	in.deps.Loop.DrawOnce()
}

func (in *Inspector) referenceInResultSpace() (render.Layer, error) {
	return in.reference.inResultSpace.inSpaceOf(in.deps.Engine.Painter, in.reference.coloredTexture, in.result())
}
