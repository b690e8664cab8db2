package bridge

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/internal/testkit"
)

func badTextures(t *testing.T, r fixture) {
	refused := func(name uint32, words ...string) {
		t.Helper()
		testkit.WantError(t, errorOf(r.WrapTexture(name, ReadWrite)), append(words, fmt.Sprint("wrap texture ", name))...)
	}
	refused(0, "no such texture")
	refused(r.texture, "no storage")
	refused(r.newTexture(gl.RGB8, size), "is RGB", "GL_RGBA8")
	refused(r.newTexture(gl.R32F, size), "0x822e", "GL_RGBA8")
	var cube uint32
	gl.GenTextures(1, &cube)
	r.withDefaultState(func() { gl.BindTexture(gl.TEXTURE_CUBE_MAP, cube) })
	refused(cube, "not a GL_TEXTURE_2D")

	name := r.newTexture(gl.RGBA8, size)
	r.onTexture(name, func() { gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_LINEAR) })
	refused(name, "incomplete", "level 1 of 18x9", "GL_TEXTURE_MIN_FILTER")
	r.onTexture(name, func() { gl.GenerateMipmap(gl.TEXTURE_2D) })
	mipmapped := must(r.WrapTexture(name, ReadWrite))(t)
	r.checkInvertsEachFrame(must(r.NewTexture(width, height, RGBA8, ReadOnly))(t), mipmapped)
	refused(name, "already")
	testkit.Must(t, mipmapped.Close())
	r.onTexture(name, func() { gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, 1) })
	refused(name, "GL_TEXTURE_BASE_LEVEL")

	testkit.WantError(t, errorOf(r.NewTexture(0, 4, RGBA8, ReadWrite)), "0x4")
	testkit.WantError(t, errorOf(r.NewTexture(1<<20, 1, RGBA8, ReadWrite)), "limit")
	testkit.WantError(t, errorOf(r.NewTexture(4, 4, "rgb8", ReadWrite)), `"rgb8"`, "rgba16f")
	testkit.WantError(t, errorOf(r.NewTexture(4, 4, RGBA8, 7)), "access 7")
}

func badBuffers(t *testing.T, r fixture) {
	testkit.WantError(t, errorOf(r.WrapBuffer(1<<20, ReadWrite)), "no such buffer")
	testkit.WantError(t, errorOf(r.WrapBuffer(r.buffer, ReadWrite)), "no storage")
	name := r.newBuffer(1)
	r.onBuffer(name, func() { gl.MapBuffer(gl.ARRAY_BUFFER, gl.READ_ONLY) })
	testkit.WantError(t, errorOf(r.WrapBuffer(name, ReadWrite)), "mapped")
	testkit.WantError(t, errorOf(r.NewBuffer(0, ReadWrite)), "at least 1")
	testkit.WantError(t, errorOf(r.NewBuffer(1<<50, ReadWrite)), "limit")
}

func changesAfterWrapping(t *testing.T, r fixture) {
	texture := func() *Object { return must(r.WrapTexture(r.newTexture(gl.RGBA8, size), ReadWrite))(t) }
	buffer := func() *Object { return must(r.WrapBuffer(r.newBuffer(1, 2), ReadWrite))(t) }
	refused := func(o *Object, change func(name uint32), words ...string) {
		t.Helper()
		guarded := false // NVIDIA refuses to give a shared object new storage
		r.withDefaultState(func() {
			change(o.Name())
			guarded = r.Info().Route == Share && gl.GetError() == gl.INVALID_OPERATION
		})
		if guarded {
			testkit.Must(t, errors.Join(r.Acquire(o), r.Release(), o.Close()))
			return
		}
		testkit.WantError(t, r.Acquire(o), append(words, o.String())...)
		testkit.WantError(t, errorOf(o.Read()), words...)
		testkit.Must(t, o.Close())
	}
	respecify := func(internal, w int32) func(uint32) {
		return func(name uint32) {
			gl.BindTexture(gl.TEXTURE_2D, name)
			gl.TexImage2D(gl.TEXTURE_2D, 0, internal, w, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
		}
	}
	refused(texture(), respecify(gl.RGBA8, 64), "respecified from 37x19 rgba8 to 64x19 rgba8")
	refused(texture(), respecify(gl.RGBA32F, width), "to 37x19 rgba32f")
	refused(texture(), func(name uint32) { gl.DeleteTextures(1, &name) }, "deleted")
	refused(buffer(), func(name uint32) { gl.DeleteBuffers(1, &name) }, "deleted")
	refused(buffer(), func(name uint32) {
		gl.BindBuffer(gl.ARRAY_BUFFER, name)
		gl.BufferData(gl.ARRAY_BUFFER, 64, nil, gl.STREAM_DRAW)
	}, "respecified from 8 to 64 bytes")

	if r.Info().Route != Share { // on the share route this is undefined, and a driver may do anything
		o := texture()
		testkit.Must(t, r.Acquire(o))
		r.withDefaultState(func() { respecify(gl.RGBA8, 8)(o.Name()) })
		testkit.WantError(t, r.Release(), "respecified")
		testkit.Must(t, o.Close())
	}
}

func ownershipRules(t *testing.T, r fixture) {
	a := must(r.NewBuffer(4, ReadWrite))(t)
	b := must(r.NewBuffer(4, ReadWrite))(t)
	wantError(t, r.Release(), ErrNotAcquired)
	wantError(t, r.program.Run("step", 1, 1, a, 100), ErrNotAcquired)
	testkit.WantError(t, r.Acquire(), "nothing")
	testkit.WantError(t, r.Acquire(a, a), "twice")
	testkit.WantError(t, r.Acquire(a, nil), "nil")

	testkit.Must(t, r.Acquire(a))
	wantError(t, r.Acquire(b), ErrAcquired)
	wantError(t, a.Close(), ErrAcquired)
	wantError(t, r.program.Run("twice", 1, 1, a, b), ErrNotAcquired)
	elsewhere := make(chan []error)
	go func() {
		elsewhere <- []error{r.Release(), r.program.Run("step", 1, 1, a, 100), b.Close(), r.Close()}
	}()
	for _, err := range <-elsewhere {
		wantError(t, err, ErrThread)
	}
	testkit.Must(t, errors.Join(b.Close(), r.program.Run("step", 1, 1, a, 1), r.Release()))
	wantValues(t, r.values(a.Name(), 1), 1)

	for _, err := range []error{r.Acquire(b), r.program.Run("step", 1, 1, b, 1), errorOf(b.Read())} {
		wantError(t, err, ErrClosed)
	}
}

func TestOpenRefuses(t *testing.T) {
	wantError(t, errorOf(Open(Options{})), ErrThread)
	for word, o := range map[string]Options{
		`Options.Route is "fast"`:      {Route: "fast"},
		`Options.Sync is "none"`:       {Sync: "none"},
		"drop Options.Sync events":     {Route: Copy, Sync: Events},
		"give Options.Device a number": {Device: "abacus"},
	} {
		testkit.WantError(t, errorOf(OpenHeadless(o)), word)
	}
}

func TestAForcedRouteNeverFallsBack(t *testing.T) {
	for _, route := range []Route{Share, External} {
		_, err := OpenHeadless(Options{Route: route, Device: "cpu"})
		wantError(t, err, ErrRoute)
		testkit.WantError(t, err, "lacks", "drop Options.Route")
	}
	b := must(OpenHeadless(Options{Device: "cpu"}))(t)
	defer b.Close()
	said := b.Info().String()
	if b.Info().Route != Copy || !strings.Contains(said, "not share: ") || !strings.Contains(said, "not external: ") {
		t.Error(said)
	}
}

func TestTwoContexts(t *testing.T) {
	needDisplay(t)
	first := newWindow(t, glxWindow)
	b := must(Open(Options{}))(t)
	sibling := must(Open(Options{Route: Copy}))(t)
	defer b.Close()
	defer sibling.Close()
	buffer := must(b.NewBuffer(4, ReadWrite))(t)
	testkit.WantError(t, sibling.Acquire(buffer), "another bridge")
	testkit.WantError(t, errorOf(OpenHeadless(Options{})), "current on this thread already")

	must(glfw.CreateWindow(16, 16, "second", nil, nil))(t).MakeContextCurrent()
	wantError(t, b.Acquire(buffer), ErrThread)
	first.MakeContextCurrent()
	testkit.Must(t, errors.Join(b.Acquire(buffer), b.Release()))
}

func TestTheHostKeepsItsErrorsAndLosesDeletedBindings(t *testing.T) {
	b := must(OpenHeadless(Options{}))(t)
	defer b.Close()
	testkit.Must(t, gl.Init())
	for want, fail := range map[uint32]func(){
		gl.NO_ERROR:          func() {},
		gl.INVALID_VALUE:     func() { gl.LineWidth(-1) },
		gl.INVALID_OPERATION: func() { gl.BindVertexArray(99) },
	} {
		texture := must(b.NewTexture(1, 1, RGBA8, ReadWrite))(t)
		buffer := must(b.NewBuffer(4, ReadWrite))(t)
		gl.BindTexture(gl.TEXTURE_2D, texture.Name())
		gl.BindBuffer(gl.PIXEL_PACK_BUFFER, buffer.Name())
		fail()
		testkit.Must(t, errors.Join(texture.Close(), buffer.Close()))
		if got := []uint32{gl.GetError(), gl.GetError()}; got[0] != want || got[1] != gl.NO_ERROR {
			t.Errorf("the pending errors are %#x, want %#x", got, want)
		}
	}
}
