#include <luma.h>

// Moves each colour towards or away from the grey of its luma.
float3 saturation(float3 src,
                  float amount) // 0 is grey, and 1 changes nothing. @default 1 @range 0 3
{
    return amount * src + (1.0f - amount) * luma(src);
}
