package interop

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/ownership"
)

// A route that shares 2D textures may refuse 3D textures, or lay them out differently on its two sides. So it is tried with the
// first volume, and if it fails, the volumes alone are copied.

// trialVolume has odd sides, so that a wrong row pitch or slice pitch shows.
var trialVolume = plan.Layout{Size: pixel.Size{W: 37, H: 19, D: 11}, Format: pixel.RGBA8}

// volumeRoute returns the route that 3D textures take. No object may be held when it is first called.
func (b *Bridge) volumeRoute() Route {
	if b.info.Volumes != "" {
		return b.info.Volumes
	}
	b.info.Volumes = b.info.Route
	if b.info.Route == Copy {
		return Copy
	}
	if err := b.tryVolume(); err != nil {
		b.info.Volumes = Copy
		b.info.Reasons = append(b.info.Reasons, fmt.Sprintf("3D textures are copied through host memory: %v", err))
		b.volumeCopier = &copyRoute{context: b.CL}
	}
	return b.info.Volumes
}

// tryVolume sends one pattern from a 3D texture to OpenCL, and another pattern back.
func (b *Bridge) tryVolume() error {
	o, err := b.createHalves(&Object{layout: trialVolume, token: ownership.Token{Name: "a 3D texture"}}, true)
	if err != nil {
		return err
	}
	defer o.Close()
	defer func() { _ = b.Drain() }() // The trial's own error says more.

	fromGL := trialPattern(1)
	fromCL := trialPattern(2)
	inCL := pixel.NewImage(trialVolume.Size, trialVolume.Format)
	inGL := pixel.NewImage(trialVolume.Size, trialVolume.Format)
	if err := cmp.Or(o.Texture.Write(fromGL), b.Acquire([]*Object{o})); err != nil {
		return err
	}
	if err := cmp.Or(b.CL.Read(o.Memory, 0, inCL.Pix), b.CL.Write(o.Memory, fromCL.Pix), b.Release(), o.Texture.Read(inGL)); err != nil {
		return err
	}
	if !bytes.Equal(inCL.Pix, fromGL.Pix) || !bytes.Equal(inGL.Pix, fromCL.Pix) {
		return fmt.Errorf("a 3D texture came back wrong on the %s route", b.info.Route)
	}
	return nil
}

// trialPattern returns a trial's voxels. Their red and blue are equal, because OpenCL may see GL's RGBA8 as BGRA.
func trialPattern(seed int) *pixel.Image {
	volume := pixel.Pattern(trialVolume.Size, trialVolume.Format, seed)
	for voxel := range slices.Chunk(volume.Pix, 4) {
		voxel[2] = voxel[0]
	}
	return volume
}

// acquireHeld has each held object acquired by its own route.
func (b *Bridge) acquireHeld() error {
	if b.volumeCopier == nil {
		return b.route.acquire(&b.held)
	}
	b.routed.set(nil)
	b.copied.set(nil)
	for _, o := range b.held.objects {
		if o.copied {
			b.copied.add(o)
		} else {
			b.routed.add(o)
		}
	}
	if err := b.volumeCopier.acquire(&b.copied); err != nil || len(b.routed.objects) == 0 {
		return err
	}
	return b.route.acquire(&b.routed)
}

// releaseHeld undoes acquireHeld.
func (b *Bridge) releaseHeld() (err error) {
	if b.volumeCopier == nil {
		return b.route.release(&b.held)
	}
	if len(b.routed.objects) > 0 {
		err = b.route.release(&b.routed)
	}
	return errors.Join(err, b.volumeCopier.release(&b.copied))
}
