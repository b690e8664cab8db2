package headless

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
)

// numbersSlices reports whether the number in an output's name counts the slices of a volume. It counts frames if the task has
// several, or may be a part of a longer animation.
func (t *task) numbersSlices(output int, span Span) bool {
	return t.outputs[output].takes == eachFrameApart && t.length == 1 && span != FrameRange
}

// saveSlices writes a volume as numbered files. Only the first name was known when the outputs were claimed.
func (w *resultWriter) saveSlices(res result, volume *pixel.Image) (notes []string, err error) {
	o := res.frame.task.outputs[res.output]
	if err := w.state.claimSlices(o, volume.Size.D); err != nil {
		return nil, err
	}
	o.slices = volume.Size.D
	return res.encoding.SaveSlices(o.Name, volume, w.state.job.Options)
}

func (s *jobState) claimSlices(o *output, count int) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	for z := 1; z < count; z++ {
		if _, err := s.claims.Claim(o.Name(z), fmt.Sprintf("slice %d", z)); err != nil {
			return err
		}
	}
	return s.claims.MakeFolders()
}
