package bench

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/speedup"
)

// This file puts the figures into words, for the command line and the window alike.

// BytesNote says what the bytes and the share of a launch mean.
const BytesNote = "Bytes moved count the whole of each image and buffer once if the launch reads it, and once if it writes it. " +
	"The copy moves about as many bytes between two buffers, and was timed in this run."

func formatBytes(bytes int) string {
	switch {
	case bytes >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	case bytes >= 1e5:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%d B", bytes)
}

// formatFigure gives about three digits, and no exponent for a large figure.
func formatFigure(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

func formatPercent(fraction float64) string {
	if fraction >= 0.1 {
		return fmt.Sprintf("%.0f%%", 100*fraction)
	}
	return fmt.Sprintf("%.2g%%", 100*fraction)
}

// DescribeGroup names the launch's work-group.
func (l TimedLaunch) DescribeGroup() string { return "work-group " + cmp.Or(l.Group, "not set") }

// DescribeBytes says what the launch moves. It returns "" for a launch whose bytes are not counted.
func (l TimedLaunch) DescribeBytes() string {
	if l.bytesMoved() == 0 {
		return ""
	}
	text := fmt.Sprintf("moves %s (%s read, %s written)", formatBytes(l.bytesMoved()), formatBytes(l.BytesRead), formatBytes(l.BytesWritten))
	if l.Count > 1 {
		text += fmt.Sprintf(" in %d launches", l.Count)
	}
	return text
}

// DescribeShare holds the launch's bandwidth against the copy's. It returns "" for a launch whose bytes are not counted.
func (l TimedLaunch) DescribeShare() string {
	switch {
	case l.bytesMoved() == 0:
		return ""
	case l.Copy == nil:
		return formatFigure(l.Bandwidth) + " GB/s; no copy was timed on its device"
	}
	return fmt.Sprintf("%s GB/s, %s of a copy's %s GB/s", formatFigure(l.Bandwidth), formatPercent(l.Copy.Share), formatFigure(l.Copy.Bandwidth))
}

// DescribeMemory gives the launch's private and local memory. It returns "" for a launch of GL's.
func (l TimedLaunch) DescribeMemory() string {
	if l.Memory == nil {
		return ""
	}
	private := "private memory"
	if l.Memory.PrivateFromSource {
		private = "private arrays"
	}
	return fmt.Sprintf("%s %s a work-item, local memory %s a work-group", private, formatBytes(l.Memory.Private), formatBytes(l.Memory.Local))
}

// Title returns the change's name in a sentence.
func (c Optimization) Title() string {
	switch c {
	case Literals:
		return "single-precision literals"
	case NativeMaths:
		return "native maths"
	}
	return "another work-group"
}

// TrialSection is a heading, with the trials that belong under it.
type TrialSection struct {
	Heading string
	Trials  []Trial
}

// TrialSections sorts the trials into the advice, what did not help, and what was not tried. It leaves out an empty section.
func (t Timing) TrialSections() (sections []TrialSection) {
	byVerdict := map[TrialVerdict][]Trial{}
	for _, trial := range t.Trials {
		byVerdict[trial.Verdict] = append(byVerdict[trial.Verdict], trial)
	}
	for _, section := range []TrialSection{
		{"Advice", byVerdict[Advised]},
		{"Tried, and not advised", slices.Concat(byVerdict[NoGain], byVerdict[ChangesPixels], byVerdict[Failed])},
		{"Not tried", byVerdict[NotTried]},
	} {
		if len(section.Trials) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}

// Summary says in one line what was changed, and what came of it.
func (t Trial) Summary() string {
	subject := t.Node + ", " + t.Change.Title()
	if t.Group == defaultGroup {
		subject = t.Node + ", the default work-group"
	} else if t.Group != "" {
		subject = t.Node + ", work-group " + t.Group
	}
	if t.OnTopOf != "" && t.Verdict != NotTried {
		subject += " on top of " + t.OnTopOf.Title()
	}
	if t.TogetherWith != "" {
		subject += " together with " + t.TogetherWith.Title()
	}

	switch {
	case t.Verdict == NotTried:
		return subject + ": " + t.Reason
	case t.Verdict == Failed:
		return subject + ": failed: " + t.Reason
	case t.Verdict == ChangesPixels:
		return fmt.Sprintf("%s: %s times as fast, but it changes the picture", subject, formatFigure(t.Speed.Speedup))
	case t.Speed.Faster == B:
		return fmt.Sprintf("%s: %s times as fast", subject, formatFigure(t.Speed.Speedup))
	case t.Speed.Faster == A:
		return fmt.Sprintf("%s: %s times as slow", subject, formatFigure(1/t.Speed.Speedup))
	}
	return subject + ": the difference is within the noise"
}

// Details returns the lines that follow the summary: the times, the error, and what to do.
func (t Trial) Details() (lines []string) {
	if t.Speed != nil {
		lines = append(lines, fmt.Sprintf("%.3f ms before and %.3f ms after, with a noise of %s", t.Speed.TimeA, t.Speed.TimeB, formatPercent(t.Speed.Noise)))
	}
	if t.Pixels != nil {
		lines = append(lines, t.Pixels.String())
	}

	switch {
	case t.Verdict == Advised && t.Group == defaultGroup:
		lines = append(lines, "leave out --local, or the node's local")
	case t.Verdict == Advised && t.Group != "":
		lines = append(lines, fmt.Sprintf("give --local %s=%s", t.Node, t.Group))
	case t.Verdict == Advised:
		lines = append(lines, describeEdits(t.Edits)...)
	case len(t.Groups) > 1:
		lines = append(lines, "it was the fastest of "+strings.Join(t.Groups, ", "))
	}
	return lines
}

// describeEdits returns a line for each line of the source that has edits, up to a limit.
func describeEdits(edits []speedup.Edit) (lines []string) {
	const maxLines = 8
	lineOf := map[string]int{}
	for _, edit := range edits {
		change := edit.To + " for " + edit.From
		if at, seen := lineOf[edit.Place]; seen {
			lines[at] += ", " + change
		} else {
			lineOf[edit.Place] = len(lines)
			lines = append(lines, filepath.Base(edit.Place)+": write "+change)
		}
	}

	if more := len(lines) - maxLines; more > 1 {
		lines = append(lines[:maxLines], fmt.Sprintf("and so on in %d more lines, which viewer bench --json lists", more))
	}
	return lines
}

func (p PixelComparison) String() string {
	if p.Same {
		return "the same pixels in " + p.Format
	}

	where := fmt.Sprintf("in %s at (%d, %d)", p.Worst.Channel, p.Worst.X, p.Worst.Y)
	if p.Outputs > 1 {
		where += fmt.Sprintf(" of output %d", p.Worst.Output)
	}
	text := fmt.Sprintf("%d of %d pixels differ in %s", p.Differing, p.Compared, p.Format)
	amount := fmt.Sprintf("by up to %.3g (%.3g/255)", p.MaxError, 255*p.MaxError)
	if p.NotFinite == 0 {
		return fmt.Sprintf("%s, %s %s; RMSE %.3g", text, amount, where, p.RMSE)
	}

	text += fmt.Sprintf("; %d of them by a NaN or an infinity, first %s", p.NotFinite, where)
	if p.MaxError > 0 {
		text += fmt.Sprintf("; the numbers differ %s; RMSE %.3g", amount, p.RMSE)
	}
	return text
}

// DescribeSpeed says which version is faster.
func (c Comparison) DescribeSpeed() string {
	noise := formatPercent(c.Speed.Noise)
	ratio := max(c.Speed.Speedup, 1/c.Speed.Speedup)
	switch c.Speed.Faster {
	case A:
		return fmt.Sprintf("%s is %s times as fast as %s, with a noise of %s", c.A, formatFigure(ratio), c.B, noise)
	case B:
		return fmt.Sprintf("%s is %s times as fast as %s, with a noise of %s", c.B, formatFigure(ratio), c.A, noise)
	}
	return fmt.Sprintf("neither is faster: the difference of %s is within the noise of %s", formatPercent(ratio-1), noise)
}
