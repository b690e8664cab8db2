package app

import (
	"fmt"
	"time"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/image/stats"
	"example.com/kernelscope/render"
)

// meterRest is the least time between two measurements, since no eye reads figures faster.
const meterRest = 100 * time.Millisecond

// meter keeps one set of statistics up to date.
type meter struct {
	gauge     render.Gauge
	of        subject
	busy      bool
	next      time.Time
	low, high float64 // the histograms' ends, from the last measurement
}

func (v *Viewer) measure(m *meter, layer, minus render.Layer, of subject, into **stats.Stats) {
	if s := m.gauge.Take(); s != nil {
		m.low, m.high = s.Range()
		if minus.Texture == nil && (m.low != s.Low || m.high != s.High) && m.of == of {
			// again, now that its range is known
			m.of = subject{}
			m.next = time.Time{}
		} else {
			*into = s
			v.drawOnce()
		}
		m.busy = false
	}
	wait := time.Until(m.next)
	switch {
	case m.busy && v.onDevice():
		v.within("poll", pollTime, func() {})
	case m.busy || of == m.of:
	case wait > 0:
		v.within("poll", wait, func() {})
	case v.onDevice():
		m.of = of
		m.next = time.Now().Add(meterRest)
		err := v.device.painter.Measure(&m.gauge, layer, minus, of.area, m.low, max(m.high, 1))
		m.busy = err == nil
		if err != nil {
			v.inspector.noGauge = true
			m.of = subject{}
			v.warn(fmt.Errorf("statistics are taken on the host from now on: %w", err))
		}
		v.within("poll", pollTime, func() {})
	default:
		m.of = of
		v.measureAside(m, layer, minus, into)
	}
}

// onDevice reports whether GL can take statistics. One that runs on the CPU would do so on the window's thread.
func (v *Viewer) onDevice() bool {
	return !v.inspector.noGauge && v.device.painter.Measures() && !v.window.GL.Software()
}

func (v *Viewer) measureAside(m *meter, layer, minus render.Layer, into **stats.Stats) {
	start := time.Now()
	convert := func(c [4]float32) [4]float32 { return c }
	var other *pixel.Image
	picture, err := layer.Texture.ReadArea(m.of.area)
	if err == nil && minus.Texture != nil {
		other, err = minus.Texture.ReadArea(m.of.area)
	}
	switch {
	case err != nil:
		v.warn(err)
		return
	case layer.Linear && !minus.Linear:
		convert = pixel.Decoded
	case minus.Linear && !layer.Linear:
		convert = pixel.Encoded
	}
	m.busy = true
	v.aside(func() func() {
		s := stats.Measure(picture, other, convert)
		return func() {
			*into, m.busy, m.next = s, false, time.Now().Add(meterRest)
			v.drawOnce()
			if v.animating() { // the kernels need these cores
				m.next = m.next.Add(5 * time.Since(start))
			}
		}
	})
}
