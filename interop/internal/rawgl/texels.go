package rawgl

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Texels holds RGBA values in row order, with four bytes for each channel. The channels are floats, or integers in an
// integer format. GL and kernels both take texels in this form.
type Texels [][4]uint32

// Pattern returns pseudo-random texels. They have no symmetry, so a flip, a shift, a wrong layer or swapped channels
// all show. A colour channel that the format lacks is 0, and a missing alpha is 1.
func (f Format) Pattern(count, seed int) Texels {
	texels := make(Texels, count)
	state := uint64(seed)
	for i := range texels {
		texels[i][3] = f.encode(1)
		for c := range f.channels {
			state = state*6364136223846793005 + 1442695040888963407
			step := state >> 24 % uint64(f.high-f.low+1)
			texels[i][c] = f.encode((f.low + float64(step)) / f.scale)
		}
	}
	return texels
}

func (f Format) encode(value float64) uint32 {
	if f.Texel == "f" {
		return math.Float32bits(float32(value))
	}
	return uint32(int64(value))
}

func (f Format) decode(texel [4]uint32) (v [4]float64) {
	for c, word := range texel {
		switch f.Texel {
		case "f":
			v[c] = float64(math.Float32frombits(word))
		case "i":
			v[c] = float64(int32(word))
		default:
			v[c] = float64(word)
		}
	}
	return v
}

// Map returns the texels after a transfer curve.
func (t Texels) Map(curve func([4]float32) [4]float32) Texels {
	out := make(Texels, len(t))
	for i, texel := range t {
		var colour [4]float32
		for c, word := range texel {
			colour[c] = math.Float32frombits(word)
		}
		for c, value := range curve(colour) {
			out[i][c] = math.Float32bits(value)
		}
	}
	return out
}

// Compare returns an error that describes the wrong texels, if there are any. It allows an error of less than half a
// quantisation step, or in sRGB the one step that the specification allows.
func (f Format) Compare(got, want Texels, size [3]int) error {
	tolerance := 0.45 / f.scale
	if f.SRGB {
		tolerance = 1.1 / f.scale
	}

	wrong := 0
	first := 0
	untouched := true
	for i := range want {
		g := f.decode(got[i])
		w := f.decode(want[i])
		untouched = untouched && g[0] == 0 && g[1] == 0 && g[2] == 0
		for c := range g {
			if c == 3 && f.channels == 3 { // a driver that pads RGB to RGBA may put anything in alpha
				break
			}
			if !(math.Abs(g[c]-w[c]) <= tolerance) { // written so that NaN counts as wrong
				wrong++
				if wrong == 1 {
					first = i
				}
				break
			}
		}
	}

	switch {
	case wrong == 0:
		return nil
	case untouched:
		return fmt.Errorf("all %d texels are black", len(want))
	}
	show := func(texel [4]uint32) string {
		if f.Texel == "f" {
			return fmt.Sprintf("%.5g", f.decode(texel))
		}
		return fmt.Sprintf("%.0f", f.decode(texel))
	}
	x := first % size[0]
	y := first / size[0] % size[1]
	z := first / size[0] / size[1]
	return fmt.Errorf("%d of %d texels are wrong; (%d, %d, %d) has %s for %s",
		wrong, len(want), x, y, z, show(got[first]), show(want[first]))
}

// AsBytes returns the memory of the texels, without a copy.
func (t Texels) AsBytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&t[0])), 16*len(t)) }

// texelsLayout returns the format and type with which GL transfers Texels.
func (f Format) texelsLayout() (layout, channel uint32) {
	switch f.Texel {
	case "i":
		return gl.RGBA_INTEGER, gl.INT
	case "ui":
		return gl.RGBA_INTEGER, gl.UNSIGNED_INT
	}
	return gl.RGBA, gl.FLOAT
}

// isSNorm reports whether the format is signed and normalised. This package converts such formats itself, because GL
// may round a float to either neighbour, and NVIDIA's driver does.
func (f Format) isSNorm() bool { return f.Texel == "f" && f.low == -f.scale }

func (f Format) packSigned(texels Texels) (raw []byte) {
	for _, texel := range texels {
		values := f.decode(texel)
		for _, v := range values[:f.channels] {
			code := int16(math.Round(v * f.scale))
			if f.channel == gl.BYTE {
				raw = append(raw, byte(code))
			} else {
				raw = binary.NativeEndian.AppendUint16(raw, uint16(code))
			}
		}
	}
	return raw
}

func (f Format) unpackSigned(raw []byte, count int) Texels {
	texels := make(Texels, count)
	for i := range texels {
		texels[i][3] = f.encode(1)
		for c := range f.channels {
			at := i*f.channels + c
			code := int16(int8(raw[at]))
			if f.channel == gl.SHORT {
				code = int16(binary.NativeEndian.Uint16(raw[2*at:]))
			}
			texels[i][c] = f.encode(float64(code) / f.scale)
		}
	}
	return texels
}
