package pixel

// Thumbnail scales the picture to cover the given size, and crops it to the middle. Each pixel averages a few samples.
// The thumbnail of a volume shows its middle slice.
func (m *Image) Thumbnail(size Size) *Image {
	const taps = 3
	m = m.Slice(m.Size.D / 2)
	out := NewImage(size, m.Format)
	out.SourceInfo = m.SourceInfo

	step := min(float64(m.Size.W)/float64(size.W), float64(m.Size.H)/float64(size.H))
	// at returns the source coordinate of one tap of pixel i, along an axis that has the lengths to and from.
	at := func(i, tap, to, from int) int {
		offset := float64(i) + (float64(tap)+0.5)/taps - float64(to)/2
		return min(max(int(float64(from)/2+step*offset), 0), from-1)
	}

	for i := range size.Pixels() {
		x := i % size.W
		y := i / size.W
		var sum [4]float32
		for tap := range taps * taps {
			sourceX := at(x, tap%taps, size.W, m.Size.W)
			sourceY := at(y, tap/taps, size.H, m.Size.H)
			for c, v := range m.At(sourceX, sourceY) {
				sum[c] += v / (taps * taps)
			}
		}
		out.Set(x, y, sum)
	}
	return out
}
