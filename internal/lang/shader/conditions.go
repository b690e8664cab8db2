package shader

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	condition = regexp.MustCompile(`(?m)^\s*#\s*if`)
	// probedDirectives are those that decide which lines the compiler reads.
	probedDirectives = regexp.MustCompile(`^\s*#\s*(if|el|endif|define|undef)`)
)

// preprocessed returns the code with its macros expanded. Each line keeps its number.
func (t *Text) preprocessed() (string, error) {
	result, err := runGlslang(t.String(), "-S", t.stage, "-E")
	if err != nil {
		return "", err
	}
	code, _, _ := strings.Cut(result.Output, "\nWARNING: ") // glslang's messages follow the code.
	code = strings.TrimRight(code, "\n")
	if strings.Count(code, "\n") >= len(t.lines) {
		return "", errors.New("glslang's preprocessor has added lines")
	}
	return code, nil
}

// activeCode returns the code without the lines that an #if leaves out. It may run glslang, so callers use it only once the whole
// code has proved ambiguous. If glslang fails it returns the whole code, and the build then reports the error.
func (t *Text) activeCode() string {
	code := t.String()
	if !condition.MatchString(code) {
		return code
	}

	// The probe keeps the directives, and has a marker in place of each other line.
	marker := func(index int) string { return fmt.Sprint("ks_line", index) }
	var probe strings.Builder
	fmt.Fprintf(&probe, "#version %d\n", max(t.Version(), desktopVersion))
	isDirective := make([]bool, len(t.lines))
	for i := 1; i < len(t.lines); i++ {
		continues := isDirective[i-1] && strings.HasSuffix(t.lines[i-1].code, `\`)
		isDirective[i] = continues || probedDirectives.MatchString(t.lines[i].code)
		if isDirective[i] {
			probe.WriteString(t.lines[i].code + "\n")
		} else {
			probe.WriteString(marker(i) + "\n")
		}
	}
	probe.WriteString(marker(0) + "\n")
	result, _ := runGlslang(probe.String(), "-S", "frag", "-E")
	reached := words(result.Output)
	if !reached[marker(0)] {
		return code
	}

	var active strings.Builder
	for i, line := range t.lines {
		if reached[marker(i)] {
			active.WriteString(line.code)
		}
		active.WriteString("\n")
	}
	return active.String()
}
