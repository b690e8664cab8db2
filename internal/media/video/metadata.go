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

// mayCarryLocation reports whether something that says where the clip was made goes to the output. If not, the user will be told.
func (j *job) mayCarryLocation() bool {
	j.location = j.location || j.Metadata == metadata.WithoutLocation
	return j.Metadata == metadata.All
}

// carried returns those of the source's tags that the policy lets through.
func (j *job) carried(tags tagSet) tagSet {
	kept := tagSet{}
	if j.Metadata == metadata.None {
		return kept
	}
	for name, value := range tags {
		// ffprobe lists a QuickTime tag a second time, with its language.
		plain, _, hasLanguage := strings.Cut(name, "-")
		switch {
		case encodingTag.MatchString(name), pictureTag.MatchString(name), hasLanguage && tags[plain] == value:
		case name == xmpTag, strings.EqualFold(name, timecodeTag): // each is carried in a way of its own
		case (locationName.MatchString(name) || locationText.MatchString(value)) && !j.mayCarryLocation():
		default:
			kept[name] = value
		}
	}
	return kept
}

// describeStream gives an output stream, such as a:0, the tags and the disposition of the source's.
func (j *job) describeStream(output string, s stream) {
	tags := j.carried(s.Tags)
	for _, name := range tags.names() {
		if strings.EqualFold(name, "handler_name") && !j.container.edits {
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

// quickTimeLanguages gives the spelling that ffmpeg needs for QuickTime, of the languages that have two codes.
var quickTimeLanguages = map[string]string{
	"fre": "fra", "deu": "ger", "nld": "dut", "swe": "sve", "ell": "gre", "isl": "ice", "zho": "chi", "fas": "per",
	"sqi": "alb", "rum": "ron", "cze": "ces", "slo": "slk",
}

// dispositions lists those that say what a track is for.
var dispositions = strings.Fields("default dub original comment lyrics karaoke forced hearing_impaired visual_impaired clean_effects captions descriptions")

func (j *job) tagStream(output, name, value string) {
	const longestArgument = 32 << 10
	if len(name)+len(value) > longestArgument || strings.Contains(name, "=") {
		j.warn(fmt.Sprintf("a track's tag %.40q is left out, as ffmpeg cannot be given it", name))
		return
	}
	j.output = append(j.output, "-metadata:s:"+output, name+"="+value)
}

// addMetadata carries over the tags and the chapters. It comes after the streams, since it reports the location that any of them had.
func (j *job) addMetadata() {
	j.describeStream("v:0", j.Source.picture)
	tags := j.carried(j.Source.tags)
	j.addTimecode(tags)
	j.addXMP()

	var text bytes.Buffer
	writeTags(&text, j.held(tags))
	j.writeChapters(&text)
	if text.Len() > 0 {
		input := strconv.Itoa(j.textInput("ffmetadata", append([]byte(";FFMETADATA1\n"), text.Bytes()...)))
		j.output = append(j.output, "-map_metadata", input, "-map_chapters", input)
	}

	if j.location {
		j.warn("the location is left out; --metadata all keeps it")
	}
	if len(j.Source.extras) > 0 {
		j.warn("the video lacks the source's " + strings.Join(j.Source.extras, " and ") + ", which ffmpeg cannot add to new frames")
	}
}

// held returns the tags that the container has a place for, and warns of the others.
func (j *job) held(tags tagSet) tagSet {
	kept := tagSet{}
	var lost []string
	for _, name := range tags.names() {
		standard := slices.Contains(j.container.tags, strings.ToLower(name))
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

var ffmetadataEscapes = strings.NewReplacer(`\`, `\\`, "=", `\=`, ";", `\;`, "#", `\#`, "[", `\[`, "\n", "\\\n", "\r", "\\\r")

func writeTags(text *bytes.Buffer, tags tagSet) {
	for _, name := range tags.names() {
		value := ffmetadataEscapes.Replace(tags[name])
		if strings.HasSuffix(value, `\`) { // ffmpeg would take even an escaped backslash to join the next line
			value += " "
		}
		fmt.Fprintf(text, "%s=%s\n", ffmetadataEscapes.Replace(name), value)
	}
}
