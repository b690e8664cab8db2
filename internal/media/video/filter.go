package video

import "math"

// chromaAxis is a row or a column whose chroma is halved. Chroma sample i lies at pixel 2i + offset.
// The filters for an axis that is not halved are not used.
type chromaAxis struct {
	pixels, samples int
	offset          float64
}

// filterTaps makes one value from the values that start at first.
type filterTaps struct {
	first   int
	weights [downTaps]float64
}

// filterDesign gives a filter for each value that is made along an axis.
type filterDesign func(chromaAxis) []filterTaps

// upsampling is bicubic interpolation from chroma samples to pixels.
func upsampling(a chromaAxis) []filterTaps {
	filters := make([]filterTaps, a.pixels)
	for x := range filters {
		position := (float64(x) - a.offset) / 2
		start := int(math.Floor(position)) - 1
		f := &filters[x]
		f.first = min(max(start, 0), a.samples-1)
		for i := start; i < start+upTaps; i++ {
			f.weights[min(max(i, 0), a.samples-1)-f.first] += bicubic(position - float64(i))
		}
	}
	return filters
}

// downsampling is a Lanczos filter from pixels to chroma samples.
func downsampling(a chromaAxis) []filterTaps {
	filters := make([]filterTaps, a.samples)
	for i := range filters {
		start := 2*i + 1 - downTaps/2
		f := &filters[i]
		f.first = max(0, min(start, a.pixels-downTaps))
		total := 0.0
		for x := start; x < start+downTaps; x++ {
			weight := lanczos((float64(x-2*i) - a.offset) / 2)
			f.weights[min(max(x, 0), a.pixels-1)-f.first] += weight
			total += weight
		}
		for tap := range f.weights {
			f.weights[tap] /= total
		}
	}
	return filters
}

// exactDownsampling undoes upsampling: chroma that nothing has changed comes back to the code. Lanczos alone would blur it on each pass.
// Each filter is the nearest to Lanczos of those that do so.
func exactDownsampling(a chromaAxis) []filterTaps {
	filters := downsampling(a)
	if a.samples == a.pixels {
		return filters
	}
	up := upsampling(a)
	for i := range filters {
		if i > edgeSamples && i < a.samples-edgeSamples {
			filters[i].weights = filters[edgeSamples].weights
		} else {
			filters[i].invert(up, i)
		}
	}
	return filters
}

// invert changes the weights as little as it can, so that after the filters up they give chroma sample i, and nothing of any other sample.
func (f *filterTaps) invert(up []filterTaps, i int) {
	// Each sample that reaches the filter's pixels sets one linear condition. The conditions are made orthogonal by Gram-Schmidt,
	// so that meeting one leaves the earlier ones met.
	type condition struct {
		shares [downTaps]float64 // of the sample in each pixel
		sum    float64           // what the weighted shares must add up to
	}
	var met []condition
	pixels := up[f.first:min(f.first+downTaps, len(up))]
	for sample := pixels[0].first; sample < pixels[len(pixels)-1].first+upTaps; sample++ {
		var c condition
		for x, source := range pixels {
			if tap := sample - source.first; tap >= 0 {
				c.shares[x] = source.weights[tap]
			}
		}
		if sample == i {
			c.sum = 1
		}

		for _, earlier := range met {
			overlap := dot(c.shares, earlier.shares) / dot(earlier.shares, earlier.shares)
			addScaled(&c.shares, earlier.shares, -overlap)
			c.sum -= overlap * earlier.sum
		}
		const negligible = 1e-16
		if length := dot(c.shares, c.shares); length > negligible {
			addScaled(&f.weights, c.shares, (c.sum-dot(f.weights, c.shares))/length)
			met = append(met, c)
		}
	}
}

func dot(a, b [downTaps]float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func addScaled(to *[downTaps]float64, v [downTaps]float64, factor float64) {
	for i := range v {
		to[i] += factor * v[i]
	}
}

// bicubic is Keys' filter, as sharp as ffmpeg has it.
func bicubic(x float64) float64 {
	const a = -0.6
	x = min(math.Abs(x), 2)
	if x < 1 {
		return ((a+2)*x-(a+3))*x*x + 1
	}
	return a * (x - 1) * (x - 2) * (x - 2)
}

func lanczos(x float64) float64 {
	const lobes = 3
	if x == 0 {
		return 1
	}
	x = math.Pi * min(math.Abs(x), lobes)
	return lobes * math.Sin(x) * math.Sin(x/lobes) / (x * x)
}
