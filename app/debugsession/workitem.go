package debugsession

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/kernelscope/compute/kerneldebug"
)

// ParsePixel reads X,Y as the work-item that makes that pixel.
func ParsePixel(text string) (kerneldebug.WorkItem, error) {
	first, second, _ := strings.Cut(text, ",")
	x, isX := parseIndex(first)
	y, isY := parseIndex(second)
	if !isX || !isY {
		return kerneldebug.WorkItem{}, fmt.Errorf("%q is not a pixel such as 10,20, counted from 0,0 at the top left", text)
	}
	return kerneldebug.AtPixel(x, y), nil
}

// ParseItem reads the number of a work-item.
func ParseItem(text string) (kerneldebug.WorkItem, error) {
	index, ok := parseIndex(text)
	if !ok {
		return kerneldebug.WorkItem{}, fmt.Errorf("%q is not the number of a work-item, from 0 to %d", text, math.MaxInt32)
	}
	return kerneldebug.WithIndex(index), nil
}

func parseIndex(text string) (index int, ok bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	return int(n), err == nil && n >= 0
}

// Describe names a work-item of ParsePixel or ParseItem as the user has chosen it.
func Describe(item kerneldebug.WorkItem) string {
	if item.Kind == kerneldebug.ByPixel {
		return fmt.Sprintf("pixel %d,%d", item.X, item.Y)
	}
	return fmt.Sprintf("item %d", item.X)
}
