package video

import (
	"context"
	"io"
	"os"
	"slices"
)

// extractOptions returns the options that make ffmpeg write a stream to the file called target. Some go before the
// input on the command line, and some after it.
type extractOptions func(s stream, target string) (before, after []string)

// extract reads some small streams of the clip into memory, in one run of ffmpeg. The result is keyed by stream index.
func (c *Clip) extract(ctx context.Context, streams []stream, options extractOptions) (map[int]string, error) {
	contents := map[int]string{}
	if len(streams) == 0 {
		return contents, nil
	}
	source, err := c.openFile()
	if err != nil {
		return nil, err
	}
	defer source.Close()

	inherited := []*os.File{source}
	var beforeInput, outputs []string
	for _, s := range streams {
		f, err := memoryFile(nil)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		before, after := options(s, inheritedFile(len(inherited)))
		beforeInput = append(beforeInput, before...)
		outputs = append(outputs, after...)
		inherited = append(inherited, f)
	}
	if outputs == nil { // ffmpeg fails if it has no output, so give it a dummy
		outputs = []string{"-map", "0:V:0", "-c", "copy", "-frames", "1", "-f", "null", "-"}
	}

	args := slices.Concat([]string{"-nostdin", "-y", "-copyts"}, beforeInput, inputOptions(0), outputs)
	if err := eachLine(ctx, "ffmpeg", args, func([]byte) {}, inherited...); err != nil {
		return nil, err
	}

	for i, s := range streams {
		data, err := io.ReadAll(inherited[1+i])
		if err != nil {
			return nil, err
		}
		contents[s.Index] = string(data)
	}
	return contents, nil
}
