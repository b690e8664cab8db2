package rawgl

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Texels are RGBA values in row order, four bytes a channel: floats, or in an integer format integers. GL and kernels both take them so.
type Texels [][4]uint32

// Pattern has no symmetry, so that a flip, a shift, another layer or swapped channels show. A channel that the format lacks is 0, or as alpha 1.
func (f Format) Pattern(count, seed int) Texels {
	texels := make(Texels, count)
	state := uint64(seed)
	for i := range texels {
		texels[i][3] = f.word(1)
		for c := range f.channels {
			state = state*6364136223846793005 + 1442695040888963407
			texels[i][c] = f.word((f.low + float64(state>>24%uint64(f.high-f.low+1))) / f.scale)
		}
	}
	return texels
}

func (f Format) word(value float64) uint32 {
	if f.Texel == "f" {
		return math.Float32bits(float32(value))
	}
	return uint32(int64(value))
}

func (f Format) values(texel [4]uint32) (v [4]float64) {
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

// Through applies a transfer curve.
func (t Texels) Through(curve func([4]float32) [4]float32) Texels {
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

// Compare allows less than half of a step, and in sRGB the one step that the specification does.
func (f Format) Compare(got, want Texels, size [3]int) error {
	tolerance := 0.45 / f.scale
	wrong := 0
	first := 0
	untouched := true
	if f.SRGB {
		tolerance = 1.1 / f.scale
	}
	for i := range want {
		g := f.values(got[i])
		w := f.values(want[i])
		untouched = untouched && g[0] == 0 && g[1] == 0 && g[2] == 0
		for c := range g {
			if c == 3 && f.channels == 3 { // a driver that widens it may put anything there
				break
			}
			if !(math.Abs(g[c]-w[c]) <= tolerance) {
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
			return fmt.Sprintf("%.5g", f.values(texel))
		}
		return fmt.Sprintf("%.0f", f.values(texel))
	}
	return fmt.Errorf("%d of %d texels are wrong; (%d, %d, %d) has %s for %s",
		wrong, len(want), first%size[0], first/size[0]%size[1], first/size[0]/size[1], show(got[first]), show(want[first]))
}

// AsBytes is the texels' own memory.
func (t Texels) AsBytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&t[0])), 16*len(t)) }

// wide is how GL calls Texels.
func (f Format) wide() (layout, channel uint32) {
	switch f.Texel {
	case "i":
		return gl.RGBA_INTEGER, gl.INT
	case "ui":
		return gl.RGBA_INTEGER, gl.UNSIGNED_INT
	}
	return gl.RGBA, gl.FLOAT
}

// signedFraction formats are converted here, since GL may take either neighbour of a float and NVIDIA's does.
func (f Format) signedFraction() bool { return f.Texel == "f" && f.low == -f.scale }

func (f Format) packSigned(texels Texels) (raw []byte) {
	for _, texel := range texels {
		values := f.values(texel)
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
		texels[i][3] = f.word(1)
		for c := range f.channels {
			at := i*f.channels + c
			code := int16(int8(raw[at]))
			if f.channel == gl.SHORT {
				code = int16(binary.NativeEndian.Uint16(raw[2*at:]))
			}
			texels[i][c] = f.word(float64(code) / f.scale)
		}
	}
	return texels
}
