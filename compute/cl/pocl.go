package cl

import (
	"strings"
	"time"

	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/diskcache"
)

const buildPatience = 10 * time.Second

// bare drops #line, comments and spacing. PoCL's cache is keyed by preprocessed text, so those do not set two programs apart.
func bare(text string) string {
	var kept strings.Builder
	inMarker := false
	for at, piece := range source.Pieces(text) {
		inMarker = inMarker && piece != "\n" || strings.HasPrefix(text[at:], "#line ")
		if !inMarker && !strings.HasPrefix(piece, "//") && !strings.HasPrefix(piece, "/*") {
			kept.WriteString(strings.TrimSpace(piece))
		}
	}
	return kept.String()
}

// awaitBuild keeps processes from compiling the same text at once. PoCL has each delete the other's
// result before it stores its own, and a build that meets the gap fails with an empty log.
func awaitBuild(d Device, text string) (done func()) {
	if !d.IsPoCL() {
		return func() {}
	}
	return diskcache.Turn(bare(text), buildPatience)
}

// IsPoCL reports whether the driver is the Portable Computing Language.
func (d Device) IsPoCL() bool { return strings.HasPrefix(d.Driver, "Portable Computing Language") }
