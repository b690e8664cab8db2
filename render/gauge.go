package render

import (
	"cmp"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/stats"
)

const gaugeGroups = 256

// gaugeResults is the buffer of gauge.comp.
type gaugeResults struct {
	shift     [4]float32
	histogram [4][stats.Bins]uint32
	parts     [gaugeGroups]struct {
		low, high, sum, squares         [4]float32
		finite, nan, infinite, negative [4]uint32
		nonZero, translucent, _, _      uint32
	}
}

const gaugeBytes = int(unsafe.Sizeof(gaugeResults{}))

// Gauge takes statistics on the device, and never waits for it. The zero value is ready.
type Gauge struct {
	results *Buffer
	back    *Transfer
	pending *stats.Stats
}

// Measures reports whether GL has the compute shaders that a Gauge needs.
func (p *Painter) Measures() bool { return p.hasCompute }

// Measure starts the gauge on an area of a layer, or of its distance from minus if that has a texture, of the same size.
// The histograms run from low to high.
func (p *Painter) Measure(g *Gauge, layer, minus Layer, area image.Rectangle, low, high float64) (err error) {
	if g.results == nil {
		g.back, err = NewTransfer(gaugeBytes)
		if err != nil {
			return err
		}
		g.results, err = NewBuffer(gaugeBytes, nil)
		if err != nil {
			g.Close()
			return err
		}
	}
	if err := cmp.Or(layer.Texture.token.ReadInGL(), p.gauge.use()); err != nil {
		return err
	}
	p.gauge.set("region", float64(area.Min.X), float64(area.Min.Y), float64(area.Dx()), float64(area.Dy()))
	p.gauge.set("range", low, stats.Bins/(high-low), 0, 0)
	other := cmp.Or(minus.Texture, layer.Texture)
	p.gauge.set("compare", truth(minus.Texture != nil), layer.way(minus), float64(stats.Slack(layer.Texture.Format(), other.Format())), 0)
	for unit, t := range []*Texture{layer.Texture, other} {
		gl.BindTextureUnit(uint32(unit), t.name)
		defer gl.BindTextureUnit(uint32(unit), 0)
	}
	gl.ClearNamedBufferData(g.results.name, gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, nil)
	gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, g.results.name)
	gl.DispatchCompute(gaugeGroups, 1, 1)
	gl.MemoryBarrier(gl.BUFFER_UPDATE_BARRIER_BIT)
	gl.CopyNamedBufferSubData(g.results.name, g.back.staged.name, 0, 0, gaugeBytes)
	g.back.copied.Set()
	g.pending = stats.New(low, high)
	g.pending.Pixels = area.Dx() * area.Dy()
	return check("measure a picture")
}

// Take returns the statistics once they have arrived, and else nil.
func (g *Gauge) Take() *stats.Stats {
	if g.pending == nil || !g.back.copied.Passed() {
		return nil
	}
	s := g.pending
	r := (*gaugeResults)(unsafe.Pointer(&g.back.Bytes[0]))
	for i := range r.parts {
		part := &r.parts[i]
		s.NonZero = s.NonZero + int(part.nonZero)
		s.Translucent = s.Translucent + int(part.translucent)
		for k := range s.Channels {
			c := &s.Channels[k]
			c.Min = min(c.Min, float64(part.low[k]))
			c.Max = max(c.Max, float64(part.high[k]))
			c.Sum = c.Sum + float64(part.sum[k])
			c.Squares = c.Squares + float64(part.squares[k])
			c.Finite = c.Finite + int(part.finite[k])
			c.NaN = c.NaN + int(part.nan[k])
			c.Infinite = c.Infinite + int(part.infinite[k])
			c.Negative = c.Negative + int(part.negative[k])
		}
	}
	for k := range s.Channels {
		s.Channels[k].Shift, s.Channels[k].Histogram = float64(r.shift[k]), r.histogram[k]
	}
	g.pending = nil
	return s
}

// Close frees the memory.
func (g *Gauge) Close() {
	if g.back != nil {
		g.back.Close()
	}
	g.results.Close()
	*g = Gauge{}
}
