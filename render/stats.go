package render

import (
	"cmp"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/stats"
)

// statsGroups is the number of work-groups that stats.comp runs in.
const statsGroups = 256

// statsResults has the layout of the Results buffer in stats.comp.
type statsResults struct {
	shift     [4]float32
	histogram [4][stats.Bins]uint32
	parts     [statsGroups]struct {
		low, high, sum, squares          [4]float32
		finite, nan, infinite, negative  [4]uint32
		nonZero, translucent, noValue, _ uint32
	}
}

const statsBytes = int(unsafe.Sizeof(statsResults{}))

// StatsQuery computes a picture's statistics on the device, and never waits for them. The zero value is ready to use.
type StatsQuery struct {
	results  *Buffer
	readback *Transfer
	pending  *stats.Stats
}

// CanMeasure reports whether GL has the compute shaders that Measure needs.
func (p *Painter) CanMeasure() bool { return p.hasCompute }

// Measure starts a query on an area of a layer. If reference has a texture, which must be of the same size, the query
// measures the absolute difference between the two. The histograms run from low to high.
func (p *Painter) Measure(q *StatsQuery, layer, reference Layer, area image.Rectangle, low, high float64) (err error) {
	if q.results == nil {
		q.readback, err = NewTransfer(statsBytes)
		if err != nil {
			return err
		}
		q.results, err = NewBuffer(statsBytes, nil)
		if err != nil {
			q.Close()
			return err
		}
	}

	if err := cmp.Or(layer.Texture.token.ReadInGL(), p.stats.use()); err != nil {
		return err
	}
	p.stats.set("region", float64(area.Min.X), float64(area.Min.Y), float64(area.Dx()), float64(area.Dy()))
	p.stats.set("range", low, stats.Bins/(high-low), 0, 0)
	other := cmp.Or(reference.Texture, layer.Texture)
	p.stats.set("compare", boolToFloat(reference.Texture != nil), layer.recodeFrom(reference), float64(stats.Tolerance(layer.Texture.Format(), other.Format())), 0)
	for unit, t := range []*Texture{layer.Texture, other} {
		gl.BindTextureUnit(uint32(unit), t.name)
		defer gl.BindTextureUnit(uint32(unit), 0)
	}

	gl.ClearNamedBufferData(q.results.name, gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, nil)
	gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, 0, q.results.name)
	gl.DispatchCompute(statsGroups, 1, 1)
	gl.MemoryBarrier(gl.BUFFER_UPDATE_BARRIER_BIT)
	gl.CopyNamedBufferSubData(q.results.name, q.readback.staged.name, 0, 0, statsBytes)
	q.readback.copied.Insert()

	q.pending = stats.New(low, high)
	q.pending.Pixels = area.Dx() * area.Dy()
	return check("measure a picture")
}

// Take returns the statistics if they have arrived, and otherwise nil.
func (q *StatsQuery) Take() *stats.Stats {
	if q.pending == nil || !q.readback.copied.Signaled() {
		return nil
	}

	s := q.pending
	r := (*statsResults)(unsafe.Pointer(&q.readback.Bytes[0]))
	for i := range r.parts {
		part := &r.parts[i]
		s.NonZero += int(part.nonZero)
		s.Translucent += int(part.translucent)
		s.NoValue += int(part.noValue)
		for k := range s.Channels {
			c := &s.Channels[k]
			c.Min = min(c.Min, float64(part.low[k]))
			c.Max = max(c.Max, float64(part.high[k]))
			c.Sum += float64(part.sum[k])
			c.Squares += float64(part.squares[k])
			c.Finite += int(part.finite[k])
			c.NaN += int(part.nan[k])
			c.Infinite += int(part.infinite[k])
			c.Negative += int(part.negative[k])
		}
	}
	for k := range s.Channels {
		s.Channels[k].Shift = float64(r.shift[k])
		s.Channels[k].Histogram = r.histogram[k]
	}
	q.pending = nil
	return s
}

// Close frees the memory.
func (q *StatsQuery) Close() {
	if q.readback != nil {
		q.readback.Close()
	}
	q.results.Close()
	*q = StatsQuery{}
}
