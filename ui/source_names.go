package ui

import (
	"fmt"
	"slices"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/ui/completion"
)

// nameIndex knows the names in the files of the current tab. It scans the files only when they have changed.
type nameIndex struct {
	libraries map[source.Language]completion.BuiltInSymbols // A library that is being loaded has a nil entry.
	files     []source.File
	program   *completion.Program // nil if it is out of date
}

// programOf returns the names around a buffer, as the editor has them now.
func (x *nameIndex) programOf(ctx *drawContext, buffer *editor.Buffer) *completion.Program {
	files := []source.File{{Path: buffer.Path, Text: buffer.Text}}
	for _, file := range ctx.viewer.Reloader.FilesBuiltWith(buffer) {
		if open := ctx.viewer.Editor.Find(workspace.SourceKey(file.Path)); open != nil {
			file.Text = open.Text
		}
		files = append(files, file)
	}

	if x.program == nil || !slices.Equal(files, x.files) {
		x.files = files
		x.program = completion.NewProgram(files, x.library(ctx, completion.LanguageOf(files)))
	}
	return x.program
}

// library starts to load a language's library the first time that it is asked for, and returns nil until that is done.
func (x *nameIndex) library(ctx *drawContext, language source.Language) completion.BuiltInSymbols {
	if library, started := x.libraries[language]; started {
		return library
	}
	if x.libraries == nil {
		x.libraries = map[source.Language]completion.BuiltInSymbols{}
	}
	x.libraries[language] = nil

	ctx.viewer.Loop.Background(func() func() {
		library, err := completion.LoadLibrary(language)
		return func() {
			x.libraries[language] = library
			x.program = nil
			ctx.viewer.Loop.Redraw()
			if err != nil {
				ctx.viewer.Messages.Warn(fmt.Errorf("built-in functions will not be completed: %w", err))
			}
		}
	})
	return nil
}

// goToDefinition goes to the declaration of the name at an offset of the current tab, in whichever file has it.
func (p *sourcePanel) goToDefinition(ctx *drawContext, offset int) {
	place, err := p.names.programOf(ctx, p.current).Definition(min(offset, len(p.current.Text)))
	if err != nil {
		ctx.viewer.Messages.Inform(err.Error())
		return
	}
	buffer := ctx.viewer.Editor.Open(place.File) // The headers of a built-in have no tab until now.
	view := p.viewOf(buffer)
	p.viewOf(p.current).ClearExtraCursors() // The widget has added a cursor for a Ctrl+click.
	view.showLine(place.Line)
	p.goTo(ctx, buffer, place.Line, place.Column)
}
