// Package inspector draws the result in the window and measures it: the values of single pixels, statistics, and the
// comparison with a reference picture.
//
// The interface hands the [Inspector] a [Request] in each draw. The [Readings] arrive a moment later, since reading from
// the device must not stall the window. A [DataPicture] takes the result's place for a while.
package inspector

import (
	"image"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/image/stats"
	"example.com/kernelscope/render"
)

// Request says how the picture should be compared, and what should be measured.
type Request struct {
	Compare Comparison
	Wipe    float64 // The share of the area, from the left, that a wipe gives to the reference.
	Gain    float64 // The factor by which a difference is multiplied.

	Probe   image.Rectangle // The pixels whose values are wanted.
	Measure bool            // Whether statistics are wanted.
	Region  image.Rectangle // The pixels to measure. An empty region means the whole picture.
}

// Readings are the answers to a Request. An answer that has not arrived is nil or empty.
type Readings struct {
	Values          PixelRegion
	ReferenceValues PixelRegion
	Stats           *stats.Stats
	Errors          *stats.Stats // Statistics of the difference, if the reference has the result's size.
	Range           render.Range // The values that auto-range shows. It is empty while auto-range is off.

	ReferenceName  string
	ReferenceSize  pixel.Size // Zero if there is no reference.
	ShowsReference bool       // A flicker is showing the reference at this moment.
}

// Dependencies are the parts of the window that an Inspector works with.
type Dependencies struct {
	Loop     *mainloop.Loop
	Messages *mainloop.Messages
	Engine   *engine.Engine
	Player   *playback.Player
	Viewport *playback.Viewport
}

// Inspector shows and measures the player's current picture.
type Inspector struct {
	deps     Dependencies
	request  Request
	readings Readings
	look     render.Look

	substitute     *DataPicture
	substitutions  int         // The number of times that the substitute has changed.
	hiddenLook     render.Look // The result's look while a substitute is shown, and otherwise the last substitute's look.
	lastSubstitute DataPicture // Its texture may have been freed.

	reference        reference
	referenceMoves   bool // The reference is a video or a sequence, which the player decodes.
	loadingReference int  // The number of reference files that are being read.

	resultForScreen conversionCache
	displayTimer    render.Timer

	resultProbe, referenceProbe probe
	resultMeter, errorMeter     meter
	measureOnHost               bool // GL has failed to take statistics.
}

// subject identifies what a reading is of, so that the reading is repeated only when its subject changes.
type subject struct {
	resultSerial, referenceSerial int
	substitutions                 int
	area                          image.Rectangle
	autoRange                     autoRange // It decides the range of a histogram.
}

// New returns an inspector that shows the picture as it is.
func New(deps Dependencies) *Inspector {
	return &Inspector{deps: deps, look: render.DefaultLook()}
}

// Look returns the look of the picture on the screen, which the caller may change. The result and a substitute each have their own.
func (in *Inspector) Look() *render.Look { return &in.look }

// Inspect sets the request, which holds until the next call. It returns the latest readings.
func (in *Inspector) Inspect(request Request) Readings {
	in.request = request
	readings := in.readings
	readings.Range = in.shownRange()
	if in.substitute != nil {
		readings.ReferenceName = ""
	}
	return readings
}

// HasPicture reports whether there is a result or a substitute to show.
func (in *Inspector) HasPicture() bool { return in.substitute != nil || in.deps.Engine.Front() != nil }

// PictureSize returns the size of the picture on the screen, or 1x1 if there is none.
func (in *Inspector) PictureSize() pixel.Size {
	if in.substitute != nil {
		return in.substitute.Texture.Size()
	}
	return in.deps.Engine.FrontSize()
}

// shown returns the picture on the screen. There must be one.
func (in *Inspector) shown() coloredTexture {
	if in.substitute != nil {
		return coloredTexture{texture: in.substitute.Texture, serial: in.substitute.Serial}
	}
	return in.result()
}

// result returns the player's picture. There must be one.
func (in *Inspector) result() coloredTexture {
	shown := in.deps.Player.Shown()
	return coloredTexture{texture: in.deps.Engine.Front(), space: shown.Space, serial: shown.Serial}
}

// Update starts the readings that are out of date, and collects the readings that have arrived.
func (in *Inspector) Update() {
	if !in.HasPicture() {
		return
	}
	in.updateReference()

	result := in.shown()
	size := result.texture.Size()
	bounds := image.Rect(0, 0, size.W, size.H)
	probed := in.request.Probe.Intersect(bounds)
	region := in.request.Region.Intersect(bounds)
	if region.Empty() {
		region = bounds
	}

	wanted := subject{resultSerial: result.serial, substitutions: in.substitutions, area: probed}
	in.resultProbe.update(in.deps.Loop, result.texture, wanted, &in.readings.Values)
	if in.request.Measure || in.look.AutoRange {
		wanted.area = region
		wanted.autoRange = autoRangeOf(in.look)
		in.measure(&in.resultMeter, result.layer(), render.Layer{}, wanted, &in.readings.Stats)
	}
	in.readReference(result, region)
}

// readReference reads the reference's values and the error figures, which exist only for a reference of the result's size.
func (in *Inspector) readReference(result coloredTexture, region image.Rectangle) {
	reference := &in.reference
	if in.Comparison() == NoComparison || reference.texture.Size() != result.texture.Size() {
		in.readings.ReferenceValues = PixelRegion{}
		in.readings.Errors = nil
		in.referenceProbe.subject = subject{}
		in.errorMeter.subject = subject{}
		return
	}

	probed := subject{referenceSerial: reference.serial, area: in.resultProbe.subject.area}
	in.referenceProbe.update(in.deps.Loop, reference.texture, probed, &in.readings.ReferenceValues)

	// If GL cannot convert the reference, Draw reports the error.
	if matched, err := in.referenceInResultSpace(); err == nil {
		measured := subject{resultSerial: result.serial, referenceSerial: reference.serial, area: region}
		in.measure(&in.errorMeter, result.layer(), matched, measured, &in.readings.Errors)
	}
}

// Close frees the inspector's GL objects.
func (in *Inspector) Close() {
	in.resultProbe.Close()
	in.referenceProbe.Close()
	in.resultMeter.gauge.Close()
	in.errorMeter.gauge.Close()
	in.reference.clear()
	in.resultForScreen.close()
	in.displayTimer.Close()
}
