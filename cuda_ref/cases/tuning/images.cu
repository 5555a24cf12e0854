// Image processing: each pixel from those around it.
#include "../harness.cuh"

enum { RADIUS = 8 };
__constant__ float bell[2 * RADIUS + 1];
// The vertical pass of a separable Gaussian blur. A block of 32 by 8 threads makes 32 rows.
__global__ void blur_columns(const float *in, float *out, int width, int height) {
    __shared__ float tile[32 + 2 * RADIUS][32];
    int x = GLOBAL_X, top = blockIdx.y * 32;
    for (int row = threadIdx.y; row < 32 + 2 * RADIUS; row += 8)
        tile[row][threadIdx.x] = in[min(max(top + row - RADIUS, 0), height - 1) * width + x];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += 8) {
        float sum = 0;
        for (int k = 0; k <= 2 * RADIUS; k++) sum += bell[k] * tile[row + k][threadIdx.x];
        out[(top + row) * width + x] = sum;
    }
}
// A blur that spares edges: a neighbour counts for less the more it differs.
__global__ void bilateral(const float *in, float *out, int width, int height, int radius) {
    int x = GLOBAL_X, y = GLOBAL_Y;
    float centre = in[y * width + x], sum = 0, weights = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            float value = in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
            float weight = expf(-(dx * dx + dy * dy) / 8.0f - (value - centre) * (value - centre) * 12.5f);
            sum += weight * value, weights += weight;
        }
    out[y * width + x] = sum / weights;
}
// The darkest pixel of each 3 by 3 neighbourhood, channel by channel.
__global__ void erode(const uchar4 *in, uchar4 *out, int width, int height) {
    int x = GLOBAL_X, y = GLOBAL_Y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int red = 255, green = 255, blue = 255;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            uchar4 pixel = in[(y + dy) * width + x + dx];
            red = min(red, pixel.x), green = min(green, pixel.y), blue = min(blue, pixel.z);
        }
    out[y * width + x] = make_uchar4(red, green, blue, 255);
}
// Turns an image about its centre, with bilinear interpolation.
__global__ void rotate_image(const float *in, float *out, int n, float cosine, float sine) {
    int x = GLOBAL_X, y = GLOBAL_Y;
    if (x >= n || y >= n) return;
    float u = cosine * (x - n / 2) - sine * (y - n / 2) + n / 2, v = sine * (x - n / 2) + cosine * (y - n / 2) + n / 2;
    int left = floorf(u), top = floorf(v);
    if (left < 0 || top < 0 || left >= n - 1 || top >= n - 1) return;
    const float *p = in + top * n + left;
    u -= left, v -= top;
    out[y * n + x] = (1 - v) * ((1 - u) * p[0] + u * p[1]) + v * ((1 - u) * p[n] + u * p[n + 1]);
}
// Colour from a camera's Bayer mosaic, whose rows are RGRG and GBGB by turns.
__global__ void demosaic(const unsigned short *raw, unsigned short *rgb, int width, int height) {
    int x = GLOBAL_X, y = GLOBAL_Y, i = y * width + x, red, green, blue;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int across = (raw[i - 1] + raw[i + 1]) / 2, along = (raw[i - width] + raw[i + width]) / 2;
    if (x % 2 == y % 2) {
        int corners = (raw[i - width - 1] + raw[i - width + 1] + raw[i + width - 1] + raw[i + width + 1]) / 4;
        red = y % 2 ? corners : raw[i], green = (across + along) / 2, blue = y % 2 ? raw[i] : corners;
    } else {
        red = y % 2 ? along : across, green = raw[i], blue = y % 2 ? across : along;
    }
    rgb[3 * i] = red, rgb[3 * i + 1] = green, rgb[3 * i + 2] = blue;
}

static void run_blur_columns() {
    int width = 1920, height = 1088;
    float weights[2 * RADIUS + 1], *in = reals(width * height), *out = zeros(width * height);
    for (int k = -RADIUS; k <= RADIUS; k++) weights[k + RADIUS] = std::exp(-k * k / 18.0) / 7.5;
    CHECK(cudaMemcpyToSymbol(bell, weights, sizeof weights));
    measure(out, width * height, [=] { blur_columns<<<dim3(width / 32, height / 32), dim3(32, 8)>>>(in, out, width, height); });
}
static void run_bilateral() {
    int width = 512, height = 384;
    float *in = reals(width * height), *out = zeros(width * height);
    measure(out, width * height, [=] { bilateral<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(in, out, width, height, 3); });
}
static void run_erode() {
    int width = 1280, height = 720, n = 4 * width * height;
    unsigned char *in = integers<unsigned char>(n, 256), *out = zeros<unsigned char>(n);
    measure(out, n, [=] { erode<<<dim3(width / 32, height / 16), dim3(32, 16)>>>((uchar4 *)in, (uchar4 *)out, width, height); });
}
static void run_rotate() {
    int n = 1500;
    float *in = reals(n * n), *out = zeros(n * n);
    measure(out, n * n, [=] { rotate_image<<<dim3(blocks(n, 20), blocks(n, 20)), dim3(20, 20)>>>(in, out, n, 0.8125f, 0.578125f); });
}
static void run_demosaic() {
    int width = 1600, height = 1200, n = width * height;
    unsigned short *raw = integers<unsigned short>(n, 4096), *rgb = zeros<unsigned short>(3 * n);
    measure(rgb, 3 * n, [=] { demosaic<<<dim3(width / 8, height / 8), dim3(8, 8)>>>(raw, rgb, width, height); });
}

static const Case cases[] = {
    {"blur_columns", run_blur_columns},
    {"bilateral", run_bilateral},
    {"erode", run_erode},
    {"rotate_20x20", run_rotate},
    {"demosaic", run_demosaic},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
