package shader

import (
	"regexp"
	"strings"
)

const transitionMain = "void main() { ks_dst = transition(gl_FragCoord.xy / ks_resolution); }\n"

func (c *compilation) applyTransition() {
	c.Form = Transition
	c.Entry = "transition"
	c.modernize(c.main, "in")
	c.surroundAsNeeded(c.main, readPreludes("common", "transition"), transitionMain, "ks_from", "ks_to", "progress")
	c.finish = c.readTransitionDefaults
}

// commentedValue matches "= 0.5" or "= vec2(0, 1)" at the start of a comment.
var commentedValue = regexp.MustCompile(`^/[/*]\s*=\s*(?:\w+\s*\(([^)]*)\)|([^\s;*/,]+))[\s;]*(?://)?`)

var boolsAsNumbers = strings.NewReplacer("true", "1", "false", "0")

// readTransitionDefaults takes each uniform's default from a comment after its name, as in "uniform float size; // = 0.2".
// If a line declares several uniforms, they take its comments in order, and the last comment serves for the rest.
func (c *compilation) readTransitionDefaults(declared *declarations) error {
	seen := map[int]int{} // by line, how many uniforms have been met
	for i := range c.Uniforms {
		u := &c.Uniforms[i]
		line := declared.named["."+u.Path].line
		var values [][]string
		for _, comment := range c.main.line(line).comments {
			if m := commentedValue.FindStringSubmatch(comment); m != nil {
				values = append(values, append(m, comment[len(m[0]):]))
			}
		}
		if values == nil || u.Type.Opaque != "" {
			continue
		}

		m := values[min(seen[line], len(values)-1)]
		seen[line]++
		u.Notes.Help = strings.TrimSpace(strings.TrimSuffix(m[3], "*/"))
		u.imply("default", boolsAsNumbers.Replace(m[1]+m[2]))
	}
	return nil
}
