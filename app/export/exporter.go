// Package export writes what the window shows to files, or describes it as a command that does so.
//
// The [Exporter] saves a single picture from the texture on the screen. For a sequence or a video it starts viewer render
// in a child process, so that the window stays responsive and the pixels are those of the command line.
package export

import (
	"fmt"
	"time"

	"example.com/kernelscope/app/encode"
	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
)

// Dependencies are the parts of the window that an Exporter works with.
type Dependencies struct {
	// ShaderAPI returns the API that the user has chosen for shaders.
	ShaderAPI func() workspace.ShaderAPI

	Loop     *mainloop.Loop
	Messages *mainloop.Messages
	Document *workspace.Document
	Engine   *engine.Engine
	Player   *playback.Player

	// Device and Timeout are the window's --device and --timeout, which a render gets too.
	Device  string
	Timeout time.Duration
}

// Exporter runs the window's exports.
type Exporter struct {
	deps    Dependencies
	running *childRender // nil unless frames are being exported
	notes   []string
	waiting []string // The pictures to export once the running frame has ended.
}

// New returns an exporter for the window.
func New(deps Dependencies) *Exporter { return &Exporter{deps: deps} }

// Notes returns the warnings of the last export. They stay until the next export, since the status bar has room for one line.
func (x *Exporter) Notes() []string { return x.notes }

// ExportPicture saves the picture on the screen as a render would. The inspector's exposure and channel views are not applied.
func (x *Exporter) ExportPicture(path string) {
	if x.deps.Player.Busy() && x.deps.Engine.Plan != nil && x.deps.Engine.ResultIsScene() && x.deps.Player.SlowFrameTime() == 0 {
		x.waiting = append(x.waiting, path) // The scene may have to be drawn again, and its vertices are in use.
		return
	}
	x.exportPictureNow(path)
}

// Waiting reports whether a picture is still to be exported by Update.
func (x *Exporter) Waiting() bool { return len(x.waiting) > 0 }

// Update exports the pictures that have waited for a frame to end. The player must be idle.
func (x *Exporter) Update() {
	for _, path := range x.waiting {
		x.exportPictureNow(path)
	}
	x.waiting = nil
}

func (x *Exporter) exportPictureNow(path string) {
	picture, encoding, err := x.readPicture(path)
	if err != nil {
		x.deps.Messages.Warn(err)
		return
	}

	device := x.deps.Engine.Bridge.CL.Device
	space := x.deps.Player.Shown().Space
	x.deps.Messages.Inform("Writing " + path)
	x.deps.Loop.BackgroundToEnd(func() func() {
		var notes []string
		converted, err := compute.Convert(device, picture.ToFloats(), encoding.Format, space, encoding.Space)
		if err == nil {
			notes, err = encoding.SavePicture(path, converted, encode.Options{})
		}
		if encoding.Note != "" {
			notes = append(notes, encoding.Note)
		}
		return func() { x.showOutcome(err, fmt.Sprintf("Wrote %s (%v)", path, picture.Size), notes) }
	})
}

// readPicture returns the pixels on the screen, and how a file at that path stores them. A format that holds volumes gets the
// whole volume, and any other the slice or the projection.
func (x *Exporter) readPicture(path string) (*pixel.Image, encode.Encoding, error) {
	front := x.deps.Engine.Front()
	if front == nil {
		return nil, encode.Encoding{}, engine.ErrNoPicture
	}

	// An input may have been removed since the picture was made.
	w := x.deps.Document.Workspace
	from := x.deps.Engine.ResultSource
	from.Input = min(from.Input, max(len(w.Inputs)-1, 0))
	encoding, err := encode.For(w, path, from, encode.Options{})
	if err != nil {
		return nil, encoding, err
	}

	if x.shouldRedrawScene(encoding) {
		picture, err := x.deps.Engine.RedrawScene(encoding.Format)
		return picture, encoding, err
	}
	if format, _ := imagefile.OutputFormat(path); format.Volumes && x.deps.Engine.FrontVolume() != nil {
		front = x.deps.Engine.FrontVolume()
	}
	picture := pixel.NewImage(front.Size(), front.Format())
	return picture, encoding, front.Read(picture)
}

// shouldRedrawScene reports whether a render would draw the shown scene straight into bytes, which rounds its edges differently
// from the window's floats. The scene can be drawn again only while its vertices are those of the shown frame.
func (x *Exporter) shouldRedrawScene(encoding encode.Encoding) bool {
	player := x.deps.Player
	shown := player.Shown()
	verticesAreShown := !player.Busy() && !player.Halted() && shown.Plan == x.deps.Engine.Plan
	intoBytes := encoding.Format == pixel.RGBA8 && !colorspace.NewConversion(shown.Space, encoding.Space).Changes()
	return verticesAreShown && intoBytes && x.deps.Engine.ResultIsScene()
}

func (x *Exporter) showOutcome(err error, success string, notes []string) {
	x.notes = notes
	if len(notes) > 0 {
		success += "; see Problems for what it does not hold"
	}
	x.deps.Messages.ShowOutcome(err, success)
}
