package imagefile

import (
	"fmt"

	"example.com/kernelscope/internal/image/cube"
	"example.com/kernelscope/internal/image/pixel"
)

// decodeCube shows a lookup table as a picture. A 3D table becomes a row of tiles, one for each level of blue, and a 1D
// table becomes a single row.
func decodeCube(r Reader, data []byte) (*pixel.Image, error) {
	table, err := cube.Parse(data)
	if err != nil {
		return nil, err
	}
	grid := table.Cube
	n := table.Cube.Size
	size := pixel.Size{W: n * n, H: n}
	if n == 0 {
		grid = table.Curve
		n = table.Curve.Size
		size = pixel.Size{W: n, H: 1}
	}
	if err := size.Check(); err != nil {
		return nil, fmt.Errorf("a table of size %d is too large to be a picture: %w", n, err)
	}

	m := r.alloc(size, pixel.RGBA32F)
	m.SourceInfo.Data = true
	for i := range size.Pixels() {
		red := i % n
		green := i / n % n
		blue := i / n / n
		v := grid.RGB[3*i:]
		m.Set(red+n*blue, green, [4]float32{v[0], v[1], v[2], 1})
	}
	return m, nil
}
