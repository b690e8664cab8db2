package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/alecthomas/kong"

	"example.com/kernelscope/internal/sys/files"
	"example.com/kernelscope/interop/doctor"
	"example.com/kernelscope/interop/doctor/diagnosis"
)

// noTimeout stands for --timeout 0.
const noTimeout = 1e6 * time.Hour

// doctorCommand tests which routes work on this machine, and explains why the others do not.
type doctorCommand struct {
	Full    bool             `help:"Also prove every target and format on each route and sync mode, and time them."`
	Device  string           `placeholder:"N|NAME|cpu|gpu" help:"Try only these OpenCL devices (default: all)."`
	Emulate bool             `help:"Examine the emulation of cl_khr_gl_sharing in place of the driver's."`
	Timeout timeFlag         `default:"15s" placeholder:"DURATION" help:"Take a driver to hang if one step takes longer (default: 15s)."`
	JSON    bool             `help:"Print the report as JSON."`
	HTML    optionalFileFlag `placeholder:"FILE" help:"Write the report as one page; with no file, print that."`
	Compare string           `placeholder:"OLD.json" help:"Add what has changed since an earlier --json; status 1 if something has stopped working."`
}

// optionalFileFlag is a flag whose file name may be left out. No name, or the name -, means standard output.
type optionalFileFlag struct {
	given bool
	file  string
}

func (f *optionalFileFlag) Decode(ctx *kong.DecodeContext) error {
	f.given = true
	if !ctx.Scan.Peek().IsValue() {
		return nil
	}
	err := ctx.Scan.PopValueInto("file", &f.file)
	if f.file == "-" {
		f.file = ""
	}
	return err
}

func (c *doctorCommand) Validate() error {
	if c.JSON && c.HTML.given && c.HTML.file == "" {
		return errors.New("--json and --html both want standard output; give --html a file")
	}
	return nil
}

func (c *doctorCommand) Run(s *session) (err error) {
	var old *diagnosis.Report
	if c.Compare != "" {
		old, err = diagnosis.Load(c.Compare)
		if err != nil {
			return err
		}
		c.Full = c.Full || old.Full
	}
	if c.HTML.file != "" {
		if err := files.CheckReplaceable(c.HTML.file, "<!DOCTYPE html>", "page"); err != nil {
			return err
		}
	}

	bar := newProgress("checks")
	report, err := doctor.Run(s.ctx, doctor.Job{
		Full: c.Full, Emulate: c.Emulate, Device: c.Device,
		Timeout: cmp.Or(time.Duration(c.Timeout), noTimeout), Progress: bar.show,
	})
	bar.clear()
	if err != nil {
		return err
	}

	if old != nil {
		report.Compare(old, c.Compare)
	}
	if err := c.write(s, report); err != nil {
		return err
	}

	switch {
	case report.Verdict.Outcome == diagnosis.Unchecked:
		return errors.New("not all could be checked; see the verdict")
	case report.Verdict.Outcome != diagnosis.Pass:
		return errors.New("the viewer cannot work here; see the verdict")
	case old != nil && report.Comparison.Regressions() > 0:
		return fmt.Errorf("%d thing(s) that worked in %s no longer do, or could not be checked",
			report.Comparison.Regressions(), c.Compare)
	}
	return nil
}

// write prints the report in the chosen form, and also writes the HTML page if --html names a file.
func (c *doctorCommand) write(s *session, report *diagnosis.Report) (err error) {
	switch {
	case c.JSON:
		err = printJSON(s, report)
	case c.HTML.given && c.HTML.file == "":
		return report.WriteHTML(s.out)
	default:
		err = report.WriteText(s.out)
	}
	if c.HTML.given {
		err = errors.Join(err, files.Write(c.HTML.file, report.WriteHTML))
	}
	return err
}
