package video

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// cuePatterns match one cue of a subtitle file as ffmpeg writes it, by format.
// The groups are what comes before the start, the start, what comes between, the end, and the rest.
var cuePatterns = map[string]*regexp.Regexp{
	"srt":    regexp.MustCompile(`(?m)^(\d+\n)([\d:,]+)( --> )([\d:,]+)(.*\n(?:.+\n)*)`),
	"webvtt": regexp.MustCompile(`(?m)^((?:.+\n)?)([\d:.]+)( --> )([\d:.]+)(.*\n(?:.+\n)*)`),
	"ass":    regexp.MustCompile(`(?m)^(Dialogue: [^,]*,)([\d:.]+)(,)([\d:.]+)(.*\n)`),
}

// cutCues moves each cue to the times that at gives, and drops it if that leaves it no length.
func cutCues(format, text string, at func(moment *big.Rat) *big.Rat) string {
	pattern := cuePatterns[format]
	return pattern.ReplaceAllStringFunc(text, func(cue string) string {
		groups := pattern.FindStringSubmatch(cue)
		start := formatCueTime(format, at(parseCueTime(groups[2])))
		end := formatCueTime(format, at(parseCueTime(groups[4])))
		if start == end {
			return ""
		}
		return groups[1] + start + groups[3] + end + groups[5]
	})
}

// parseCueTime reads a time such as 1:02:03.45, 02:03.456 or 01:02:03,456.
func parseCueTime(text string) *big.Rat {
	total := 0.0
	for part := range strings.SplitSeq(strings.Replace(text, ",", ".", 1), ":") {
		value, _ := strconv.ParseFloat(part, 64)
		total = 60*total + value
	}
	return big.NewRat(int64(total*1000+0.5), 1000)
}

func formatCueTime(format string, t *big.Rat) string {
	if format == "ass" {
		n := ticks(t, big.NewRat(1, 100))
		return fmt.Sprintf("%d:%02d:%02d.%02d", n/360000, n/6000%60, n/100%60, n%100)
	}
	point := '.'
	if format == "srt" {
		point = ','
	}
	n := ticks(t, millisecond)
	return fmt.Sprintf("%02d:%02d:%02d%c%03d", n/3600000, n/60000%60, n/1000%60, point, n%1000)
}

// assOverride matches the codes that place and style ASS text. Their numbers could pass for a position on Earth.
var assOverride = regexp.MustCompile(`\{[^}]*\}`)

// shownText is a track's text without such codes.
func shownText(s stream, text string) string {
	if textFormats[s.Codec] == "ass" {
		return assOverride.ReplaceAllString(text, "")
	}
	return text
}
