package engine

import "regexp"

// The causes for which a shader's two results may differ. The first two are checked: the results must agree once the shader's
// hashes have small factors, and for the second once pow takes the absolute value too.
const (
	amplifiedSine = "a hash multiplies the last bits of a sine by thousands"
	negativePow   = "it calls pow with a negative base, which GLSL leaves undefined"
	equalEdges    = "it calls smoothstep with two equal edges, which GLSL leaves undefined"
	exactSteps    = "it takes the floor of a quotient that is a whole number, where the rounding of the division decides"
)

// hashFactor matches a number such as the 43758.5453 of the usual hash, or the 50.0 before the fract of a polynomial hash.
var hashFactor = regexp.MustCompile(`\b\d{4,}\.\d*|\b50\.0(\*fract)`)

// knownDifferences lists, by cause, the shaders that differ from GL on llvmpipe and PoCL, or on an NVIDIA GPU.
var knownDifferences = map[string][]string{
	amplifiedSine: {
		"BlockDissolve.glsl", "burn0.glsl", "Collage.fs", "Film Burn.fs", "FilmBurn.glsl", "fragment.glsl",
		"Frosted Glass.fs", "Glitch Shifter.fs", "Grid Flip.fs", "GridFlip.glsl", "Life.fs", "Multi-Pixellate.fs", "Noise Adapt.fs",
		"Noise Pixellate.fs", "Noise.fs", "old_tv_lost_signal.glsl", "Pattern Glitch.fs", "Perlin Transition.fs", "perlin.glsl",
		"Poly Glitch.fs", "PuzzleRight.glsl", "Random Characters.fs", "Random Checkerboard.fs", "Random Lines.fs", "Random Shape Blast.fs",
		"Random Squares Mask.fs", "Random Squares.fs", "randomNoisex.glsl", "randomsquares.glsl", "Replicate Random.fs", "Smoke Screen.fs",
		"static_wipe.glsl", "StaticFade.glsl", "StripDatamoshGlitch.glsl", "Stylize Glitch.fs", "tangentMotionBlur.glsl", "Time Glitch RGB.fs",
		"TV Static.fs", "TVStatic.glsl", "VHS Glitch.fs",
	},
	negativePow: {"Bad TV.fs", "Broken LCD.fs", "Butterfly Wave Scrawler.fs", "ButterflyWaveScrawler.glsl", "Dirty Lens.fs", "Heart.fs", "Smudged Lens.fs"},
	equalEdges:  {"CMYK Halftone.fs"},
	exactSteps:  {"Color Posterize.fs", "Luminance Posterize.fs"},
}
