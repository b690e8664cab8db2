package icc

import (
	"encoding/binary"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/testkit"
)

// scannerProfile returns a profile with one lookup table, to XYZ, and no inverse. Its light is the square of the value,
// in sRGB's primaries.
func scannerProfile() []byte {
	const entries, xyzOne = 256, 0x8000
	order := binary.BigEndian
	table := append([]byte("mft2\x00\x00\x00\x00"), 3, 3, 2, 0)
	for _, entry := range []uint32{1, 0, 0, 0, 1, 0, 0, 0, 1} { // an identity matrix in 16.16 fixed point
		table = order.AppendUint32(table, entry<<16)
	}
	table = order.AppendUint16(order.AppendUint16(table, entries), 2)
	for i := range 3 * entries {
		value := float64(i%entries) / (entries - 1)
		table = order.AppendUint16(table, uint16(math.Round(value*value*math.MaxUint16)))
	}
	toXYZ := colorspace.Adaptation(colorspace.Rec709.White, d50).Times(colorspace.Rec709.ToXYZ())
	for corner := range 8 {
		for _, value := range toXYZ.Apply([3]float64{float64(corner >> 2), float64(corner >> 1 & 1), float64(corner & 1)}) {
			table = order.AppendUint16(table, uint16(math.Round(value*xyzOne)))
		}
	}
	for range 3 {
		table = append(table, 0, 0, 0xff, 0xff)
	}

	const tableAt = 144
	data := make([]byte, tableAt)
	order.PutUint32(data, uint32(tableAt+len(table)))
	copy(data[8:], "\x02\x10\x00\x00scnrRGB XYZ ")
	copy(data[36:], "acsp")
	copy(data[128:], "\x00\x00\x00\x01A2B0")
	order.PutUint32(data[136:], tableAt)
	order.PutUint32(data[140:], uint32(len(table)))
	return append(data, table...)
}

func TestALookupTableIsSampledAsAGrid(t *testing.T) {
	space, err := Parse(scannerProfile())
	testkit.Must(t, err)
	if space.Transfer != colorspace.ProfileGrid || space.Writable() {
		t.Fatalf("it was read as transfer %d, writable: %v", space.Transfer, space.Writable())
	}
	const side = colorspace.GridSize
	const r, g, b = 8, 16, 28 // a point of the grid
	square := func(step int) float64 { return float64(step*step) / ((side - 1) * (side - 1)) }
	light := colorspace.Rec709.MatrixTo(space.Primaries).Apply([3]float64{square(r), square(g), square(b)})
	for channel, got := range space.Profile.ToLight[3*(r+side*(g+side*b)):][:3] {
		if want := colorspace.EncodeSRGB(light[channel]); math.Abs(float64(got)-want) > 5e-4 {
			t.Errorf("channel %d is %v, want %v", channel, got, want)
		}
	}
}
