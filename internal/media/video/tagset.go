package video

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// tagSet is the metadata of a file, a stream or a chapter. Containers differ in the letter case of the names.
type tagSet map[string]string

func (t tagSet) names() []string { return slices.Sorted(maps.Keys(t)) }

// get returns the value of a tag, ignoring the letter case of its name, or "" if there is no such tag.
func (t tagSet) get(name string) string {
	for _, key := range t.names() {
		if strings.EqualFold(key, name) {
			return t[key]
		}
	}
	return ""
}

var (
	// encodingTag matches the names of tags that describe the source's own encoding, and would be wrong for the output.
	encodingTag = regexp.MustCompile(`(?i)^(encoder|encoder_options|software|major_brand|minor_version|` +
		`compatible_brands|vendor_id|rotate|alpha_mode|duration|bps|number_of_(frames|bytes)|_statistics_\w+|` +
		`itunsmpb|variant_bitrate)(-\w{3})?$`)

	// pictureTag matches the names of tags that hold cover art.
	pictureTag = regexp.MustCompile(`(?i)cover_?art|thumbnail|artwork|block_picture`)

	// pictureName matches the names of attachments that are pictures.
	pictureName = regexp.MustCompile(`(?i)\.(jpe?g|png|webp|gif|bmp|tiff?|avif|heic|jxl)$`)

	// locationName matches the names of tags, tracks and attachments that say where a clip was recorded.
	locationName = regexp.MustCompile(`(?i)location|gps|gnss|nmea|latitude|longitude|altitude|coordinates|iso.?6709|` +
		`geo(tag|json|data)|xyz|(^|[^a-z])(loci|lat|lon|geo|city|country|gpx|kml|kmz|tcx|xmp)($|[^a-z])`)

	// locationText matches geographic coordinates in a tag's value or a subtitle.
	locationText = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`\b(gps\w*|latitude|longt?itude|lat|lon)\W{1,4}[NSEW]?\s?\d+[.,]\d`, // drones, and XMP
		`\$?\bG[PN](RMC|GGA|GLL),`,                          // NMEA, from dashboard cameras
		`[+-]\d{2,6}\.\d+[+-]\d{3,7}\.\d+`,                  // ISO 6709
		`\b[NS]\W{0,2}\d+\.\d{3,}\W+[EW]\W{0,2}\d+\.\d{3,}`, // N47.1234 E8.1234
		`\d\.\d{3,}\W{0,2}[NS]\W+\d+\.\d{3,}\W{0,2}[EW]\b`,  // 47.1234N 8.1234E
		`\b\d{1,2}\.\d{4,},\s*-?\d{1,3}\.\d{4,}\b`,          // 47.1234, 8.1234
	}, "|"))
)
