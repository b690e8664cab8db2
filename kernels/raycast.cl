#include <picture.h>

enum Mode { COMPOSITE, MAXIMUM, SURFACE };

#define SAMPLES_PER_VOXEL 2.0f
#define MAX_SAMPLES 16384.0f
// A ray ends once it lets less than this share of the light through.
#define LEAST_TRANSMITTANCE 0.002f

constant sampler_t trilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Returns the colour at a position in voxels, with the window of values mapped to 0..1.
float3 windowed(read_only image3d_t volume, float3 at, float low, float high) {
    float3 value = read_imagef(volume, trilinear, (float4)(at, 0.0f)).xyz;
    return fmin(fmax((value - low) / (high - low), 0.0f), 1.0f);
}

float strongest(float3 c) { return fmax(c.x, fmax(c.y, c.z)); }

// Returns how brightly a light at the camera shines on the surface of equal values through a position.
float headlight(read_only image3d_t volume, float3 at, float3 spacing, float3 forward, float low, float high) {
    float3 x = (float3)(1, 0, 0), y = (float3)(0, 1, 0), z = (float3)(0, 0, 1);
    float3 gradient = (float3)(strongest(windowed(volume, at + x, low, high)) - strongest(windowed(volume, at - x, low, high)),
                               strongest(windowed(volume, at + y, low, high)) - strongest(windowed(volume, at - y, low, high)),
                               strongest(windowed(volume, at + z, low, high)) - strongest(windowed(volume, at - z, low, high)));
    gradient /= spacing;
    float facing = length(gradient) > 0.0f ? fabs(dot(normalize(gradient), forward)) : 1.0f;
    return 0.15f + 0.85f * facing;
}

// Casts parallel rays through a volume, and shows it as a glowing cloud, as its maximum, or as a lit surface.
// @checks_bounds @writes_all @resizes
kernel void raycast(read_only image3d_t volume, write_only image2d_t dst, int2 dims,
                    int mode,       // @menu Composite, Maximum, Surface @limit 0 2
                    float yaw,      // Degrees about the y axis. At 0 the rays run along z. @default 30 @range -180 180
                    float pitch,    // Degrees from above. @default 20 @range -90 90
                    float zoom,     // At 1 the volume's diagonal spans the shorter side. @default 1 @range 0.25 8 @log
                    float low,      // The value that is black and clear. @default 0 @range 0 1
                    float high,     // The value that is white. The surface lies halfway. @default 1 @range 0 1
                    float density,  // The optical depth of white across the diagonal. @default 20 @range 1 500 @log
                    float3 spacing) // The size of a voxel along x, y and z. @default 1 @range 0.1 10 @log
{
    int2 p = here();
    if (beyond(p, dims)) return;

    // The camera's axes. The volume's centre is at the origin, and y points down.
    float3 right = (float3)(cospi(yaw / 180.0f), 0.0f, -sinpi(yaw / 180.0f));
    float3 level = (float3)(-right.z, 0.0f, right.x);
    float3 forward = cospi(pitch / 180.0f) * level + (float3)(0.0f, sinpi(pitch / 180.0f), 0.0f);
    float3 down = cross(forward, right);

    // The ray, in voxels. Its parameter is a distance in the units of spacing.
    float3 size = convert_float3(get_image_dim(volume).xyz);
    float diagonal = length(size * spacing);
    float2 on_screen = (convert_float2(p) + 0.5f - 0.5f * convert_float2(dims)) * diagonal / (zoom * min(dims.x, dims.y));
    float3 origin = (on_screen.x * right + on_screen.y * down) / spacing + 0.5f * size;
    float3 direction = forward / spacing;

    // Clip the ray to the volume's box.
    float3 to_low = -origin / direction, to_high = (size - origin) / direction;
    float enter = strongest(fmin(to_low, to_high));
    float span = -strongest(-fmax(to_low, to_high)) - enter;
    float wanted = span * length(direction) * SAMPLES_PER_VOXEL;
    int samples = span > 0.0f && isfinite(wanted) && all(isfinite(origin)) ? (int)fmin(ceil(wanted), MAX_SAMPLES) : 0;
    float step = span / max(samples, 1);

    float3 color = 0.0f;
    float transmittance = 1.0f;
    float before = 0.0f;
    for (int i = 0; i < samples && transmittance > LEAST_TRANSMITTANCE; i++) {
        float3 at = origin + (enter + (i + 0.5f) * step) * direction;
        float3 c = windowed(volume, at, low, high);
        float value = strongest(c);
        if (mode == MAXIMUM) {
            color = fmax(color, c);
        } else if (mode != SURFACE) {
            float passed = exp(-value * density * step / diagonal);
            color += transmittance * (1.0f - passed) * c;
            transmittance *= passed;
        } else if (value >= 0.5f) {
            float back = i > 0 ? (value - 0.5f) / (value - before) : 0.0f;
            color = c / value * headlight(volume, at - back * step * direction, spacing, forward, low, high);
            transmittance = 0.0f;
        }
        before = value;
    }
    write_imagef(dst, p, (float4)(color, 1.0f));
}
