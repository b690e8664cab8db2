// Package metadata holds what a file says about its picture apart from the pixels and their colours: EXIF, XMP, IPTC,
// text, OpenEXR attributes and the resolution. A decoder collects them in a Set. Set.Carry then filters the Set for a
// Destination, according to the user's Policy and to the Kinds that the output's format can hold.
package metadata

// Policy is how much of an input's metadata an output gets. Thumbnails and cover art are never carried, since they show the
// original picture. The colour description is not metadata, and is kept under every policy.
type Policy uint8

// The policies, which --metadata calls auto, all and none.
const (
	WithoutLocation Policy = iota
	All
	None
)
