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

// reader turns values into settings. It keeps the first mistake, and after that its results mean nothing.
type reader struct {
	folder string
	err    error
}

func (r *reader) check(v *value, err error) {
	if r.err == nil && err != nil {
		r.err = fmt.Errorf("%s: %w", v.place(), err)
	}
}

func (r *reader) want(v *value, what string, kinds ...unstable.Kind) bool {
	if !slices.Contains(kinds, v.kind) {
		r.check(v, errors.New("this must be "+what))
	}
	return r.err == nil
}

// fields calls the reader of each key that the table has. Keys may be in any letter case.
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
	if !r.want(table, "a table", unstable.Table) {
		return nil
	}
	return table.children
}

// items takes a lone value for a list of one.
func items(v *value) []*value {
	if v.kind == unstable.Array {
		return v.children
	}
	return []*value{v}
}

func (r *reader) text(v *value) string {
	if r.want(v, "text in quotes", unstable.String) && v.text == "" {
		r.check(v, errors.New("this must not be empty"))
	}
	return v.text
}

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

// footage is path for a name that may hold a frame's number, beside which the folder's per cent signs must stay text.
func (r *reader) footage(v *value) string {
	if path := r.path(v); files.Exists(path) || filepath.IsAbs(v.text) || !frames.Pattern(v.text).Numbered() {
		return path
	}
	return string(frames.Pattern(v.text).From(r.folder))
}

func (r *reader) flag(v *value) bool {
	return r.want(v, "true or false", unstable.Bool) && v.text == "true"
}

func (r *reader) whole(v *value, least, most int) int {
	n, err := strconv.ParseInt(v.text, 0, 64)
	if v.kind != unstable.Integer || err != nil || n < int64(least) || n > int64(most) {
		r.check(v, fmt.Errorf("this must be a whole number from %d to %d", least, most))
	}
	return int(n)
}

// words spells a value as the command line would: a list's items, in any nesting, go apart by commas.
func (r *reader) words(v *value) string {
	switch v.kind {
	case unstable.Array:
		var parts []string
		for _, item := range v.children {
			parts = append(parts, r.words(item))
		}
		return strings.Join(parts, ",")
	case unstable.Integer:
		n, _ := strconv.ParseInt(v.text, 0, 64)
		return strconv.FormatInt(n, 10)
	case unstable.Float:
		return strings.ReplaceAll(v.text, "_", "")
	default:
		r.want(v, "a number, text, or a list of them", unstable.String, unstable.Bool)
		return v.text
	}
}

// parsed reads a value with the parser that its flag has.
func parsed[T any](r *reader, v *value, parse func(string) (T, error)) T {
	text := r.words(v)
	if v.kind == unstable.Array {
		text = strings.ReplaceAll(text, ",", "x")
	}
	result, err := parse(text)
	r.check(v, err)
	return result
}
