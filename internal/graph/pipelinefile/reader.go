package pipelinefile

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
)

// reader turns TOML values into settings. It keeps the first mistake in err, after which its results are meaningless.
type reader struct {
	folder string
	err    error
}

// check records err, with the value's place, unless there has already been a mistake.
func (r *reader) check(v *value, err error) {
	if r.err == nil && err != nil {
		r.err = fmt.Errorf("%s: %w", v.place(), err)
	}
}

// expect records a mistake unless the value is of one of the kinds. It reports whether all is well so far.
func (r *reader) expect(v *value, what string, kinds ...unstable.Kind) bool {
	if !slices.Contains(kinds, v.kind) {
		r.check(v, errors.New("this must be "+what))
	}
	return r.err == nil
}

// fields calls the reader function of each key in the table, and refuses unknown keys. Letter case is ignored.
func (r *reader) fields(table *value, readers map[string]func(*value)) {
	seen := map[string]*value{}
	for _, v := range r.entries(table) {
		name := strings.ToLower(v.name)
		switch {
		case readers[name] == nil:
			r.check(v, fmt.Errorf("there is no such key here; there are: %s", strings.Join(slices.Sorted(maps.Keys(readers)), ", ")))
		case seen[name] != nil:
			r.check(v, fmt.Errorf("it is spelled %s on line %d; spell both alike", seen[name].name, seen[name].line))
		default:
			seen[name] = v
			readers[name](v)
		}
	}
}

func (r *reader) entries(table *value) []*value {
	if !r.expect(table, "a table", unstable.Table) {
		return nil
	}
	return table.children
}

// items returns the items of a list. Any other value counts as a list of one.
func items(v *value) []*value {
	if v.kind == unstable.Array {
		return v.children
	}
	return []*value{v}
}

func (r *reader) text(v *value) string {
	if r.expect(v, "text in quotes", unstable.String) && v.text == "" {
		r.check(v, errors.New("this must not be empty"))
	}
	return v.text
}

// path reads a path that is relative to the pipeline file. If there is no such file, it looks for likely mistakes.
func (r *reader) path(v *value) string {
	path := files.Join(r.folder, r.text(v))
	switch {
	case files.Exists(path):
	case strings.ContainsRune(v.text, utf8.RuneError):
		r.check(v, errors.New("it has letters in an old encoding; save the file as UTF-8"))
	case strings.Contains(v.text, `\`) && files.Exists(strings.ReplaceAll(path, `\`, "/")):
		r.check(v, errors.New("there is no such file; part its folders with / and not with a backslash"))
	}
	return path
}

// inputPath is like path, for a name that may be the pattern of a sequence. Per cent signs in the folder's path are
// escaped, so that they do not become part of the pattern.
func (r *reader) inputPath(v *value) string {
	if path := r.path(v); files.Exists(path) || filepath.IsAbs(v.text) || !frames.Pattern(v.text).Numbered() {
		return path
	}
	return string(frames.Pattern(v.text).From(r.folder))
}

func (r *reader) boolean(v *value) bool {
	return r.expect(v, "true or false", unstable.Bool) && v.text == "true"
}

func (r *reader) integer(v *value, least, most int) int {
	n, err := strconv.ParseInt(v.text, 0, 64)
	if v.kind != unstable.Integer || err != nil || n < int64(least) || n > int64(most) {
		r.check(v, fmt.Errorf("this must be a whole number from %d to %d", least, most))
	}
	return int(n)
}

// flagText returns a value in the syntax of the command line. The items of a list, however nested, are joined by commas.
func (r *reader) flagText(v *value) string {
	switch v.kind {
	case unstable.Array:
		var parts []string
		for _, item := range v.children {
			parts = append(parts, r.flagText(item))
		}
		return strings.Join(parts, ",")
	case unstable.Integer:
		n, _ := strconv.ParseInt(v.text, 0, 64)
		return strconv.FormatInt(n, 10)
	case unstable.Float:
		return strings.ReplaceAll(v.text, "_", "")
	default:
		r.expect(v, "a number, text, or a list of them", unstable.String, unstable.Bool)
		return v.text
	}
}

// parsed reads a value with the parser of the flag that has the same meaning. A list such as [8, 6] stands for 8x6.
func parsed[T any](r *reader, v *value, parse func(string) (T, error)) T {
	text := r.flagText(v)
	if v.kind == unstable.Array {
		text = strings.ReplaceAll(text, ",", "x")
	}
	result, err := parse(text)
	r.check(v, err)
	return result
}
