package metadata

import (
	"regexp"
	"slices"
	"strings"
)

// XMP, PNG text and OpenEXR allow any names, so the words in a name are the only clue to what its value is.

var wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// wordStart matches where a word follows an acronym, as in GPSLatitude.
var wordStart = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)

// hasWord reports whether a name, in camel case or with separators, contains one of the lower-case words.
func hasWord(name string, words ...string) bool {
	found := wordPattern.FindAllString(wordStart.ReplaceAllString(name, "$1 $2"), -1)
	return slices.ContainsFunc(found, func(w string) bool { return slices.Contains(words, strings.ToLower(w)) })
}

var (
	locationStems = regexp.MustCompile(`(?i)gps|latitude|longt?itude|altitude|maker.?note|geo.?(tag|location|hash|ref)|(^|[:.])(state|coverage|coordinates)$`)
	previewStems  = regexp.MustCompile(`(?i)thumb|preview|coverart`)
)

// isLocationName reports whether a value with this name may reveal where the picture was taken.
func isLocationName(name string) bool {
	// SubjectLocation is a pixel of the picture, and the CiAdr properties are the author's contact address.
	if strings.HasSuffix(name, "SubjectLocation") || strings.HasPrefix(name, "CiAdr") {
		return false
	}
	return locationStems.MatchString(name) ||
		hasWord(name, "location", "locations", "sublocation", "city", "province", "country", "place", "geo", "lat", "lon", "lng", "locality")
}

// isPreviewName reports whether a value with this name is, or describes, a small copy of the picture.
func isPreviewName(name string) bool { return previewStems.MatchString(name) }

// isColorSpaceName reports whether a value with this name repeats the colour description.
func isColorSpaceName(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "colorspace") || strings.HasSuffix(name, "iccprofile") || name == "colorinteropid"
}

// isEncodedPicture reports whether a value is a JPEG or a PNG in Base64.
func isEncodedPicture(value string) bool {
	value = strings.TrimSpace(value)
	return strings.HasPrefix(value, "/9j/") || strings.HasPrefix(value, "iVBORw0KGg") || strings.HasPrefix(value, "data:image/")
}
