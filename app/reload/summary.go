package reload

import "example.com/kernelscope/kernels"

// Summary describes one of the Choices in a line. It is empty for a kernel of the user's.
func (*Reloader) Summary(ref string) string { return kernels.Summary(ref) }
