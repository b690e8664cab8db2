package yuv

import "math"

// ChromaAxis describes a row or a column whose chroma is halved. Chroma sample i lies at pixel 2i + offset.
// Filters are also made for an axis that is not halved, but they are never used.
type ChromaAxis struct {
	pixels, samples int
	offset          float64
}

// FilterTaps makes one output value as a weighted sum of the input values from index first on.
type FilterTaps struct {
	first   int
	weights [downTaps]float64
}

// ChromaFilter is a way to resample chroma. It returns the taps for each output value along an axis.
type ChromaFilter func(ChromaAxis) []FilterTaps

// Upsampling is the ChromaFilter that interpolates bicubically from chroma samples to pixels.
func Upsampling(a ChromaAxis) []FilterTaps {
	filters := make([]FilterTaps, a.pixels)
	for x := range filters {
		position := (float64(x) - a.offset) / 2
		start := int(math.Floor(position)) - 1
		f := &filters[x]
		f.first = min(max(start, 0), a.samples-1)
		for i := start; i < start+upTaps; i++ {
			sample := min(max(i, 0), a.samples-1) // the edge is repeated
			f.weights[sample-f.first] += bicubic(position - float64(i))
		}
	}
	return filters
}

// Downsampling is the ChromaFilter that goes from pixels to chroma samples by a Lanczos filter.
func Downsampling(a ChromaAxis) []FilterTaps {
	filters := make([]FilterTaps, a.samples)
	for i := range filters {
		start := 2*i + 1 - downTaps/2
		f := &filters[i]
		f.first = max(0, min(start, a.pixels-downTaps))
		total := 0.0
		for x := start; x < start+downTaps; x++ {
			weight := lanczos((float64(x-2*i) - a.offset) / 2)
			column := min(max(x, 0), a.pixels-1) // the edge is repeated
			f.weights[column-f.first] += weight
			total += weight
		}
		for tap := range f.weights {
			f.weights[tap] /= total
		}
	}
	return filters
}

// ExactDownsampling is the ChromaFilter that undoes Upsampling: chroma that no kernel has changed comes back with the
// same code values, whereas Downsampling would blur it a little on each round trip. Of all the filters that have this
// property, it is the nearest to Downsampling.
func ExactDownsampling(a ChromaAxis) []FilterTaps {
	filters := Downsampling(a)
	if a.samples == a.pixels {
		return filters
	}
	up := Upsampling(a)
	for i := range filters {
		if i > edgeSamples && i < a.samples-edgeSamples {
			filters[i].weights = filters[edgeSamples].weights
		} else {
			filters[i].invert(up, i)
		}
	}
	return filters
}

// invert changes the weights as little as possible so that, applied to the output of the upsampling filters, they
// return chroma sample i and nothing of any other sample.
func (f *FilterTaps) invert(up []FilterTaps, i int) {
	// Each sample that contributes to the filter's pixels sets one linear condition. Gram-Schmidt makes the conditions
	// orthogonal, so that meeting a condition leaves the earlier conditions met.
	type condition struct {
		shares [downTaps]float64 // the sample's contribution to each pixel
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

// bicubic is Keys' cubic filter, with the sharpness that ffmpeg uses.
func bicubic(x float64) float64 {
	const a = -0.6
	x = min(math.Abs(x), 2)
	if x < 1 {
		return ((a+2)*x-(a+3))*x*x + 1
	}
	return a * (x - 1) * (x - 2) * (x - 2)
}

// lanczos is the Lanczos filter with three lobes.
func lanczos(x float64) float64 {
	const lobes = 3
	if x == 0 {
		return 1
	}
	x = math.Pi * min(math.Abs(x), lobes)
	return lobes * math.Sin(x) * math.Sin(x/lobes) / (x * x)
}
