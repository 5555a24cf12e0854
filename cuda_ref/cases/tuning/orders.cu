// Sorting, merging, running sums and compaction.
#include "../harness.cuh"

// Odd-even transposition, on two keys a thread.
__global__ void odd_even(const float *in, float *out) {
    extern __shared__ float keys[];
    int t = threadIdx.x, n = 2 * blockDim.x, first = blockIdx.x * n;
    for (int i = t; i < n; i += blockDim.x) keys[i] = in[first + i];
    __syncthreads();
    for (int phase = 0; phase < n; phase++) {
        int i = 2 * t + phase % 2;
        if (i + 1 < n && keys[i] > keys[i + 1]) {
            float kept = keys[i];
            keys[i] = keys[i + 1];
            keys[i + 1] = kept;
        }
        __syncthreads();
    }
    for (int i = t; i < n; i += blockDim.x) out[first + i] = keys[i];
}
// A thread finds where its share of the output begins in both inputs, then merges it.
__global__ void merge_path(const int *a, const int *b, int *out, int n, int share) {
    int k = GLOBAL_X * share, i = max(0, k - n), high = min(k, n);
    while (i < high) {
        int middle = (i + high) / 2;
        if (a[middle] <= b[k - middle - 1]) i = middle + 1;
        else high = middle;
    }
    for (int j = k - i, end = k + share; k < end; k++) out[k] = j >= n || (i < n && a[i] <= b[j]) ? a[i++] : b[j++];
}
// Hillis and Steele's inclusive scan, between two buffers.
__global__ void scan_doubling(const float *in, float *out) {
    __shared__ float sums[2][256];
    int t = threadIdx.x, side = 0;
    sums[0][t] = in[GLOBAL_X];
    for (int d = 1; d < blockDim.x; d *= 2, side ^= 1) {
        __syncthreads();
        sums[side ^ 1][t] = t >= d ? sums[side][t] + sums[side][t - d] : sums[side][t];
    }
    out[GLOBAL_X] = sums[side][t];
}
// The second pass of a summed-area table: a thread runs down each column.
__global__ void summed_area(const unsigned *in, unsigned *out, int width, int height) {
    unsigned x = GLOBAL_X, sum = 0;
    if (x >= width) return;
    for (int y = 0; y < height; y++) out[y * width + x] = sum += in[y * width + x];
}
// Each warp packs the positive values of its stretch to the front, in order.
__global__ void compact(const float *in, float *out, int stretch) {
    int lane = threadIdx.x % 32, first = GLOBAL_X / 32 * stretch, kept = 0;
    for (int i = lane; i < stretch; i += 32) {
        float x = in[first + i];
        unsigned votes = __ballot_sync(~0u, x > 0);
        if (x > 0) out[first + kept + __popc(votes & ((1u << lane) - 1))] = x;
        kept += __popc(votes);
    }
}

static void run_odd_even() {
    int count = 500, length = 200, n = count * length;
    float *in = reals(n), *out = zeros(n);
    measure(out, n, [=] { odd_even<<<count, length / 2, length * sizeof(float)>>>(in, out); });
}
static int *rising(int n) {
    std::vector<int> keys(n);
    for (int i = 1; i < n; i++) keys[i] = keys[i - 1] + (next_random() >> 20);
    return upload(keys);
}
static void run_merge_path() {
    int n = 1 << 19, share = 8, *a = rising(n), *b = rising(n), *out = zeros<int>(2 * n);
    measure(out, 2 * n, [=] { merge_path<<<2 * n / share / 128, 128>>>(a, b, out, n, share); });
}
static void run_scan_doubling() {
    int n = 1 << 19;
    float *in = reals(n), *out = zeros(n);
    measure(out, n, [=] { scan_doubling<<<n / 256, 256>>>(in, out); });
}
static void run_summed_area() {
    int width = 1920, height = 1080;
    unsigned *in = integers<unsigned>(width * height, 1 << 16), *out = zeros<unsigned>(width * height);
    measure(out, width * height, [=] { summed_area<<<blocks(width, 64), 64>>>(in, out, width, height); });
}
static void run_compact() {
    int n = 3 << 20, stretch = 1024;
    float *in = reals(n, -2, 1), *out = zeros(n);
    measure(out, n, [=] { compact<<<n / stretch / 8, 256>>>(in, out, stretch); });
}

static const Case cases[] = {
    {"odd_even_100", run_odd_even},
    {"merge_path", run_merge_path},
    {"scan_doubling", run_scan_doubling},
    {"summed_area", run_summed_area},
    {"compact", run_compact},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
