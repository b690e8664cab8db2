#include <divide.h>

#define DAYLIGHT 6500.0f

// These two functions convert between linear sRGB and the cone responses of the Bradford transform.
float3 to_cones(float3 c) {
    return (float3)(0.4227253f * c.x + 0.4913453f * c.y + 0.0273579f * c.z,
                    0.0556998f * c.x + 0.9615341f * c.y + 0.0231838f * c.z,
                    0.0213826f * c.x + 0.0876419f * c.y + 0.9805081f * c.z);
}

float3 from_cones(float3 c) {
    return (float3)(2.5380445f * c.x - 1.2932770f * c.y - 0.0402369f * c.z,
                    -0.1460041f * c.x + 1.1166483f * c.y - 0.0223290f * c.z,
                    -0.0422985f * c.x - 0.0716072f * c.y + 1.0227527f * c.z);
}

// Returns the cone responses to a black body of luminance 1 at the temperature t. Its chromaticity comes from Krystek's
// fit in CIE 1960 uv, and the tint moves it towards green.
float3 black_body_cones(float t, float tint) {
    float u = quick_divide(0.860117757f + t * (1.54118254e-4f + t * 1.28641212e-7f),
                           1.0f + t * (8.42420235e-4f + t * 7.08145163e-7f));
    float v = quick_divide(0.317398726f + t * (4.22806245e-5f + t * 4.20481691e-8f),
                           1.0f + t * (-2.89741816e-5f + t * 1.61456053e-7f));

    // Convert to CIE XYZ with Y = 1, and then apply the Bradford matrix.
    float inverse_v = quick_recip(v + 0.02f * tint);
    float cie_x = 1.5f * u * inverse_v;
    float cie_z = (2.0f - 0.5f * u) * inverse_v - 5.0f;
    return (float3)(0.8951f, -0.7502f, 0.0389f) * cie_x +
           (float3)(0.2664f, 1.7135f, -0.0685f) +
           (float3)(-0.1614f, 0.0367f, 1.0296f) * cie_z;
}

// Corrects a picture that was taken under another light to daylight. It is meant for --linear.
float3 white_balance(float3 src,
                     float temperature, // Of that light, in kelvin; lower makes the picture bluer. @default 6500 @range 2000 15000 @log @limit 1500 15000
                     float tint)        // How green that light was. @default 0 @range -1 1 @limit -2 2
{
    // Without the lower limit, a light that is both very red and very green would have a negative blue response.
    float3 light = fmax(black_body_cones(clamp(temperature, 1500.0f, 15000.0f), clamp(tint, -2.0f, 2.0f)), 0.05f);
    float3 gains = quick_divide(black_body_cones(DAYLIGHT, 0.0f), light);

    // Find what each primary becomes. No branch comes before this, so a compiler can do it once for many pixels.
    float3 red = from_cones(to_cones((float3)(1.0f, 0.0f, 0.0f)) * gains);
    float3 green = from_cones(to_cones((float3)(0.0f, 1.0f, 0.0f)) * gains);
    float3 blue = from_cones(to_cones((float3)(0.0f, 0.0f, 1.0f)) * gains);
    float3 adapted = src.x * red + src.y * green + src.z * blue;
    return select(adapted, src, (int3)(temperature == DAYLIGHT && tint == 0.0f ? -1 : 0));
}
