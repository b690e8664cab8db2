// Multiplies the colour by 2 for each stop. With --linear it acts as a camera's exposure does.
float3 exposure(float3 src,
                float stops) // @default 0 @range -5 5
{
    return src * (stops == 0.0f ? 1.0f : native_exp2(stops));
}
