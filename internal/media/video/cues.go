package video

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// cuePatterns gives, for each subtitle format, a pattern that matches one cue as ffmpeg writes it. Its five groups are
// the text before the start time, the start time, the separator, the end time, and the rest of the cue.
var cuePatterns = map[string]*regexp.Regexp{
	"srt":    regexp.MustCompile(`(?m)^(\d+\n)([\d:,]+)( --> )([\d:,]+)(.*\n(?:.+\n)*)`),
	"webvtt": regexp.MustCompile(`(?m)^((?:.+\n)?)([\d:.]+)( --> )([\d:.]+)(.*\n(?:.+\n)*)`),
	"ass":    regexp.MustCompile(`(?m)^(Dialogue: [^,]*,)([\d:.]+)(,)([\d:.]+)(.*\n)`),
}

// retimeCues maps the start and end of each cue through at, and drops the cues that are left with no duration.
func retimeCues(format, text string, at func(moment *big.Rat) *big.Rat) string {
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
		centis := ticks(t, big.NewRat(1, 100))
		return fmt.Sprintf("%d:%02d:%02d.%02d", centis/360000, centis/6000%60, centis/100%60, centis%100)
	}

	point := '.'
	if format == "srt" {
		point = ','
	}
	millis := ticks(t, millisecond)
	return fmt.Sprintf("%02d:%02d:%02d%c%03d", millis/3600000, millis/60000%60, millis/1000%60, point, millis%1000)
}

// assOverride matches the override codes that place and style ASS text. Their numbers could be mistaken for
// geographic coordinates.
var assOverride = regexp.MustCompile(`\{[^}]*\}`)

// visibleText returns the text of a subtitle track without its ASS override codes.
func visibleText(s stream, text string) string {
	if textFormats[s.Codec] == "ass" {
		return assOverride.ReplaceAllString(text, "")
	}
	return text
}
