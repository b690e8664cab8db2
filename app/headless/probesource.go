package headless

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/x448/float16"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
)

// ProbeOptions asks for a number from inside a kernel, for each pixel: the value of an expression, or the count of the
// statements that have run.
type ProbeOptions struct {
	Probe string // FILE:LINE=EXPRESSION, or empty for the count of statements.
	Round int    // The time that a pixel reaches the probe's line, counted from 0, or kerneldebug.LastRound.
	Node  string // Empty for the last node that runs the probe's line, or without a probe for the last node.
	Pass  string // A launch's number or kernel. Empty is as for Node.
}

// probeSource is the dataSource that carries out ProbeOptions.
type probeSource struct {
	ProbeOptions
	report *Report

	probe     nodeProbe // For the count of statements, it has only the node.
	result    workspace.ResultFormat
	launch    engine.Launch
	hasWorked bool // A frame has been measured.
}

func newProbeSource(e *engine.Engine, w *workspace.Workspace, measurement ProbeOptions, report *Report) (*probeSource, error) {
	places, err := findNodes(w, measurement.Node)
	if err != nil {
		return nil, err
	}
	m := &probeSource{ProbeOptions: measurement, report: report, probe: nodeProbe{place: places[len(places)-1]}}
	if m.Probe != "" {
		probes, err := locateProbe(w, places, m.Probe)
		if err != nil {
			return nil, err
		}
		m.probe = lastThatRuns(e, w, probes)
	}
	m.result = resultOfNode(m.probe.place)
	return m, nil
}

// lastThatRuns returns the last probe whose node reaches its line, since the nodes of one file may run different kernels of it.
// If there is none it returns the last of all, whose measurement then fails with the reason.
func lastThatRuns(e *engine.Engine, w *workspace.Workspace, probes []nodeProbe) nodeProbe {
	if len(probes) == 1 {
		return probes[0]
	}
	for _, probe := range slices.Backward(probes) {
		n := w.Chain()[probe.place]
		kernels, _ := e.Bridge.CL.KernelsWithLine(n.Source, probe.expression.Path, probe.expression.Line)
		if slices.ContainsFunc(n.EffectiveKernel().AllPasses(), func(p binding.Pass) bool { return slices.Contains(kernels, p.Kernel.Name) }) {
			return probe
		}
	}
	return probes[len(probes)-1]
}

func (m *probeSource) planned() workspace.ResultFormat { return m.result }

func (m *probeSource) chooseLaunch(e *engine.Engine) (engine.Launch, error) {
	launches, err := e.Launches(e.Graph.IndexOfPlace(m.probe.place))
	if err != nil {
		return engine.Launch{}, workspace.UsageError{Err: err}
	}
	m.launch = launches[len(launches)-1]
	if m.Pass != "" {
		m.launch, err = findPass(launches, m.Pass)
		if err != nil {
			return engine.Launch{}, fmt.Errorf("--pass: %w", err)
		}
		launches = []engine.Launch{m.launch}
	}

	if m.Probe != "" {
		m.launch, err = e.LaunchOfLine(launches, m.probe.expression.Path, m.probe.expression.Line)
		if err != nil {
			return engine.Launch{}, usageErrorf("--probe: %w", err)
		}
	}
	return m.launch, nil
}

func (m *probeSource) read(e *engine.Engine, _ int) (*outputNumbers, error) {
	flag := "--heat"
	request := kerneldebug.ValuesRequest{Kind: kerneldebug.StatementCounts}
	if m.Probe != "" {
		flag = "--probe"
		request = kerneldebug.ValuesRequest{Kind: kerneldebug.ProbeValues, Expression: m.probe.expression, Round: m.Round}
	}
	values, err := e.Snapshot(m.launch).Values(request)
	if err != nil && !m.hasWorked { // The expression is wrong, so the other files of Each would fail in the same way.
		return nil, usageErrorf("%s: %w", flag, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}

	m.hasWorked = true
	m.addToReport(values)
	return &outputNumbers{picture: measuredPicture(values), notes: append(values.Notes, m.unreachedWarning(values))}, nil
}

func (m *probeSource) addToReport(values *kerneldebug.PixelValues) {
	m.report.Width = values.Size.W
	m.report.Height = values.Size.H
	m.report.Lines = []LineCount{}
	for _, line := range values.Lines {
		m.report.Lines = append(m.report.Lines, LineCount{File: line.Path, Line: line.Line, Count: line.Count, Idle: line.Idle})
	}
}

// unreachedWarning explains a probe that has no value for any pixel. It is empty otherwise.
func (m *probeSource) unreachedWarning(values *kerneldebug.PixelValues) string {
	at := m.probe.expression
	switch {
	case m.Probe == "" || slices.Contains(values.Reached, 1):
		return ""
	case values.Rounds > 0:
		return fmt.Sprintf("no pixel reaches %s:%d in round %d; the rounds there are 0 to %d", at.Path, at.Line, m.Round, values.Rounds-1)
	}
	return fmt.Sprintf("no pixel reaches %s:%d", at.Path, at.Line)
}

// measuredPicture lays values out for a file: a scalar in all three colours, and then the channel reached if they have one.
func measuredPicture(values *kerneldebug.PixelValues) *imagefile.DataPicture {
	picture := pictureOf(values)
	pixelBytes := len(picture.Channels) * picture.Samples.Bytes()
	copies := 1
	if len(picture.Channels) == 1 {
		copies = 3
		picture.Channels = channelNames(copies)
	}
	if values.Reached != nil {
		picture.Channels = append(picture.Channels, "reached")
	}

	zeroAndOne := [2][]byte{make([]byte, picture.Samples.Bytes()), sampleOfOne(picture.Samples)}
	picture.Data = make([]byte, 0, values.Size.Pixels()*len(picture.Channels)*picture.Samples.Bytes())
	for i := range values.Size.Pixels() {
		for range copies {
			picture.Data = append(picture.Data, values.Data[i*pixelBytes:][:pixelBytes]...)
		}
		if values.Reached != nil {
			picture.Data = append(picture.Data, zeroAndOne[values.Reached[i]]...)
		}
	}
	return picture
}

// sampleOfOne returns the bytes of the number 1 in a type.
func sampleOfOne(samples pixel.SampleType) []byte {
	floats := map[pixel.SampleType]uint64{
		pixel.SamplesHalf:   uint64(float16.Fromfloat32(1).Bits()),
		pixel.SamplesFloat:  uint64(math.Float32bits(1)),
		pixel.SamplesDouble: math.Float64bits(1),
	}
	bits := cmp.Or(floats[samples], 1)
	switch samples.Bytes() {
	case 1:
		return []byte{byte(bits)}
	case 2:
		return binary.NativeEndian.AppendUint16(nil, uint16(bits))
	case 4:
		return binary.NativeEndian.AppendUint32(nil, uint32(bits))
	}
	return binary.NativeEndian.AppendUint64(nil, bits)
}
