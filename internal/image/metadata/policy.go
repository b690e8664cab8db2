// Package metadata holds what a file says about its picture beside the pixels and their colours, and decides what of that an output gets.
package metadata

// Policy is how much of an input's metadata an output gets. Thumbnails and cover art are never carried, since they show the original.
// The colour description is not metadata, and is kept under every policy.
type Policy uint8

// The policies, as --metadata names them.
const (
	WithoutLocation Policy = iota // auto
	All
	None
)
