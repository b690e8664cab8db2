// Replaces write_imagef with the PTX instruction that it ends in. The host puts this file before a built-in or a fused
// program on NVIDIA's driver. That driver's own function loads the image's channel order from memory for every pixel,
// and branches on it. Here the compiler can ask for the order once. The viewer's images are R, RG or RGBA, except that a
// driver may present a GL texture as BGRA.

static inline __attribute__((always_inline)) void kernelscope_write_directly(write_only image2d_t image, int2 p, float4 c) {
    int order;
    __asm__("suq.channel_order.b32 %0, [%1];" : "=r"(order) : "l"(image));
    float first = order == CLK_BGRA ? c.z : c.x;
    float third = order == CLK_BGRA ? c.x : c.z;
    __asm__ volatile("sust.p.2d.v4.b32.trap [%0, {%1, %2}], {%3, %4, %5, %6};"
                     :
                     : "l"(image), "r"(p.x), "r"(p.y), "r"(as_int(first)), "r"(as_int(c.y)), "r"(as_int(third)), "r"(as_int(c.w)));
}

#undef write_imagef
#define write_imagef kernelscope_write_directly
