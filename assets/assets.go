// Package assets holds the embedded pictures and fonts.
package assets

import (
	_ "embed" // for the sample

	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

// Sample is the JPEG that kernels get when they need a picture and none is open. This command made it:
//
//	viewer render -k julia -o sample.jpg
//
//go:embed sample.jpg
var Sample []byte

// The Go fonts, in TrueType format.
var (
	TextFont    = goregular.TTF
	HeadingFont = gomedium.TTF
	CodeFont    = gomono.TTF
)
