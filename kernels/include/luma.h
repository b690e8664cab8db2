#ifndef KERNELSCOPE_LUMA_H
#define KERNELSCOPE_LUMA_H

// Returns the luma of a colour, with the weights of Rec. 709.
float luma(float3 c) { return 0.2126f * c.x + 0.7152f * c.y + 0.0722f * c.z; }

#endif
