package pixel

import "math"

// NoValueBits are the bits of NoValue. Arithmetic makes no NaN with this payload.
const NoValueBits = 0x7fc5ca1e

// NoValue is the NaN that fills all channels of a pixel which has no value, such as a pixel that never reaches a probed line.
var NoValue = math.Float32frombits(NoValueBits)

// IsNoValue reports whether a channel holds NoValue, as opposed to a number or any other NaN.
func IsNoValue(channel float32) bool { return math.Float32bits(channel) == NoValueBits }
