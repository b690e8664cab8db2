package engine

import "regexp"

// knownDifference is a reason why some shaders differ from GL, on llvmpipe and PoCL or on an NVIDIA GPU.
type knownDifference struct {
	cause string
	// defines takes the cause out of a shader, as making the factors of its hashes small does too. Then the results must agree.
	defines []string
	shaders []string
}

// hashFactor matches the factors of the usual hashes on a sine, and the 50.0 before the fract of a polynomial hash.
var hashFactor = regexp.MustCompile(`\b(?:\d{4,}\.\d*|12\.9898|78\.233|127\.1|311\.7)\b|\b50\.0(\*fract)`)

const absolutePow = "pow(x, y)=pow(abs(x), y)"

var knownDifferences = []knownDifference{
	{"a hash multiplies the last bits of a sine by thousands", nil, []string{
		"BlockDissolve.glsl", "burn0.glsl", "Collage.fs", "Film Burn.fs", "FilmBurn.glsl", "fragment.glsl",
		"Frosted Glass.fs", "Glitch Shifter.fs", "Grid Flip.fs", "GridFlip.glsl", "Life.fs", "Multi-Pixellate.fs", "Noise Adapt.fs",
		"Noise Pixellate.fs", "Noise.fs", "old_tv_lost_signal.glsl", "Pattern Glitch.fs", "Perlin Transition.fs", "perlin.glsl",
		"Poly Glitch.fs", "PuzzleRight.glsl", "Random Characters.fs", "Random Checkerboard.fs", "Random Lines.fs", "Random Shape Blast.fs",
		"Random Squares Mask.fs", "Random Squares.fs", "randomNoisex.glsl", "randomsquares.glsl", "Replicate Random.fs", "Smoke Screen.fs",
		"static_wipe.glsl", "StaticFade.glsl", "StripDatamoshGlitch.glsl", "Stylize Glitch.fs", "tangentMotionBlur.glsl", "Time Glitch RGB.fs",
		"TV Static.fs", "TVStatic.glsl", "VHS Glitch.fs",
	}},
	{
		"it calls pow with a negative base, which GLSL leaves undefined", []string{absolutePow},
		[]string{"Bad TV.fs", "Broken LCD.fs", "Dirty Lens.fs", "Heart.fs", "Smudged Lens.fs"},
	},
	{
		"it multiplies the error of GL's acos by 120, and the ISF version also calls pow with a negative base", []string{absolutePow, "acos(x)=(1.57 - (x))"},
		[]string{"Butterfly Wave Scrawler.fs", "ButterflyWaveScrawler.glsl"},
	},
	{
		"it calls smoothstep with two equal edges, which GLSL leaves undefined", []string{"smoothstep(a, b, x)=smoothstep(a, (b) - 0.5, x)"},
		[]string{"CMYK Halftone.fs"},
	},
	{
		"it takes the floor of a quotient that is a whole number, so the rounding of the division decides", []string{"floor(x)=floor((x) + 0.001)"},
		[]string{"Color Posterize.fs", "Luminance Posterize.fs"},
	},
}
