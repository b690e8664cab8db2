package compute

import (
	"cmp"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// pixelMap says which work-item stands for each pixel, as far as the shape of the launch tells.
type pixelMap struct {
	// Width and Pixels are the picture's. Each work-item makes a tile of it.
	Width, Pixels, TileWidth, TileHeight uint32
	// The launch has Columns by Rows tiles, and Items work-items. A step says how much a work-item's number grows from tile to tile.
	Columns, Rows, Items, ColumnStep, RowStep uint32
}

// itemOf returns the number of the work-item that stands for a pixel. It reports false if the launch does not cover the pixel.
func (m pixelMap) itemOf(x, y int) (item int, covered bool) {
	column := x / int(m.TileWidth)
	row := y / int(m.TileHeight)
	item = column*int(m.ColumnStep) + row*int(m.RowStep)
	return item, column < int(m.Columns) && row < int(m.Rows) && item < int(m.Items)
}

func pixelMapOf(step *plan.Step) pixelMap {
	size := launchSize(step)
	tile := cmp.Or(step.Tile, pixel.Size{W: 1, H: 1})
	m := pixelMap{
		Width: uint32(step.Domain.W), Pixels: uint32(step.Domain.Pixels()), TileWidth: uint32(tile.W), TileHeight: uint32(tile.H),
		Columns: uint32(size[0]), Rows: uint32(size[1]), Items: uint32(size[0] * size[1]), ColumnStep: 1, RowStep: uint32(size[0]),
	}
	switch {
	case step.Dims == 1:
		m.Columns = uint32((step.Domain.W + tile.W - 1) / tile.W)
		m.Rows = uint32(step.Domain.H)
		m.RowStep = m.Columns
	case step.Transposed:
		m.Columns, m.Rows = m.Rows, m.Columns
		m.ColumnStep, m.RowStep = m.RowStep, m.ColumnStep
	}
	return m
}
