package interop

import (
	"errors"
	"slices"
	"testing"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/render"
)

// TestMirrors tests the external route's mirroring on the copy route, which needs no GPU.
func TestMirrors(t *testing.T) {
	b, err := Open(t.Context(), newFixture(t).gl, Options{Route: Copy, Device: "cpu"}, nil)
	testkit.Must(t, err)
	defer b.Close()

	image := plan.Layout{Size: trialSize, Format: pixel.RGBA8}
	texture := func(internal int32) (o *Object) {
		var name uint32
		gl.GenTextures(1, &name)
		gl.BindTexture(gl.TEXTURE_2D, name)
		gl.TexImage2D(gl.TEXTURE_2D, 0, internal, int32(trialSize.W), int32(trialSize.H), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
		o = &Object{layout: image}
		o.Texture, err = render.BorrowTexture(name, &o.token)
		testkit.Must(t, err)
		return o
	}
	list := &Object{layout: plan.Layout{Size: trialSize, Storage: plan.Buffer, Element: 4}}
	testkit.Must(t, list.createInGL())

	for _, o := range []*Object{texture(gl.RGBA8), texture(gl.RGBA), list} {
		o.mirror()
		_, err := b.createHalves(o, true)
		testkit.Must(t, err)
		sent := pixel.Pattern(trialSize, pixel.RGBA8, 1)
		answer := pixel.Pattern(trialSize, pixel.RGBA8, 2)
		got := pixel.NewImage(trialSize, pixel.RGBA8)
		texture, buffer := o.GLHalf()

		if texture != nil {
			testkit.Must(t, texture.Write(sent))
		} else {
			testkit.Must(t, buffer.Replace(sent.Pix))
		}
		testkit.Must(t, errors.Join(b.Acquire([]*Object{o}), b.CL.Read(o.Memory, 0, got.Pix), b.CL.Write(o.Memory, answer.Pix), b.Release()))
		if !slices.Equal(got.Pix, sent.Pix) {
			t.Errorf("OpenCL does not see the original of %+v", o.layout)
		}

		if texture != nil {
			err = texture.Read(got)
		} else {
			got.Pix, err = buffer.Read()
		}
		testkit.Must(t, err)
		if !slices.Equal(got.Pix, answer.Pix) {
			t.Errorf("the original of %+v lacks what OpenCL wrote", o.layout)
		}
		o.Close()
	}
}
