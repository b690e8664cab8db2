package cl

// #include <stdio.h>
import "C"

// FlushPrints passes on what finished kernels have printed. NVIDIA prints through C's standard output, which is
// buffered when it is a pipe.
func FlushPrints() { C.fflush(C.stdout) }
