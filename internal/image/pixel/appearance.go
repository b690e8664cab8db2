package pixel

import "math"

// Appearance says whether a picture has anything to see.
type Appearance uint8

// The appearances.
const (
	Varied      Appearance = iota
	Transparent            // every alpha is zero
	Black                  // every pixel has the same value, whose colour is zero
	Flat                   // every pixel has the same value, which is not black
	Faint                  // no colour is above one step of 8 bits
	NearlyFlat             // the pixels differ only in the first EdgeLines rows and columns
)

// EdgeLines is the number of rows and columns that a kernel may fill when it is told a size or a stride that is far too small.
const EdgeLines = 2

// ValueRange says which values Appearance can tell apart.
type ValueRange uint8

// The ranges.
const (
	AsStored    ValueRange = iota
	AsDisplayed            // values are clamped to 0 to 1
)

// Appearance judges the picture. It takes NaN for zero, and stops early on a picture that is Varied.
func (m *Image) Appearance(values ValueRange) Appearance {
	const faintest = 1.001 / math.MaxUint8
	at := func(x, y int) [4]float32 { return values.limit(m.At(x, y)) }
	last := at(m.Size.W-1, m.Size.Rows()-1)
	transparent := true
	faint := true
	flat := true
	flatInside := min(m.Size.W, m.Size.H) > 4*EdgeLines

	for y := range m.Size.Rows() {
		for x := range m.Size.W {
			c := at(x, y)
			transparent = transparent && c[3] == 0
			faint = faint && max(c[0], c[1], c[2]) <= faintest && min(c[0], c[1], c[2]) >= 0
			flat = flat && c == last
			flatInside = flatInside && (c == last || min(x, y) < EdgeLines)
			if !transparent && !faint && !flat && !flatInside {
				return Varied
			}
		}
	}

	switch {
	case transparent:
		return Transparent
	case m.Size.Pixels() == 1:
		return Varied
	case flat && [3]float32(last[:3]) == [3]float32{}:
		return Black
	case flat:
		return Flat
	case faint:
		return Faint
	}
	return NearlyFlat
}

func (r ValueRange) limit(rgba [4]float32) [4]float32 {
	for i, v := range rgba {
		switch {
		case math.IsNaN(float64(v)):
			rgba[i] = 0
		case r == AsDisplayed:
			rgba[i] = min(max(v, 0), 1)
		}
	}
	return rgba
}
