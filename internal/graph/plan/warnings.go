package plan

import "example.com/kernelscope/internal/sys/remark"

// warnings collects messages for the user, each only once.
type warnings []string

func (w *warnings) add(text string) {
	*w = remark.Add(*w, text)
}
