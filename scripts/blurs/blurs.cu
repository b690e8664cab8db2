// The CUDA twins of the kernels in blurs.cl, with a program that times them.
//
//   blurs box|tiled WIDTH HEIGHT INPUT OUTPUT
//
// The files hold raw RGBA floats, and OUTPUT gets the first frame. The later frames are timed.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#define TILE 16
#define RADIUS 2
#define SIDE (TILE + 2 * RADIUS)

__device__ float4 add(float4 a, float4 b) { return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }
__device__ float4 divide(float4 a, float n) { return make_float4(a.x / n, a.y / n, a.z / n, a.w / n); }
__device__ int inside(int place, int side) { return min(max(place, 0), side - 1); }

__global__ void box(const float4 *src, float4 *dst, int width, int height) {
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    if (x >= width || y >= height) return;

    float4 sum = make_float4(0, 0, 0, 0);
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum = add(sum, src[inside(y + dy, height) * width + inside(x + dx, width)]);
    dst[y * width + x] = divide(sum, 9);
}

__global__ void tiled(const float4 *src, float4 *dst, int width, int height) {
    __shared__ float4 tile[SIDE][SIDE];
    __shared__ float4 across[SIDE][TILE];
    int column = threadIdx.x;
    int row = threadIdx.y;
    int x = blockIdx.x * TILE + column;
    int y = blockIdx.y * TILE + row;

    for (int j = row; j < SIDE; j += TILE) {
        for (int i = column; i < SIDE; i += TILE) {
            int from_x = inside(x - column + i - RADIUS, width);
            int from_y = inside(y - row + j - RADIUS, height);
            tile[j][i] = src[from_y * width + from_x];
        }
    }
    __syncthreads();

    for (int j = row; j < SIDE; j += TILE) {
        float4 sum = make_float4(0, 0, 0, 0);
        for (int i = 0; i <= 2 * RADIUS; i++) sum = add(sum, tile[j][column + i]);
        across[j][column] = sum;
    }
    __syncthreads();

    float4 sum = make_float4(0, 0, 0, 0);
    for (int j = 0; j <= 2 * RADIUS; j++) sum = add(sum, across[row + j][column]);
    if (x < width && y < height) dst[y * width + x] = divide(sum, (2 * RADIUS + 1) * (2 * RADIUS + 1));
}

static void require(bool condition, const char *failure) {
    if (condition) return;
    fprintf(stderr, "blurs: %s\n", failure);
    exit(1);
}

static void check(cudaError_t code) { require(code == cudaSuccess, cudaGetErrorString(code)); }

// Runs one frame to its end.
static void run_frame(bool is_tiled, const float4 *src, float4 *dst, int width, int height) {
    dim3 blocks((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    dim3 threads(TILE, TILE);
    if (is_tiled)
        tiled<<<blocks, threads>>>(src, dst, width, height);
    else
        box<<<blocks, threads>>>(src, dst, width, height);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

int main(int argc, char **argv) {
    require(argc == 6, "usage: blurs box|tiled WIDTH HEIGHT INPUT OUTPUT");
    bool is_tiled = strcmp(argv[1], "tiled") == 0;
    int width = atoi(argv[2]);
    int height = atoi(argv[3]);
    std::vector<float4> pixels((size_t)width * height);
    size_t bytes = pixels.size() * sizeof(float4);

    FILE *input = fopen(argv[4], "rb");
    require(input && fread(pixels.data(), 1, bytes, input) == bytes, "cannot read the input");
    fclose(input);
    float4 *src, *dst;
    check(cudaMalloc(&src, bytes));
    check(cudaMalloc(&dst, bytes));
    check(cudaMemcpy(src, pixels.data(), bytes, cudaMemcpyHostToDevice));

    // The first frame also loads the kernel, and lets the sanitizer instrument it.
    run_frame(is_tiled, src, dst, width, height);
    check(cudaMemcpy(pixels.data(), dst, bytes, cudaMemcpyDeviceToHost));
    FILE *output = fopen(argv[5], "wb");
    require(output && fwrite(pixels.data(), 1, bytes, output) == bytes && fclose(output) == 0, "cannot write the output");

    const double enough_milliseconds = 2000;
    auto start = std::chrono::steady_clock::now();
    double milliseconds = 0;
    int frames = 0;
    while (milliseconds < enough_milliseconds) {
        std::swap(src, dst);
        run_frame(is_tiled, src, dst, width, height);
        frames++;
        milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    printf("milliseconds a frame: %f\n", milliseconds / frames);
    check(cudaFree(src));
    check(cudaFree(dst));
    return 0;
}
