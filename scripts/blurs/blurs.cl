// The kernels that scripts/peers checks times. Their CUDA twins are in blurs.cu.

#define TILE 16
#define RADIUS 2
#define SIDE (TILE + 2 * RADIUS)

// A 3x3 box, straight from global memory.
kernel void box(global const float4 *src, global float4 *dst, int width, int height) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height) return;

    float4 sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += src[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    dst[y * width + x] = sum / 9;
}

// A 5x5 box in two passes over a tile in local memory.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void tiled(global const float4 *src, global float4 *dst, int width, int height) {
    local float4 tile[SIDE][SIDE];
    local float4 across[SIDE][TILE];
    int column = get_local_id(0);
    int row = get_local_id(1);
    int x = get_global_id(0);
    int y = get_global_id(1);

    for (int j = row; j < SIDE; j += TILE) {
        for (int i = column; i < SIDE; i += TILE) {
            int from_x = clamp(x - column + i - RADIUS, 0, width - 1);
            int from_y = clamp(y - row + j - RADIUS, 0, height - 1);
            tile[j][i] = src[from_y * width + from_x];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int j = row; j < SIDE; j += TILE) {
        float4 sum = 0;
        for (int i = 0; i <= 2 * RADIUS; i++) sum += tile[j][column + i];
        across[j][column] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float4 sum = 0;
    for (int j = 0; j <= 2 * RADIUS; j++) sum += across[row + j][column];
    if (x < width && y < height) dst[y * width + x] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
}
