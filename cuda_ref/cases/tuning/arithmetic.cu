// Much arithmetic for each byte, on floats and on integers.
#include "../harness.cuh"

__global__ void nbody(const float4 *bodies, float *pulls, int n) {
    __shared__ float4 tile[128];
    float4 self = bodies[GLOBAL_X];
    float ax = 0, ay = 0, az = 0;
    for (int first = 0; first < n; first += 128) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < 128; j++) {
            float dx = tile[j].x - self.x, dy = tile[j].y - self.y, dz = tile[j].z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), pull = tile[j].w * inverse * inverse * inverse;
            ax += dx * pull, ay += dy * pull, az += dz * pull;
        }
        __syncthreads();
    }
    pulls[GLOBAL_X] = ax, pulls[n + GLOBAL_X] = ay, pulls[2 * n + GLOBAL_X] = az;
}
enum { CLUSTERS = 32, FEATURES = 8 };
__constant__ float centres[CLUSTERS][FEATURES];
__global__ void kmeans(const float *points, float *distances, int n) {
    float point[FEATURES], least = 1e30f;
    for (int f = 0; f < FEATURES; f++) point[f] = points[f * n + GLOBAL_X];
    for (int c = 0; c < CLUSTERS; c++) {
        float squares = 0;
        for (int f = 0; f < FEATURES; f++) squares += (point[f] - centres[c][f]) * (point[f] - centres[c][f]);
        least = fminf(least, squares);
    }
    distances[GLOBAL_X] = least;
}
// The Tiny Encryption Algorithm.
__global__ void tea(const uint2 *in, uint2 *out, uint4 key, int rounds) {
    uint2 v = in[GLOBAL_X];
    unsigned sum = 0;
    for (int i = 0; i < rounds; i++) {
        sum += 0x9e3779b9;
        v.x += ((v.y << 4) + key.x) ^ (v.y + sum) ^ ((v.y >> 5) + key.y);
        v.y += ((v.x << 4) + key.z) ^ (v.x + sum) ^ ((v.x >> 5) + key.w);
    }
    out[GLOBAL_X] = v;
}
__global__ void gcd(const unsigned *first, const unsigned *second, unsigned *out) {
    unsigned a = first[GLOBAL_X], b = second[GLOBAL_X];
    while (b) {
        unsigned rest = a % b;
        a = b, b = rest;
    }
    out[GLOBAL_X] = a;
}
__global__ void collatz(int *steps) {
    int count = 0;
    for (unsigned long long x = GLOBAL_X + 1; x != 1; count++) x = x % 2 ? 3 * x + 1 : x / 2;
    steps[GLOBAL_X] = count;
}

static void run_nbody() {
    int n = 4096;
    float *bodies = reals(4 * n), *pulls = zeros(3 * n);
    measure(pulls, 3 * n, [=] { nbody<<<n / 128, 128>>>((float4 *)bodies, pulls, n); });
}
static void run_kmeans() {
    int n = 1 << 19;
    float chosen[CLUSTERS * FEATURES], *points = reals(n * FEATURES), *distances = zeros(n);
    for (float &x : chosen) x = next_random() / 16777216.0f;
    CHECK(cudaMemcpyToSymbol(centres, chosen, sizeof chosen));
    measure(distances, n, [=] { kmeans<<<n / 256, 256>>>(points, distances, n); });
}
static void run_tea() {
    int n = 1 << 19;
    unsigned *in = integers<unsigned>(2 * n, 1 << 24), *out = zeros<unsigned>(2 * n);
    measure(out, 2 * n, [=] { tea<<<n / 256, 256>>>((uint2 *)in, (uint2 *)out, make_uint4(11, 222, 3333, 44444), 32); });
}
static void run_gcd() {
    int n = 1 << 19;
    unsigned *a = integers<unsigned>(n, 1 << 24), *b = integers<unsigned>(n, 1 << 24), *out = zeros<unsigned>(n);
    measure(out, n, [=] { gcd<<<n / 256, 256>>>(a, b, out); });
}
static void run_collatz() {
    int n = 1 << 16, *steps = zeros<int>(n);
    measure(steps, n, [=] { collatz<<<n / 128, 128>>>(steps); });
}

static const Case cases[] = {
    {"nbody", run_nbody},
    {"kmeans", run_kmeans},
    {"tea", run_tea},
    {"gcd", run_gcd},
    {"collatz", run_collatz},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
