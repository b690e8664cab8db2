// Package metric defines the error metrics between two pictures: the Distance between two samples, RMSE and PSNR.
//
// Package difference gathers the errors from the exact samples of two files, for viewer diff. Package stats and the
// renderer gather them from the textures in the window. All of them report through the definitions here.
//
// Errors are in the pictures' own values, where the largest value of an integer type counts as 1.
package metric

import "math"

// Distance returns the absolute error between two samples. Two NaNs are equal, and so are two infinities of the same
// sign. A NaN is infinitely far from anything else.
func Distance(a, b float64) float64 {
	distance := math.Abs(a - b)
	switch {
	case !math.IsNaN(distance):
		return distance
	case a == b || a != a && b != b:
		return 0
	}
	return math.Inf(1)
}

// CountedChannels returns how many of red, green, blue and alpha count towards the RMSE. If both pictures are opaque,
// alpha is left out, since its errors of zero would only lower the mean.
func CountedChannels(bothOpaque bool) int {
	if bothOpaque {
		return 3
	}
	return 4
}

// RMSE returns the root mean squared error of a number of samples, or 0 if there are none. An infinite distance counts
// as a sample, but the caller leaves it out of sumOfSquares.
func RMSE(sumOfSquares float64, samples int) float64 {
	return math.Sqrt(max(sumOfSquares, 0) / float64(max(samples, 1)))
}

// PSNR returns the peak signal-to-noise ratio in decibels, for a peak of 1. It is infinite for equal pictures.
func PSNR(rmse float64) float64 { return -20 * math.Log10(rmse) }
