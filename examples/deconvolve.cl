// The per-pixel functions of deconvolve_step.toml. Both keep the alpha of their first picture.

// Divides the picture that was taken by the blurred estimate.
float4 ratio(float4 observed, float4 blurred) {
    return (float4)(observed.xyz / fmax(blurred.xyz, 1e-6f), observed.w);
}

// Multiplies the estimate by its correction.
float4 correct(float4 estimate, float4 correction) {
    return (float4)(estimate.xyz * correction.xyz, estimate.w);
}
