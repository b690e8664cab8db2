package kernels

import _ "embed"

// Lowered stands before a program whose 2D images have been turned into buffers.
//
//go:embed support/lowered.cl
var Lowered string
