package plan

import "slices"

// warnings collects messages for the user, each only once.
type warnings []string

func (w *warnings) add(text string) {
	if !slices.Contains(*w, text) {
		*w = append(*w, text)
	}
}
