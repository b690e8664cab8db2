package ui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/app/workspace"
)

// settingField is a labelled text field. Its presets make it usable with the mouse alone.
type settingField struct {
	label, help string
	value       string
	hint        string               // What an empty value means.
	presets     func() []fieldPreset // It is nil for a field that is only typed into.
	apply       func(text string)
}

// fieldPreset is an entry in the menu of a settingField.
type fieldPreset struct {
	title string // If it is empty, the entry shows its text.
	text  string
	run   func() // If it is set, the entry calls it in place of applying the text.
}

func presetsOf(texts ...string) (presets []fieldPreset) {
	for _, text := range texts {
		presets = append(presets, fieldPreset{text: text})
	}
	return presets
}

// draw draws the field as a row of a panel.
func (s settingField) draw(ctx *drawContext, fields *textFields) {
	imgui.PushIDStr(s.label)
	defer imgui.PopID()
	ctx.rowLabel(s.label)
	tooltip(s.help)
	s.drawValue(fields, imgui.ContentRegionAvail().X)
}

// drawValue draws the field without its label.
func (s settingField) drawValue(fields *textFields, width float32) {
	if s.presets != nil {
		width -= imgui.FrameHeight()
	}
	if typed, done := fields.edit("##value", s.hint, s.value, width); done {
		s.apply(strings.TrimSpace(typed))
	}
	tooltip(strings.TrimSpace(s.value + "\n" + s.help))
	if s.presets == nil {
		return
	}

	imgui.SameLineV(0, 0)
	if imgui.ArrowButton("presets", imgui.DirDown) {
		imgui.OpenPopupStr("presets")
	}
	popup("presets", func() {
		for i, p := range append([]fieldPreset{{title: s.hint}}, s.presets()...) {
			isCurrent := p.run == nil && p.text == s.value
			switch {
			case !listRow(i, cmp.Or(p.title, p.text), isCurrent, 0) || isCurrent:
			case p.run != nil:
				p.run()
			default:
				s.apply(p.text)
			}
		}
	})
}

// changing returns a field's apply function that makes one step of the undo history.
func changing(ctx *drawContext, change func(w *workspace.Workspace, text string) error) func(string) {
	return func(text string) {
		ctx.viewer.Graph.Change(func(w *workspace.Workspace) error { return change(w, text) })
	}
}

// parsing is changing for a value that is parsed and then stored. An empty text stands for the zero value.
func parsing[T any](ctx *drawContext, parse func(string) (T, error), store func(*workspace.Workspace, T)) func(string) {
	return changing(ctx, func(w *workspace.Workspace, text string) (err error) {
		var value T
		if text != "" {
			value, err = parse(text)
		}
		if err == nil {
			store(w, value)
		}
		return err
	})
}

// textUnlessZero returns an empty text for the zero value.
func textUnlessZero[T comparable](value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprint(value)
}
