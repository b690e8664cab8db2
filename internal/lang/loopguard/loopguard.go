// Package loopguard rewrites a shader so that its loops end once an invocation has run for too long.
//
// GL cannot end a shader that has begun, and NVIDIA's GPUs turn to another context only between work-groups. So an endless
// loop would freeze every window on that GPU. A guarded shader keeps track of its time in its loops. When an invocation is out
// of time, it leaves its loops and sets a flag in a storage buffer. The other invocations then leave theirs, and the host
// reports an error in place of the picture.
//
// [LoopAnalysis.NeedsGuard] says whether a shader needs the guard. [GLSL] and [Declarations] guard a text, and [Module] guards SPIR-V.
//
// llvmpipe has the opposite problem, since it ends long loops silently. [Sentinel] and [ModuleWithSentinel] set the flag when it has.
package loopguard

// ClockCycles is a time in cycles of the GPU's clock.
type ClockCycles uint32

// WindowLimit is about one second on a GPU that runs at 2 GHz. NVIDIA's driver resets a GPU that is blocked for about 4 s.
const WindowLimit ClockCycles = 1 << 31

// flagDelay is how long an invocation runs before it first reads the flag, so that a quick shader never reads it.
const flagDelay ClockCycles = 1 << 20
