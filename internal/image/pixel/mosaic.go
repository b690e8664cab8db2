package pixel

import (
	"fmt"
	"math"
)

// Mosaic lays a volume's slices out in a grid, row by row. Cells that are left over are black.
func (m *Image) Mosaic() (*Image, error) {
	cell := m.Size.Flat()
	columns := int(math.Ceil(math.Sqrt(float64(m.Size.Slices()))))
	rows := (m.Size.Slices() + columns - 1) / columns
	size := Size{W: columns * cell.W, H: rows * cell.H}
	if err := size.Check(); err != nil {
		return nil, fmt.Errorf("its slices do not fit into one picture: %w", err)
	}

	mosaic := NewImage(size, m.Format)
	mosaic.SourceInfo = m.SourceInfo
	mosaic.MakeOpaque()
	for row := range m.Size.Rows() {
		z := row / cell.H
		left := z % columns * cell.W
		top := z / columns * cell.H
		copy(mosaic.Row(top + row%cell.H)[left*m.Format.Bytes():], m.Row(row))
	}
	return mosaic, nil
}
