// Blocks that are no multiple of a warp, and data that is no multiple of a sector.
#include "../harness.cuh"

struct Particle {
    float x, y, z, vx, vy, vz, mass;
};

__global__ void move(const Particle *in, Particle *out, int n, float dt) {
    int i = GLOBAL_X;
    if (i >= n) return;
    Particle p = in[i];
    p.vz -= 9.81f * dt;
    p.x += p.vx * dt, p.y += p.vy * dt, p.z += p.vz * dt;
    out[i] = p;
}
__global__ void grey(const unsigned char *rgb, unsigned char *out, int width, int height) {
    int x = GLOBAL_X, y = GLOBAL_Y, i = y * width + x;
    if (x < width && y < height) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}
// A block for each row, and a thread for each column.
__global__ void layer_norm(const float *in, float *out) {
    extern __shared__ float sums[];
    int t = threadIdx.x, n = blockDim.x;
    float x = in[GLOBAL_X], *squares = sums + n;
    sums[t] = x, squares[t] = x * x;
    for (int left = n; left > 1; left = (left + 1) / 2) {
        __syncthreads();
        if (t < left / 2) sums[t] += sums[t + (left + 1) / 2], squares[t] += squares[t + (left + 1) / 2];
    }
    __syncthreads();
    float mean = sums[0] / n;
    out[GLOBAL_X] = (x - mean) * rsqrtf(squares[0] / n - mean * mean + 1e-5f);
}
// A block for each pair of small matrices.
__global__ void batched_matmul(const float *a, const float *b, float *c) {
    int n = blockDim.x, first = blockIdx.x * n * n;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[first + threadIdx.y * n + k] * b[first + k * n + threadIdx.x];
    c[first + threadIdx.y * n + threadIdx.x] = sum;
}
__global__ void max_pool(const float *in, float *out, int side, int channels) {
    int x = GLOBAL_X, y = GLOBAL_Y, channel = blockIdx.z * blockDim.z + threadIdx.z, half = side / 2;
    if (x >= half || y >= half || channel >= channels) return;
    const float *corner = in + (channel * side + 2 * y) * side + 2 * x;
    out[(channel * half + y) * half + x] = fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[side], corner[side + 1]));
}

static void run_move() {
    int n = 700000;
    float *in = reals(7 * n), *out = zeros(7 * n);
    measure(out, 7 * n, [=] { move<<<blocks(n, 100), 100>>>((Particle *)in, (Particle *)out, n, 0.01f); });
}
static void run_grey() {
    int width = 3001, height = 1999;
    unsigned char *rgb = integers<unsigned char>(3 * width * height, 256), *out = zeros<unsigned char>(width * height);
    measure(out, width * height, [=] { grey<<<dim3(blocks(width, 17), blocks(height, 13)), dim3(17, 13)>>>(rgb, out, width, height); });
}
static void run_layer_norm() {
    int rows = 1500, columns = 1000;
    float *in = reals(rows * columns, -1, 3), *out = zeros(rows * columns);
    measure(out, rows * columns, [=] { layer_norm<<<rows, columns, 2 * columns * sizeof(float)>>>(in, out); });
}
static void run_batched_matmul() {
    int side = 7, count = 30000, n = count * side * side;
    float *a = reals(n), *b = reals(n), *c = zeros(n);
    measure(c, n, [=] { batched_matmul<<<count, dim3(side, side)>>>(a, b, c); });
}
static void run_max_pool() {
    int side = 110, channels = 700, half = side / 2;
    float *in = reals(side * side * channels), *out = zeros(half * half * channels);
    dim3 grid(blocks(half, 10), blocks(half, 6), blocks(channels, 3));
    measure(out, half * half * channels, [=] { max_pool<<<grid, dim3(10, 6, 3)>>>(in, out, side, channels); });
}

static const Case cases[] = {
    {"move_100", run_move},
    {"grey_17x13", run_grey},
    {"layer_norm_1000", run_layer_norm},
    {"batched_matmul_7x7", run_batched_matmul},
    {"max_pool_10x6x3", run_max_pool},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
