package main

import (
	"strings"

	"github.com/alecthomas/kong"

	"example.com/kernelscope/internal/media/video"
)

const summary = "Kernelscope runs OpenCL image and geometry kernels on GL's own textures and buffers."

const examples = `    viewer                        a demo
    viewer photo.jpg -k my.cl     a window that reloads my.cl when it is saved
    viewer render -i in.png -k invert -k my.cl --set gain=2 -o out.png
    viewer render look.toml --each 'photos/*.jpg' -o 'out/{name}.jpg'
    viewer debug -i in.png -k my.cl --pixel 10,20`

// commands is the whole command line. Kong derives the parser and the help from its fields and their tags.
type commands struct {
	Version    kong.VersionFlag `help:"Print the version."`
	Completion completionFlag   `placeholder:"bash|zsh|fish" help:"Print the completion script for a shell."`
	Man        manFlag          `help:"Print the manual page."`

	View      viewCommand      `cmd:"" default:"withargs" help:"Open the window; a demo without any files. The word view may be left out."`
	Render    renderCommand    `cmd:"" help:"Render to files, without a display."`
	Debug     debugCommand     `cmd:"" help:"Print the lines that one pixel executes, with their values; or step through them in an editor."`
	Doctor    doctorCommand    `cmd:"" help:"Say what shares on this machine, and why not."`
	Watch     watchCommand     `cmd:"" help:"Run another program, and check its use of GL sharing."`
	Inspect   inspectCommand   `cmd:"" help:"Show what each argument of a kernel would get."`
	Translate translateCommand `cmd:"" help:"Write a shader as a kernel in OpenCL C that stands alone."`
	Import    importCommand    `cmd:"" help:"Write Shadertoy's JSON export as a pipeline, with a file for each pass."`
	Diff      diffCommand      `cmd:"" help:"Measure how far two pictures are apart."`
	List      listCommand      `cmd:"" help:"List the built-in kernels and their controls."`
	Bench     benchCommand     `cmd:"" help:"Time a frame on each route (3840x2160 rgba8 by default) and count leaks; or with -k, time kernels."`
}

// newParser returns a parser that fills in all.
func newParser(all *commands) *kong.Kong {
	return kong.Must(all, kong.Name("viewer"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": version(), "codecs": strings.Join(video.Codecs, ", ")},
		kong.Description(summary+"\n\n"+examples))
}
