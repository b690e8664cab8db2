package video

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/metadata"
)

// mayCarryLocation reports whether the metadata policy lets the recording's location into the output. If the policy
// drops only the location, it also notes that the user must be warned.
func (j *encodeJob) mayCarryLocation() bool {
	j.locationDropped = j.locationDropped || j.Metadata == metadata.WithoutLocation
	return j.Metadata == metadata.All
}

// allowedTags returns the tags of the source that the metadata policy lets through.
func (j *encodeJob) allowedTags(tags tagSet) tagSet {
	kept := tagSet{}
	if j.Metadata == metadata.None {
		return kept
	}
	for name, value := range tags {
		// ffprobe lists a QuickTime tag a second time, with its language.
		plain, _, hasLanguage := strings.Cut(name, "-")
		switch {
		case encodingTag.MatchString(name), pictureTag.MatchString(name), hasLanguage && tags[plain] == value:
		case name == xmpTag, strings.EqualFold(name, timecodeTag): // addXMP and addTimecode carry these over
		case (locationName.MatchString(name) || locationText.MatchString(value)) && !j.mayCarryLocation():
		default:
			kept[name] = value
		}
	}
	return kept
}

// copyStreamMetadata gives an output stream, such as a:0, the tags and the disposition of the source stream s.
func (j *encodeJob) copyStreamMetadata(output string, s stream) {
	tags := j.allowedTags(s.Tags)
	for _, name := range tags.names() {
		if strings.EqualFold(name, "handler_name") && !j.container.editLists {
			continue
		}
		value := tags[name]
		if name == "language" && j.container.muxer == "mov" {
			value = cmp.Or(quickTimeLanguages[value], value)
		}
		j.tagStream(output, name, value)
	}

	var flags []string
	for _, name := range slices.Sorted(maps.Keys(s.Disposition)) {
		if s.Disposition[name] == 1 && slices.Contains(dispositions, name) {
			flags = append(flags, name)
		}
	}
	if flags == nil {
		flags = []string{"0"}
	}
	j.output = append(j.output, "-disposition:"+output, strings.Join(flags, "+"))
}

// quickTimeLanguages covers the languages that have two codes. It gives the code that ffmpeg needs for QuickTime.
var quickTimeLanguages = map[string]string{
	"fre": "fra", "deu": "ger", "nld": "dut", "swe": "sve", "ell": "gre", "isl": "ice", "zho": "chi", "fas": "per",
	"sqi": "alb", "rum": "ron", "cze": "ces", "slo": "slk",
}

// dispositions lists the disposition flags that say what a track is for. Only these are carried over.
var dispositions = strings.Fields("default dub original comment lyrics karaoke forced hearing_impaired " +
	"visual_impaired clean_effects captions descriptions")

// tagStream puts a tag on an output stream, or warns if the tag cannot go on ffmpeg's command line.
func (j *encodeJob) tagStream(output, name, value string) {
	const longestArgument = 32 << 10
	if len(name)+len(value) > longestArgument || strings.Contains(name, "=") {
		j.warn(fmt.Sprintf("a track's tag %.40q is left out, as ffmpeg cannot be given it", name))
		return
	}
	j.output = append(j.output, "-metadata:s:"+output, name+"="+value)
}

// addMetadata carries over the tags and the chapters. Call it after the streams have been added, since it warns of a
// location that was left out of any of them.
func (j *encodeJob) addMetadata() {
	j.copyStreamMetadata("v:0", j.Source.video)
	tags := j.allowedTags(j.Source.tags)
	j.addTimecode(tags)
	j.addXMP()

	var text bytes.Buffer
	writeTags(&text, j.storableTags(tags))
	j.writeChapters(&text)
	if text.Len() > 0 {
		file := append([]byte(";FFMETADATA1\n"), text.Bytes()...)
		input := strconv.Itoa(j.textInput("ffmetadata", file))
		j.output = append(j.output, "-map_metadata", input, "-map_chapters", input)
	}

	if j.locationDropped {
		j.warn("the location is left out; --metadata all keeps it")
	}
	if len(j.Source.lostSideData) > 0 {
		lost := strings.Join(j.Source.lostSideData, " and ")
		j.warn("the video lacks the source's " + lost + ", which ffmpeg cannot add to new frames")
	}
}

// storableTags returns the tags that the container has a place for, and warns of the others.
func (j *encodeJob) storableTags(tags tagSet) tagSet {
	kept := tagSet{}
	var lost []string
	for _, name := range tags.names() {
		standard := slices.Contains(j.container.standardTags, strings.ToLower(name))
		switch {
		case standard || j.container.anyTags:
			kept[name] = tags[name]
			j.customTags = j.customTags || !standard
		case name != "creation_time":
			lost = append(lost, strconv.Quote(name))
		}
	}
	if lost != nil {
		j.warn("this kind of file has no place for the tags " + strings.Join(lost, ", ") + "; .mkv keeps them")
	}
	return kept
}

var ffmetadataEscapes = strings.NewReplacer(
	`\`, `\\`, "=", `\=`, ";", `\;`, "#", `\#`, "[", `\[`, "\n", "\\\n", "\r", "\\\r",
)

// writeTags writes tags in ffmpeg's metadata format.
func writeTags(text *bytes.Buffer, tags tagSet) {
	for _, name := range tags.names() {
		value := ffmetadataEscapes.Replace(tags[name])
		if strings.HasSuffix(value, `\`) { // ffmpeg joins the next line even after an escaped backslash
			value += " "
		}
		fmt.Fprintf(text, "%s=%s\n", ffmetadataEscapes.Replace(name), value)
	}
}
