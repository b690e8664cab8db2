package render

import (
	"cmp"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Axis is the direction in which a volume is looked at.
type Axis int

// The axes. Along z the picture has x across and y down, along y it has x across and z down, and along x it has z across and y down.
const (
	AlongZ Axis = iota
	AlongY
	AlongX
)

// Projection is how a volume becomes a picture.
type Projection int

// The projections.
const (
	OneSlice Projection = iota
	MaximumProjection
)

// VolumeView says which picture of a volume is shown. The zero value is the middle slice along z.
type VolumeView struct {
	Axis       Axis
	Projection Projection
	offsets    [3]int // by axis, the distance of the slice from the middle
}

// Slices returns how many slices a volume has along the view's axis.
func (v VolumeView) Slices(volume pixel.Size) int {
	return [3]int{volume.D, volume.H, volume.W}[v.Axis]
}

// Slice returns the number of the chosen slice in a volume.
func (v VolumeView) Slice(volume pixel.Size) int {
	count := v.Slices(volume)
	return min(max(count/2+v.offsets[v.Axis], 0), count-1)
}

// SetSlice chooses the slice along the view's axis. Each axis keeps its own.
func (v *VolumeView) SetSlice(volume pixel.Size, slice int) {
	v.offsets[v.Axis] = slice - v.Slices(volume)/2
}

// PictureSize returns the size of the view's picture.
func (v VolumeView) PictureSize(volume pixel.Size) pixel.Size {
	return [3]pixel.Size{volume.Flat(), {W: volume.W, H: volume.D}, {W: volume.D, H: volume.H}}[v.Axis]
}

// DrawVolume draws a view of a 3D texture. It reuses the 2D texture old, which may be nil, if that has the view's size, and frees it
// otherwise. The caller owns the texture that is returned, even after an error.
func (p *Painter) DrawVolume(old, volume *Texture, view VolumeView) (picture *Texture, err error) {
	picture = old
	if size := view.PictureSize(volume.size); old == nil || old.size != size || old.format != volume.format {
		old.Close()
		picture, err = NewTexture(size, volume.format, nil)
		if err != nil {
			return nil, err
		}
	}
	return picture, p.drawVolumeInto(picture, volume, view)
}

func (p *Painter) drawVolumeInto(target, volume *Texture, view VolumeView) error {
	framebuffer, err := target.asTarget()
	if err := cmp.Or(err, volume.token.ReadInGL(), p.volumeView.use()); err != nil {
		return err
	}

	first := view.Slice(volume.size)
	count := 1
	if view.Projection == MaximumProjection {
		first = 0
		count = view.Slices(volume.size)
	}
	p.volumeView.set("run", float64(AlongX-view.Axis), float64(first), float64(count), 0)
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	defer gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	gl.Viewport(0, 0, int32(target.size.W), int32(target.size.H))
	p.drawFullscreen(volume)
	return check("draw a volume")
}
