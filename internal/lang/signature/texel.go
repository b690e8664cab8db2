package signature

import (
	"cmp"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// texel returns the suffix of the first call that reads an image, or that writes a write_only image.
func texel(image *clc.Node) string {
	family := "read_image"
	if image.Type.Access == "write_only" {
		family = "write_image"
	}
	return cmp.Or(firstSuffix(image, family, map[*clc.Node]bool{}), "f")
}

// firstSuffix follows an image parameter through the functions that it is passed to. It returns "" if no call of the
// family gets the image.
func firstSuffix(image *clc.Node, family string, seen map[*clc.Node]bool) string {
	if seen[image] {
		return ""
	}
	seen[image] = true

	for call := range liveNodes(image.Function()) {
		if call.Kind != clc.CallExpr {
			continue
		}
		for i, argument := range call.Children {
			if used := argument.Bare(); used.Kind != clc.DeclRefExpr || used.Decl != image {
				continue
			}
			suffix, inFamily := strings.CutPrefix(call.Name, family)
			if call.Decl != nil && i < len(call.Decl.Params()) {
				suffix = firstSuffix(call.Decl.Params()[i], family, seen)
			} else if !inFamily {
				continue
			}
			if suffix == "f" || suffix == "ui" || suffix == "i" {
				return suffix
			}
		}
	}
	return ""
}
