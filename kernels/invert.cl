// Makes the negative. Alpha stays.
float3 invert(float3 src) {
    return 1.0f - src;
}
