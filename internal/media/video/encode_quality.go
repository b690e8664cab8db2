package video

import (
	"math"
	"slices"
	"strconv"

	"example.com/kernelscope/internal/media/yuv"
)

// bestQuality is the highest value of --quality. It means lossless in the codecs that have such a mode.
const bestQuality = 100

// rateFactor maps a quality to an encoder's constant rate factor (CRF). The factor starts at worst, and falls by step
// for each point of quality. A quality of 0 gives the usual factor.
func rateFactor(quality, usual int, worst, step float64) string {
	if quality == 0 {
		return strconv.Itoa(usual)
	}
	return strconv.Itoa(int(math.Round(worst - step*float64(quality))))
}

func h264Options(e encoderSettings) []string {
	if e.quality == bestQuality {
		return []string{"-qp", "0"}
	}
	return []string{"-crf", rateFactor(e.quality, 16, 51, 0.4)}
}

func hevcOptions(e encoderSettings) []string {
	return []string{"-crf", rateFactor(e.quality, 16, 51, 0.4)}
}

func vp9Options(e encoderSettings) []string {
	options := []string{"-b:v", "0", "-row-mt", "1", "-cpu-used", "3"}
	if e.quality == bestQuality {
		return append(options, "-crf", "0", "-lossless", "1")
	}
	return append(options, "-crf", rateFactor(e.quality, 20, 63, 0.5))
}

func av1Options(e encoderSettings) []string {
	options := []string{"-b:v", "0", "-row-mt", "1", "-cpu-used", "6"}
	if e.quality == bestQuality {
		return append(options, "-crf", "0", "-aom-params", "lossless=1")
	}
	return append(options, "-crf", rateFactor(e.quality, 20, 63, 0.5))
}

// proresProfiles lists the codec tags in the order in which the encoder numbers its profiles: Proxy, LT, 422, HQ, 4444
// and 4444 XQ.
var proresProfiles = []string{"apco", "apcs", "apcn", "apch", "ap4h", "ap4x"}

// proresOptions chooses a profile by the chroma and the quality, or else keeps the source's profile.
func proresOptions(e encoderSettings) []string {
	const hq, full, xq = 3, 4, 5
	profile := slices.Index(proresProfiles, e.profile)
	switch {
	case e.layout.Chroma == yuv.Chroma444 && e.quality == bestQuality:
		profile = xq
	case e.layout.Chroma == yuv.Chroma444:
		profile = max(profile, full)
	case e.quality != 0:
		profile = (e.quality - 1) / 25
	case profile < 0 || profile > hq:
		profile = hq
	}
	return []string{"-profile:v", strconv.Itoa(profile)}
}

// dnxhrOptions chooses a profile by the layout and the quality, or else keeps the source's profile.
func dnxhrOptions(e encoderSettings) []string {
	profile := "hq"
	switch {
	case e.layout.Chroma == yuv.Chroma444:
		profile = "444"
	case e.layout.Depth > 8:
		profile = "hqx"
	case e.quality != 0:
		profile = []string{"lb", "sq", "hq"}[(e.quality-1)/34]
	case e.profile == "DNXHR LB":
		profile = "lb"
	case e.profile == "DNXHR SQ":
		profile = "sq"
	}
	return []string{"-profile:v", "dnxhr_" + profile}
}

func ffv1Options(e encoderSettings) []string {
	// Level 3 has threads and checksums, but needs room for slices, and whole chroma samples in them.
	if min(e.size.W, e.size.H) >= 16 && e.layout.Chroma.Divides(e.size) {
		return []string{"-g", "1", "-level", "3"}
	}
	return []string{"-g", "1"}
}
