package plan

// Transfer is the transfer function of the colours that kernels work on.
type Transfer uint8

// The transfers.
const (
	// FileTransfer gives kernels each file's own numbers, as FFmpeg does.
	FileTransfer Transfer = iota
	// LinearTransfer decodes each input to linear light before the kernels, and encodes the results after them.
	LinearTransfer
)

// LinearIf returns the transfer that a switch such as --linear selects.
func LinearIf(linear bool) Transfer {
	if linear {
		return LinearTransfer
	}
	return FileTransfer
}
