package metadata

import (
	"regexp"
	"slices"
	"strings"
)

// XMP, PNG text and OpenEXR have open sets of names, so the words in a name must tell what its value is.

var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// wordStart finds where a word follows capitals, as in GPSLatitude.
var wordStart = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)

func hasWord(name string, words ...string) bool {
	found := word.FindAllString(wordStart.ReplaceAllString(name, "$1 $2"), -1)
	return slices.ContainsFunc(found, func(w string) bool { return slices.Contains(words, strings.ToLower(w)) })
}

var (
	locationStems = regexp.MustCompile(`(?i)gps|latitude|longt?itude|altitude|maker.?note|geo.?(tag|location|hash|ref)|(^|[:.])(state|coverage|coordinates)$`)
	previewStems  = regexp.MustCompile(`(?i)thumb|preview|coverart`)
)

// namesLocation reports whether a value of that name may tell where the picture was taken.
func namesLocation(name string) bool {
	// The first is a pixel of the picture, and the second the address at which to reach the author.
	if strings.HasSuffix(name, "SubjectLocation") || strings.HasPrefix(name, "CiAdr") {
		return false
	}
	return locationStems.MatchString(name) ||
		hasWord(name, "location", "locations", "sublocation", "city", "province", "country", "place", "geo", "lat", "lon", "lng", "locality")
}

// namesPreview reports whether a value of that name is, or describes, a small copy of the picture.
func namesPreview(name string) bool { return previewStems.MatchString(name) }

// namesColorSpace reports whether a value of that name repeats the colour description.
func namesColorSpace(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "colorspace") || strings.HasSuffix(name, "iccprofile") || name == "colorinteropid"
}

// isEncodedPicture reports whether a value is a JPEG or a PNG in Base64.
func isEncodedPicture(value string) bool {
	value = strings.TrimSpace(value)
	return strings.HasPrefix(value, "/9j/") || strings.HasPrefix(value, "iVBORw0KGg") || strings.HasPrefix(value, "data:image/")
}
