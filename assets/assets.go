// Package assets holds the embedded pictures and fonts.
package assets

import (
	_ "embed" // for the sample

	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

// Sample is a JPEG for kernels that need a picture when none is open: viewer render -k julia -o sample.jpg.
//
//go:embed sample.jpg
var Sample []byte

// The Go fonts, as TrueType.
var (
	TextFont    = goregular.TTF
	HeadingFont = gomedium.TTF
	CodeFont    = gomono.TTF
)
