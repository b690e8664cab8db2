// Package filechooser holds the state and the rules of the file dialog, without any drawing.
//
// A [Chooser] lists a folder and turns the name that the user has typed into a path. [Options] says what kind of file is
// wanted.
package filechooser

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/media/video"
	"example.com/kernelscope/internal/sys/files"
)

// Options describes the file that is wanted.
type Options struct {
	Verb    string                 // What is to be done with the file, such as "Open" or "Save".
	Start   string                 // The path to offer at first, or a folder with a trailing slash.
	Filter  func(name string) bool // It reports whether a file is to be listed.
	Footage bool                   // A numbered sequence or a whole folder may be chosen too.

	// Extension is added to a name that has no extension. It is set only when a file is to be written. If it is empty,
	// the chosen file must exist.
	Extension string

	// Frames is set when a range of frames is to be written, and returns that range. The name of a picture is then made
	// into a numbered pattern.
	Frames func() frames.Range
}

// Chooser is the state of one use of the file dialog.
type Chooser struct {
	Options

	Folder  string   // The absolute path of the folder that is listed.
	Entries []string // The subfolders, each with a trailing slash, and then the files.
	Problem string   // Why the folder cannot be read, or why the name was not accepted.

	// The user edits these fields.
	Name       string // A name in Folder, or a whole path.
	ShowAll    bool   // List hidden files too, and ignore the filter. It takes effect at the next Enter.
	AsSequence bool   // Choose all the files whose names differ from Name only in the last number.

	warnedOf string // The path whose file the user knows to exist. Accepting this path again replaces the file.
}

// New returns a chooser that lists the folder of options.Start.
func New(options Options) *Chooser {
	folder, name := filepath.Split(options.Start)
	if name != "" && filepath.Ext(name) == "" {
		name += options.Extension
	}
	c := &Chooser{Options: options, Name: name}
	c.Enter(files.Absolute(cmp.Or(folder, ".")))
	return c
}

// Enter lists a folder.
func (c *Chooser) Enter(folder string) {
	c.Folder = folder
	c.Problem = ""
	entries, err := os.ReadDir(folder)
	if err != nil {
		c.Problem = err.Error()
	}

	var folderNames, fileNames []string
	for _, entry := range entries {
		name := entry.Name()
		isLink := entry.Type()&os.ModeSymlink != 0
		switch {
		case !c.ShowAll && strings.HasPrefix(name, "."):
		case entry.IsDir() || isLink && files.IsFolder(filepath.Join(folder, name)):
			folderNames = append(folderNames, name+"/")
		case c.ShowAll || c.Filter(name):
			fileNames = append(fileNames, name)
		}
	}

	slices.SortFunc(folderNames, files.CompareNatural)
	slices.SortFunc(fileNames, files.CompareNatural)
	c.Entries = slices.Concat(folderNames, fileNames)
}

// Accept returns the path that Name stands for. If ok is false the dialog must stay open: either Name was a folder,
// which Accept has entered, or Problem says what is wrong.
func (c *Chooser) Accept() (path string, ok bool) {
	path = c.typedPath()
	choosesListedFolder := c.Footage && c.Name == ""
	if files.IsFolder(path) && !choosesListedFolder {
		c.Name = ""
		c.Enter(path)
		return "", false
	}
	if filepath.Ext(path) == "" {
		path += c.Extension
	}

	_, err := os.Stat(path)
	exists := err == nil
	writing := c.Extension != ""
	sequence, hasNumber := frames.PatternOf(path)

	var replaced string // A file that writing to the path would replace.
	if c.Frames != nil {
		path, replaced = outputPattern(path, c.Frames())
	} else if writing && exists {
		replaced = path
	}

	switch {
	case replaced != "" && c.warnedOf != path:
		c.warnedOf = path
		c.Problem = filepath.Base(replaced) + " is there already. " + c.Verb + " once more to replace it."
	case !writing && !exists && !frames.Pattern(path).Numbered():
		c.Problem = "There is no " + filepath.Base(path) + "."
	case c.AsSequence && exists && !hasNumber:
		c.Problem = "That name has no number."
	case c.AsSequence && exists:
		return shorten(string(sequence)), true
	default:
		return shorten(path), true
	}
	return "", false
}

// typedPath returns Name as an absolute path. Name may be absolute, start with ~, or be relative to Folder.
func (c *Chooser) typedPath() string {
	if c.Name == "~" || strings.HasPrefix(c.Name, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, c.Name[1:])
		}
	}
	if filepath.IsAbs(c.Name) {
		return filepath.Clean(c.Name)
	}
	return filepath.Join(c.Folder, c.Name)
}

// outputPattern adds a frame number to a picture's path, unless the path has a number already. It also returns the first
// existing file that writing those frames would replace, or an empty string.
func outputPattern(path string, span frames.Range) (pattern, replaced string) {
	p := frames.Pattern(path)
	if !video.HasExtension(path) && !p.Numbered() {
		extension := filepath.Ext(path)
		p = frames.Pattern(frames.Escape(strings.TrimSuffix(path, extension)) + "%04d" + extension)
	}

	const maxFilesToCheck = 100_000
	last := min(span.Last, span.First+maxFilesToCheck)
	if !p.Numbered() { // All frames go into one video.
		last = span.First
	}
	for frame := span.First; frame <= last; frame++ {
		if files.Exists(p.Name(frame)) {
			return string(p), p.Name(frame)
		}
	}
	return string(p), ""
}

// shorten makes a path below the current folder relative, since messages will quote the path. A relative path that has no
// dot stays absolute, so that it cannot be taken for the name of a built-in.
func shorten(path string) string {
	relative, err := filepath.Rel(files.Absolute("."), path)
	if err == nil && filepath.IsLocal(relative) && strings.Contains(relative, ".") {
		return relative
	}
	return path
}
