package app

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

const (
	maxLines     = 1000 // that are kept, and that one frame may print
	maxLineBytes = 4096
	frameMarker  = "\x00frame "
)

// Console is what the kernels have printed.
type Console struct {
	Lines   []Line
	Total   int          // of all that there have been
	Prints  bool         // a kernel calls printf
	Pixel   *image.Point // the one that prints, if one alone does
	Element int          // that prints with it, in a geometry kernel
}

// Line is a line of a Console.
type Line struct {
	Frame int
	Text  string
}

type console struct {
	Console
	in        *os.File
	stdout    int        // where descriptor 1 went before, or zero
	of        pixel.Size // in which the pixel was picked
	revisions map[*source.Source]revision
}

type revision struct {
	prints    bool
	condition string
	source    *source.Source
}

// openConsole needs standard output if the kernels run in this process, since drivers print there.
func (v *Viewer) openConsole(local bool) (err error) {
	c := &v.console
	if local && !v.standalone() {
		return nil
	}
	if c.in == nil {
		var out *os.File
		out, c.in, err = os.Pipe()
		if err != nil {
			return err
		}
		go func() {
			defer out.Close()
			readPrints(out, func(lines []Line, flooded bool) { v.post(func() { v.printed(lines, flooded) }) })
		}()
	}
	if local {
		c.stdout, err = unix.FcntlInt(uintptr(unix.Stdout), unix.F_DUPFD_CLOEXEC, 3)
		if err == nil {
			err = unix.Dup2(int(c.in.Fd()), unix.Stdout)
		}
	}
	return err
}

// readPrints hands on lines in batches, and of one frame no more than maxLines.
func readPrints(from io.Reader, deliver func(lines []Line, flooded bool)) {
	in := bufio.NewReaderSize(from, maxLineBytes)
	frame := 0
	count := 0
	var lines []Line
	for {
		data, _, err := in.ReadLine()
		if err != nil {
			return
		}
		text, number, marked := strings.Cut(string(data), frameMarker)
		flooded := false
		if text != "" || !marked {
			count++
			if count <= maxLines {
				lines = append(lines, Line{frame, strings.ToValidUTF8(text, "?")})
			}
			flooded = count == maxLines+1
		}
		if marked {
			frame, _ = strconv.Atoi(number)
			count = 0
		}
		if flooded || len(lines) > 0 && in.Buffered() == 0 {
			deliver(lines, flooded)
			lines = nil
		}
	}
}

func (v *Viewer) printed(lines []Line, flooded bool) {
	c := &v.console
	var echo strings.Builder
	for _, line := range lines {
		echo.WriteString(line.Text + "\n")
	}
	_, _ = os.Stderr.WriteString(echo.String())
	c.Lines = append(c.Lines[max(len(c.Lines)+len(lines)-2*maxLines, 0):], lines...)
	c.Total = c.Total + len(lines)
	v.redraw()
	if flooded && c.Pixel == nil && v.device.plan != nil {
		size := v.device.plan.Resources[v.device.plan.Result].Layout.Size
		v.pick(&image.Point{X: size.W / 2, Y: size.H / 2}, size, 0)
		v.tell(fmt.Sprintf("A frame printed over %d lines, so now the middle pixel alone prints. Click another.", maxLines))
	}
}

func (v *Viewer) markConsole() {
	if c := &v.console; c.Prints && c.in != nil {
		_, _ = fmt.Fprintf(c.in, "%s%d\n", frameMarker, v.workspace.Frame)
	}
}

// Console is for reading.
func (v *Viewer) Console() Console {
	c := v.console.Console
	if c.Pixel != nil {
		c.Pixel = new(image.Pt(v.console.placeIn(v.pictureSize())))
	}
	return c
}

// placeIn finds the picked pixel in a picture of another size.
func (c *console) placeIn(size pixel.Size) (x, y int) {
	return (2*c.Pixel.X + 1) * size.W / max(2*c.of.W, 1), (2*c.Pixel.Y + 1) * size.H / max(2*c.of.H, 1)
}

// ClearConsole drops the lines.
func (v *Viewer) ClearConsole() { v.console.Lines = nil }

// PickPixel has printf work for one pixel of the picture alone, or with nil for all.
func (v *Viewer) PickPixel(p *image.Point) { v.pick(p, v.pictureSize(), v.console.Element) }

// PickElement has it work for one element of a geometry kernel alone.
func (v *Viewer) PickElement(element int) {
	p := v.Console().Pixel
	if p == nil {
		p = new(image.Point)
	}
	v.pick(p, v.pictureSize(), element)
}

func (v *Viewer) pick(p *image.Point, of pixel.Size, element int) {
	c := &v.console
	c.Pixel = p
	c.of = of
	c.Element = element
	if c.Prints {
		c.Lines = nil
		v.outdate()
	}
}

// sweep comes before a new plan.
func (c *console) sweep(w *Workspace) {
	c.Prints = false
	maps.DeleteFunc(c.revisions, func(src *source.Source, _ revision) bool {
		return !slices.ContainsFunc(w.Nodes, func(n *Node) bool { return n.source == src })
	})
}

// revise returns the source that runs for a node whose picture has that size.
func (v *Viewer) revise(n *Node, size pixel.Size) *source.Source {
	c := &v.console
	r, known := c.revisions[n.source]
	if !known {
		r.prints = n.source.Prints()
	}
	c.Prints = c.Prints || r.prints
	c.revisions[n.source] = r
	if !r.prints || c.Pixel == nil {
		return n.source
	}
	if condition := c.condition(n, size); condition != r.condition {
		r.condition, r.source = condition, n.source.PrintingIf(condition)
		c.revisions[n.source] = r
	}
	return r.source
}

// condition is true in the work-item that makes the picked pixel or element.
func (c *console) condition(n *Node, size pixel.Size) string {
	pass := n.running().Passes[0]
	x, y := c.placeIn(size)
	if pass.Scene != nil {
		size = pass.Scene.Grid
		x = c.Element % size.W
		y = c.Element / size.W
	}
	flat := y*size.W + x
	if tile := pass.Tile; tile.W > 0 {
		x = x / tile.W
		y = y / tile.H
		flat = flat / tile.Pixels()
	}
	if pass.Transposed() {
		x, y = y, x
	}
	return fmt.Sprintf("get_work_dim() == 1 ? get_global_id(0) == %d : get_global_id(0) == %d && get_global_id(1) == %d", flat, x, y)
}

func (c *console) close() {
	if c.stdout != 0 {
		_ = unix.Dup2(c.stdout, unix.Stdout)
		_ = unix.Close(c.stdout)
	}
	if c.in != nil {
		_ = c.in.Close()
	}
}
