package debugger

import (
	"fmt"
	"image"
	"os"
	"strings"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// ConsoleStatus is what the kernels have printed, and which work-items may print.
type ConsoleStatus struct {
	Lines     []PrintedLine
	Total     int          // The number of lines that have ever been printed, including those that were dropped.
	HasPrintf bool         // A kernel of the graph calls printf.
	Pixel     *image.Point // The only pixel that prints, or nil if all pixels print.
	Element   int          // The element that prints in a geometry kernel, while Pixel is set.
}

// Console collects the output of the kernels' printf calls.
type Console struct {
	deps   Dependencies
	pipe   printPipe
	filter printFilter
	lines  []PrintedLine
	total  int
}

// NewConsole opens the pipe that kernels print to.
func NewConsole(deps Dependencies) (*Console, error) {
	c := &Console{deps: deps, filter: printFilter{sources: map[*source.Source]*source.Source{}}}
	err := c.pipe.open(func(lines []PrintedLine, flooded bool) {
		deps.Loop.Post(func() { c.addLines(lines, flooded) })
	})
	return c, err
}

// Output returns the file that a worker should have as its standard output.
func (c *Console) Output() *os.File { return c.pipe.writer }

// CaptureStdout collects the output of kernels that run in this process, which drivers print to standard output.
func (c *Console) CaptureStdout() error { return c.pipe.captureStdout() }

// Close gives the process its standard output back.
func (c *Console) Close() { c.pipe.close() }

// Status returns the lines, and the picked pixel in the coordinates of the shown picture.
func (c *Console) Status() ConsoleStatus {
	status := ConsoleStatus{Lines: c.lines, Total: c.total, HasPrintf: c.filter.hasPrintf, Element: c.filter.element}
	if c.filter.pixel != nil {
		status.Pixel = new(c.filter.pixelIn(c.deps.Engine.FrontSize()))
	}
	return status
}

// Clear drops the lines.
func (c *Console) Clear() { c.lines = nil }

// PickPixel lets only one pixel of the shown picture print. With nil, all pixels print.
func (c *Console) PickPixel(p *image.Point) { c.pick(p, c.deps.Engine.FrontSize(), c.filter.element) }

// PickElement lets only one element of a geometry kernel print.
func (c *Console) PickElement(element int) {
	p := c.Status().Pixel
	if p == nil {
		p = new(image.Point)
	}
	c.pick(p, c.deps.Engine.FrontSize(), element)
}

func (c *Console) pick(p *image.Point, pictureSize pixel.Size, element int) {
	c.filter.pixel = p
	c.filter.pictureSize = pictureSize
	c.filter.element = element
	if c.filter.hasPrintf {
		c.Clear()
		c.deps.Player.InvalidatePlan()
	}
}

// BeforePlan must be called before the engine makes a plan of the workspace.
func (c *Console) BeforePlan(w *workspace.Workspace) { c.filter.reset(w) }

// FilterSource returns the source to run for a node whose picture has that size. While a pixel is picked, the source's
// printf calls work in that pixel only.
func (c *Console) FilterSource(n *workspace.Node, size pixel.Size) *source.Source {
	return c.filter.sourceFor(n, size)
}

// MarkFrame must be called before a frame starts. The lines that follow get the frame's number.
func (c *Console) MarkFrame(frame int) {
	if c.filter.hasPrintf {
		c.pipe.markFrame(frame)
	}
}

// addLines keeps the lines, and echoes them to the terminal. If a frame has printed too much, it picks the middle pixel.
func (c *Console) addLines(lines []PrintedLine, flooded bool) {
	var echo strings.Builder
	for _, line := range lines {
		echo.WriteString(line.Text + "\n")
	}
	_, _ = os.Stderr.WriteString(echo.String())

	dropped := max(len(c.lines)+len(lines)-2*maxLinesPerFrame, 0)
	c.lines = append(c.lines[dropped:], lines...)
	c.total += len(lines)
	c.deps.Loop.Redraw()

	if flooded && c.filter.pixel == nil && c.deps.Engine.Plan != nil {
		size := c.deps.Engine.ResultSize()
		c.pick(&image.Point{X: size.W / 2, Y: size.H / 2}, size, 0)
		c.deps.Messages.Inform(fmt.Sprintf("A frame printed over %d lines, so now the middle pixel alone prints. Click another.", maxLinesPerFrame))
	}
}
