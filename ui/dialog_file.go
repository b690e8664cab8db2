package ui

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/files"
)

const dialogTitle = "###file"

// question is a wish for a path.
type question struct {
	title, verb string
	start       string // a path, or a folder with its slash
	ending      string // for a name that has none; only a file to be written has one
	footage     bool   // a sequence or a folder will do
	wanted      func(name string) bool
	more        func()
	spell       func(path string) (answer, taken string) // for a name that stands for many files; taken is one that is there
	answer      func(path string)
}

// dialog chooses a file.
type dialog struct {
	question
	folder, name string
	entries      []string // folders first, each with its slash
	problem      string
	warned       string // the path that the user knows to exist
	all          bool
	sequence     bool
	focus        bool
}

func (o *overlay) ask(q question) {
	folder, name := filepath.Split(q.start)
	if name != "" && filepath.Ext(name) == "" {
		name += q.ending
	}
	o.dialog = dialog{question: q, name: name}
	o.prompt = dialogTitle
	o.dialog.enter(files.Absolute(cmp.Or(folder, ".")))
}

func (d *dialog) enter(folder string) {
	entries, err := os.ReadDir(folder)
	d.folder = folder
	d.entries = nil
	d.problem = ""
	d.focus = true
	if err != nil {
		d.problem = err.Error()
	}
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case !d.all && strings.HasPrefix(name, "."):
		case entry.IsDir() || entry.Type()&os.ModeSymlink != 0 && files.IsFolder(filepath.Join(folder, name)):
			d.entries = append(d.entries, name+"/")
		case d.all || d.wanted(name):
			names = append(names, name)
		}
	}
	slices.SortFunc(d.entries, files.CompareNatural)
	slices.SortFunc(names, files.CompareNatural)
	d.entries = append(d.entries, names...)
}

func (o *overlay) chooseFile() {
	d := &o.dialog
	if button("Up", "") {
		d.enter(filepath.Dir(d.folder))
	}
	imgui.SameLine()
	if home, err := os.UserHomeDir(); button("Home", "") && err == nil {
		d.enter(home)
	}
	imgui.SameLine()
	if button("Here", "The folder that the viewer was started in") {
		d.enter(files.Absolute("."))
	}
	imgui.SameLine()
	caption(imgui.WindowDrawList(), imgui.CursorScreenPos().Add(imgui.CurrentStyle().FramePadding()), imgui.ContentRegionAvail().X-o.px(8), d.folder)
	imgui.NewLine()
	rows := float32(3)
	if d.more != nil {
		rows++
	}
	accepted := d.list(rows * imgui.FrameHeightWithSpacing())
	o.label("Name")
	if d.focus {
		imgui.SetKeyboardFocusHere()
		d.focus = false
	}
	imgui.SetNextItemWidth(-1)
	accepted = imgui.InputTextWithHint("##name", "or type a whole path", &d.name, imgui.InputTextFlagsEnterReturnsTrue|imgui.InputTextFlagsAutoSelectAll, nil) || accepted
	if d.more != nil {
		d.more()
	}
	imgui.AlignTextToFramePadding()
	colored(caution, d.problem)
	if o.dialogButtons() || accepted {
		d.accept()
	}
}

func (d *dialog) list(footer float32) (accepted bool) {
	imgui.BeginChildStrV("entries", imgui.Vec2{Y: -footer}, imgui.ChildFlagsFrameStyle, 0)
	defer imgui.EndChild()
	entries := d.entries
	visible(len(entries), func(from, to int) {
		for i, name := range entries[from:to] {
			switch {
			case !row(from+i, name, name == d.name, imgui.SelectableFlagsNoAutoClosePopups|imgui.SelectableFlagsAllowDoubleClick):
			case !strings.HasSuffix(name, "/"):
				d.name, accepted = name, imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft)
			case imgui.IsMouseDoubleClicked(imgui.MouseButtonLeft):
				d.enter(filepath.Join(d.folder, name))
			}
		}
	})
	return accepted
}

func (o *overlay) dialogButtons() (accepted bool) {
	d := &o.dialog
	if imgui.Checkbox("All files", &d.all) {
		d.enter(d.folder)
	}
	if d.footage {
		imgui.SameLine()
		imgui.Checkbox("As a sequence", &d.sequence)
		tip("Play all the files whose names differ from this one in its last number alone")
	}
	imgui.SameLine()
	alignRight(2*o.px(90) + imgui.CurrentStyle().ItemSpacing().X)
	if imgui.ButtonV("Cancel", o.xy(90, 0)) {
		imgui.CloseCurrentPopup()
	}
	imgui.SameLine()
	return imgui.ButtonV(d.verb, o.xy(90, 0))
}

func (d *dialog) accept() {
	path := filepath.Join(d.folder, d.name)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(d.name+"/", "~/") {
		path = filepath.Join(home, d.name[1:])
	} else if filepath.IsAbs(d.name) {
		path = filepath.Clean(d.name)
	}
	if files.IsFolder(path) && (d.name != "" || !d.footage) {
		d.name = ""
		d.enter(path)
		return
	}
	if filepath.Ext(path) == "" {
		path += d.ending
	}
	_, err := os.Stat(path)
	pattern, numbered := frames.PatternOf(path)
	var taken string
	if d.spell != nil {
		path, taken = d.spell(path)
	} else if d.ending != "" && err == nil {
		taken = path
	}
	d.focus = true
	switch {
	case taken != "" && d.warned != path:
		d.warned = path
		d.problem = filepath.Base(taken) + " is there already. " + d.verb + " once more to replace it."
	case d.ending == "" && err != nil && !frames.Pattern(path).Numbered():
		d.problem = "There is no " + filepath.Base(path) + "."
	case d.sequence && err == nil && !numbered:
		d.problem = "That name has no number."
	case d.sequence && err == nil:
		path = string(pattern)
		fallthrough
	default:
		imgui.CloseCurrentPopup()
		d.answer(nearby(path))
	}
}

// nearby shortens a path below the current folder, since messages name it.
func nearby(path string) string {
	if near, err := filepath.Rel(files.Absolute("."), path); err == nil && filepath.IsLocal(near) && strings.Contains(near, ".") {
		return near
	}
	return path
}
