package inspector

import (
	"fmt"
	"time"

	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/image/stats"
	"example.com/kernelscope/render"
)

// measureInterval is the least time between two measurements. Nobody reads figures that change faster.
const measureInterval = 100 * time.Millisecond

// meter keeps one set of statistics up to date.
type meter struct {
	gauge     render.StatsQuery
	subject   subject
	busy      bool
	notBefore time.Time
	low, high float64 // The range of the last measurement, which the next histogram covers.
}

// measure stores a measurement that has finished in *result, and starts another if the subject has changed. It measures
// the layer, or with a second texture the difference between the two.
func (in *Inspector) measure(m *meter, layer, minus render.Layer, wanted subject, result **stats.Stats) {
	loop := in.deps.Loop
	if m.high <= m.low {
		m.low, m.high = 0, 1
	}
	if s := m.gauge.Take(); s != nil {
		m.busy = false
		m.low, m.high = m.subject.autoRange.histogramRange(s)
		histogramMissedRange := m.low != s.Low || m.high != s.High
		if histogramMissedRange && minus.Texture == nil && m.subject == wanted {
			// Measure again at once, now that the range is known.
			m.subject = subject{}
			m.notBefore = time.Time{}
		} else {
			*result = s
			loop.DrawOnce()
		}
	}

	wait := time.Until(m.notBefore)
	switch {
	case m.busy && in.measuresOnDevice():
		loop.WakeWithin(pollTimer, mainloop.PollInterval)
	case m.busy || wanted == m.subject:
	case wait > 0:
		loop.WakeWithin(pollTimer, wait)
	case in.measuresOnDevice():
		m.subject = wanted
		in.startOnDevice(m, layer, minus)
	default:
		m.subject = wanted
		in.startOnHost(m, layer, minus, result)
	}
}

// measuresOnDevice reports whether GL should take the statistics. A software GL would take them on the window's thread.
func (in *Inspector) measuresOnDevice() bool {
	e := in.deps.Engine
	return !in.measureOnHost && e.Painter.CanMeasure() && !e.GL.Software()
}

func (in *Inspector) startOnDevice(m *meter, layer, minus render.Layer) {
	m.notBefore = time.Now().Add(measureInterval)
	err := in.deps.Engine.Painter.Measure(&m.gauge, layer, minus, m.subject.area, m.low, m.high)
	m.busy = err == nil
	if err != nil {
		in.measureOnHost = true
		m.subject = subject{}
		in.deps.Messages.Warn(fmt.Errorf("statistics are taken on the host from now on: %w", err))
	}
	in.deps.Loop.WakeWithin(pollTimer, mainloop.PollInterval)
}

func (in *Inspector) startOnHost(m *meter, layer, minus render.Layer, result **stats.Stats) {
	start := time.Now()
	var subtracted *pixel.Image
	picture, err := layer.Texture.ReadArea(m.subject.area)
	if err == nil && minus.Texture != nil {
		subtracted, err = minus.Texture.ReadArea(m.subject.area)
	}
	if err != nil {
		in.deps.Messages.Warn(err)
		return
	}

	// The subtracted picture is converted to the layer's transfer function.
	convert := func(c [4]float32) [4]float32 { return c }
	switch {
	case layer.Linear && !minus.Linear:
		convert = pixel.DecodeSRGB
	case minus.Linear && !layer.Linear:
		convert = pixel.EncodeSRGB
	}

	m.busy = true
	ranging := m.subject.autoRange
	in.deps.Loop.Background(func() func() {
		s := stats.Measure(picture, subtracted, convert, 0, 1)
		if low, high := ranging.histogramRange(s); subtracted == nil && (low != s.Low || high != s.High) {
			s = stats.Measure(picture, nil, nil, low, high)
		}
		return func() {
			*result = s
			m.busy = false
			m.notBefore = time.Now().Add(measureInterval)
			if in.deps.Player.Animating() {
				// Leave most of the CPU to the kernels.
				m.notBefore = m.notBefore.Add(5 * time.Since(start))
			}
			in.deps.Loop.DrawOnce()
		}
	})
}
