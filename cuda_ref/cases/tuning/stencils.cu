// Each output from its neighbours, in one to three dimensions.
#include "../harness.cuh"

__global__ void jacobi(const float *in, float *out, int n) {
    int x = GLOBAL_X, y = GLOBAL_Y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}
// A thread marches along z, and keeps the planes above and below in registers.
__global__ void laplace3d(const float *in, float *out, int n, int depth) {
    int x = GLOBAL_X, y = GLOBAL_Y, plane = n * n, i = plane + y * n + x;
    if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;
    float below = in[i - plane], here = in[i];
    for (int z = 1; z < depth - 1; z++, i += plane) {
        float above = in[i + plane];
        out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + below + above - 6 * here;
        below = here, here = above;
    }
}
__global__ void sobel(const unsigned char *in, unsigned char *out, int width, int height) {
    int x = GLOBAL_X, y = GLOBAL_Y;
    if (x == 0 || y == 0 || x >= width - 1 || y >= height - 1) return;
    const unsigned char *up = in + (y - 1) * width + x, *row = up + width, *down = row + width;
    int across = up[1] + 2 * row[1] + down[1] - up[-1] - 2 * row[-1] - down[-1];
    int along = down[-1] + 2 * down[0] + down[1] - up[-1] - 2 * up[0] - up[1];
    out[y * width + x] = min(abs(across) + abs(along), 255);
}
// On a torus whose side is a power of two.
__global__ void life(const int *in, int *out, int n) {
    __shared__ int tile[18][18];
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 18 * 18; i += 256) {
        int x = (blockIdx.x * 16 + i % 18 - 1) & (n - 1), y = (blockIdx.y * 16 + i / 18 - 1) & (n - 1);
        tile[i / 18][i % 18] = in[y * n + x];
    }
    __syncthreads();
    int self = tile[threadIdx.y + 1][threadIdx.x + 1], neighbours = -self;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) neighbours += tile[threadIdx.y + dy][threadIdx.x + dx];
    out[GLOBAL_Y * n + GLOBAL_X] = neighbours == 3 || (self && neighbours == 2);
}
__global__ void fir(const float *in, const float *taps, float *out, int tap_count) {
    extern __shared__ float window[];
    for (int i = threadIdx.x; i < blockDim.x + tap_count; i += blockDim.x) window[i] = in[blockIdx.x * blockDim.x + i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < tap_count; k++) sum += taps[k] * window[threadIdx.x + k];
    out[GLOBAL_X] = sum;
}

static void run_jacobi() {
    int n = 3072;
    float *in = reals(n * n), *out = zeros(n * n);
    measure(out, n * n, [=] { jacobi<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n); });
}
static void run_laplace3d() {
    int n = 256, depth = 96, count = n * n * depth;
    float *in = reals(count), *out = zeros(count);
    measure(out, count, [=] { laplace3d<<<dim3(n / 32, n / 4), dim3(32, 4)>>>(in, out, n, depth); });
}
static void run_sobel() {
    int width = 2560, height = 1440;
    unsigned char *in = integers<unsigned char>(width * height, 64), *out = zeros<unsigned char>(width * height);
    measure(out, width * height, [=] { sobel<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(in, out, width, height); });
}
static void run_life() {
    int n = 2048, *in = integers(n * n, 2), *out = zeros<int>(n * n);
    measure(out, n * n, [=] { life<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(in, out, n); });
}
static void run_fir() {
    int n = 1 << 20, tap_count = 63;
    float *in = reals(n + tap_count), *taps = reals(tap_count), *out = zeros(n);
    measure(out, n, [=] { fir<<<n / 256, 256, (256 + tap_count) * sizeof(float)>>>(in, taps, out, tap_count); });
}

static const Case cases[] = {
    {"jacobi", run_jacobi},
    {"laplace3d", run_laplace3d},
    {"sobel", run_sobel},
    {"life", run_life},
    {"fir", run_fir},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
