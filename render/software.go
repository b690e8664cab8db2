package render

import "os"

// ConfigureSoftwareGL makes llvmpipe filter pictures of 8 bits in floats, as it does all others. Its own way for them truncates
// each step to 8 bits, which darkens a picture with each pass of a shader, and is no faster. It must be called before the
// process makes its first context, and leaves a setting of the user's alone.
func ConfigureSoftwareGL() {
	const variable = "GALLIVM_PERF"
	if _, isSet := os.LookupEnv(variable); !isSet {
		_ = os.Setenv(variable, "no_aos_sampling")
	}
}
