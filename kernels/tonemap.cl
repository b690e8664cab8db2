#include <divide.h>

enum Curve { ACES, HABLE, REINHARD, EXPONENTIAL, CLIP };

// The filmic curve of Uncharted 2. It is written over one denominator, so that black stays exactly black.
float3 filmic(float3 c) { return quick_divide(c * (0.14f * c + 1.0f / 60.0f), c * (0.15f * c + 0.5f) + 0.06f); }

// Brings bright linear light into 0 to 1, each colour on its own.
float3 tonemap(float3 src,
               int curve,   // @menu ACES, Hable, Reinhard, Exponential, Clip @limit 0 4
               float stops, // Exposure before the curve. @default 0 @range -5 5
               float white) // What Hable and Reinhard bring to 1. @default 8 @range 1 64 @log @limit 0.001 1e9
{
    float3 c = clamp(src * native_exp2(stops), 0.0f, 1e9f);
    white = clamp(white, 1e-3f, 1e9f);
    switch (curve) {
    case ACES: // Narkowicz's fit
        c = quick_divide(c * (2.51f * c + 0.03f), c * (2.43f * c + 0.59f) + 0.14f);
        break;
    case HABLE:
        c = quick_divide(filmic(c), filmic((float3)white));
        break;
    case REINHARD:
        c = quick_divide(c * (1.0f + c * quick_recip(white * white)), 1.0f + c);
        break;
    case EXPONENTIAL:
        c = 1.0f - native_exp(-fmin(c, 30.0f));
        break;
    }
    return fmin(c, 1.0f);
}
