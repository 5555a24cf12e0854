// The maths library, and the special-function unit.
#include "../harness.cuh"

__device__ float normal_below(float x) { return 0.5f * erfcf(-x * 0.70710678f); }
__global__ void black_scholes(const float *prices, const float *strikes, const float *years, float *calls) {
    int i = GLOBAL_X;
    float rate = 0.02f, volatility = 0.3f, spread = volatility * sqrtf(years[i]);
    float d = (logf(prices[i] / strikes[i]) + (rate + volatility * volatility / 2) * years[i]) / spread;
    calls[i] = prices[i] * normal_below(d) - strikes[i] * expf(-rate * years[i]) * normal_below(d - spread);
}
// The power spectrum of each of several signals, by the plain sum.
__global__ void dft(const float *signals, float *powers, int n) {
    int k = GLOBAL_X;
    float real = 0, imaginary = 0;
    for (int t = 0; t < n; t++) {
        float sine, cosine, sample = signals[blockIdx.y * n + t];
        sincosf(6.2831853f / n * (k * t & (n - 1)), &sine, &cosine);
        real += sample * cosine, imaginary -= sample * sine;
    }
    powers[blockIdx.y * n + k] = real * real + imaginary * imaginary;
}
__global__ void gelu(const float *in, float *out, int n) {
    for (int i = GLOBAL_X; i < n; i += gridDim.x * blockDim.x) {
        float x = in[i];
        out[i] = 0.5f * x * (1 + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
    }
}
// Ripples from several sources, with the fast intrinsics.
__global__ void ripples(const float2 *sources, int count, float *heights, int n) {
    float x = GLOBAL_X / (float)n, y = GLOBAL_Y / (float)n, height = count;
    for (int i = 0; i < count; i++) {
        float dx = x - sources[i].x, dy = y - sources[i].y, squared = dx * dx + dy * dy;
        height += __expf(-4 * squared) * __cosf(3 * squared * rsqrtf(squared + 1e-6f));
    }
    heights[GLOBAL_Y * n + GLOBAL_X] = height;
}
__global__ void gamma_correct(const unsigned char *in, float *out, float gamma) {
    out[GLOBAL_X] = powf(in[GLOBAL_X] / 255.0f, gamma);
}

static void run_black_scholes() {
    int n = 3 << 19;
    float *prices = reals(n, 10, 50), *strikes = reals(n, 10, 50), *years = reals(n, 0.25, 5), *calls = zeros(n);
    measure(calls, n, [=] { black_scholes<<<n / 128, 128>>>(prices, strikes, years, calls); });
}
static void run_dft() {
    int n = 256, count = 64;
    float *signals = reals(n * count, -1, 1), *powers = zeros(n * count);
    measure(powers, n * count, [=] { dft<<<dim3(n / 128, count), 128>>>(signals, powers, n); });
}
static void run_gelu() {
    int n = 6 << 20;
    float *in = reals(n, -4, 4), *out = zeros(n);
    measure(out, n, [=] { gelu<<<2048, 256>>>(in, out, n); });
}
static void run_ripples() {
    int n = 512, count = 40;
    float *sources = reals(2 * count), *heights = zeros(n * n);
    measure(heights, n * n, [=] { ripples<<<dim3(n / 16, n / 16), dim3(16, 16)>>>((float2 *)sources, count, heights, n); });
}
static void run_gamma() {
    int n = 3 << 20;
    unsigned char *in = integers<unsigned char>(n, 256);
    float *out = zeros(n);
    measure(out, n, [=] { gamma_correct<<<n / 512, 512>>>(in, out, 2.2f); });
}

static const Case cases[] = {
    {"black_scholes", run_black_scholes},
    {"dft", run_dft},
    {"gelu", run_gelu},
    {"ripples", run_ripples},
    {"gamma", run_gamma},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
