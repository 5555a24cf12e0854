// Sorts and scans, each within a block.
#include "../harness.cuh"

__global__ void bitonic(const int *in, int *out) {
    __shared__ int keys[512];
    unsigned t = threadIdx.x;
    keys[t] = in[GLOBAL_X];
    __syncthreads();
    for (unsigned size = 2; size <= blockDim.x; size *= 2)
        for (unsigned step = size / 2; step; step /= 2) {
            unsigned partner = t ^ step;
            if (partner > t && (keys[t] > keys[partner]) == ((t & size) == 0)) {
                int kept = keys[t];
                keys[t] = keys[partner];
                keys[partner] = kept;
            }
            __syncthreads();
        }
    out[GLOBAL_X] = keys[t];
}
// Blelloch's exclusive scan, of two elements a thread.
__global__ void scan_tree(const int *in, int *out) {
    __shared__ int sums[512];
    int t = threadIdx.x, n = 2 * blockDim.x, first = blockIdx.x * n + 2 * t, stride = 1;
    sums[2 * t] = in[first], sums[2 * t + 1] = in[first + 1];
    for (int active = n / 2; active; active /= 2, stride *= 2) {
        __syncthreads();
        if (t < active) sums[stride * (2 * t + 2) - 1] += sums[stride * (2 * t + 1) - 1];
    }
    if (t == 0) sums[n - 1] = 0;
    for (int active = 1; active < n; active *= 2) {
        stride /= 2;
        __syncthreads();
        if (t < active) {
            int left = stride * (2 * t + 1) - 1, right = left + stride, kept = sums[left];
            sums[left] = sums[right];
            sums[right] += kept;
        }
    }
    __syncthreads();
    out[first] = sums[2 * t], out[first + 1] = sums[2 * t + 1];
}
__device__ int warp_scan(int x) {
    for (int d = 1; d < 32; d *= 2) {
        int before = __shfl_up_sync(~0u, x, d);
        if (threadIdx.x % 32 >= d) x += before;
    }
    return x;
}
__global__ void scan_shuffle(const int *in, int *out) {
    __shared__ int totals[32];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32, x = warp_scan(in[GLOBAL_X]);
    if (lane == 31) totals[warp] = x;
    __syncthreads();
    if (warp == 0) totals[lane] = warp_scan(totals[lane]);
    __syncthreads();
    out[GLOBAL_X] = x + (warp ? totals[warp - 1] : 0);
}
// One stable split for each bit, counted by ballots.
__global__ void radix(const unsigned *in, unsigned *out, int bits) {
    __shared__ unsigned keys[256], warp_ones[8];
    unsigned t = threadIdx.x, warp = t / 32, lane = t % 32, key = in[GLOBAL_X];
    for (int bit = 0; bit < bits; bit++) {
        unsigned one = key >> bit & 1, votes = __ballot_sync(~0u, one);
        if (lane == 0) warp_ones[warp] = __popc(votes);
        __syncthreads();
        unsigned before = __popc(votes & ((1u << lane) - 1)), ones = 0;
        for (unsigned w = 0; w < 8; w++) {
            ones += warp_ones[w];
            if (w < warp) before += warp_ones[w];
        }
        keys[one ? 256 - ones + before : t - before] = key;
        __syncthreads();
        key = keys[t];
    }
    out[GLOBAL_X] = key;
}
// A key's place is the count of those that come before it.
__global__ void rank_sort(const float *in, float *out, int n) {
    int i = GLOBAL_X, place = 0;
    float key = in[i];
    for (int j = 0; j < n; j++) place += in[j] < key || (in[j] == key && j < i);
    out[place] = key;
}

static void run_blocks(void (*kernel)(const int *, int *), int n, int below, int per_block, int block) {
    int *in = integers(n, below), *out = zeros<int>(n);
    measure(out, n, [=] { kernel<<<n / per_block, block>>>(in, out); });
}
static void run_radix() {
    int n = 1 << 18;
    unsigned *in = integers<unsigned>(n, 1 << 16), *out = zeros<unsigned>(n);
    measure(out, n, [=] { radix<<<n / 256, 256>>>(in, out, 16); });
}
static void run_rank_sort() {
    int n = 4096;
    float *in = reals(n), *out = zeros(n);
    measure(out, n, [=] { rank_sort<<<n / 128, 128>>>(in, out, n); });
}

static const Case cases[] = {
    {"bitonic", [] { run_blocks(bitonic, 1 << 18, 1 << 20, 512, 512); }},
    {"scan_tree", [] { run_blocks(scan_tree, 1 << 21, 100, 512, 256); }},
    {"scan_shuffle", [] { run_blocks(scan_shuffle, 1 << 22, 100, 1024, 1024); }},
    {"radix", run_radix},
    {"rank_sort", run_rank_sort},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
