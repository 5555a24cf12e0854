// Double precision.
#include "../harness.cuh"

// A block for each row.
__global__ void gemv(const double *a, const double *x, double *y, int n) {
    __shared__ double parts[4];
    double sum = 0;
    for (int k = threadIdx.x; k < n; k += 128) sum += a[blockIdx.x * n + k] * x[k];
    for (int d = 16; d; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0) y[blockIdx.x] = parts[0] + parts[1] + parts[2] + parts[3];
}
// The midpoint rule, for the length of a parabola's arc and for pi.
__global__ void integrate(double *parts, int steps) {
    double width = 1.0 / steps, sum = 0;
    for (int i = GLOBAL_X; i < steps; i += gridDim.x * blockDim.x) {
        double x = (i + 0.5) * width;
        sum += sqrt(1 + 4 * x * x) + 4 / (1 + x * x);
    }
    parts[GLOBAL_X] = sum * width;
}
// Thomas's algorithm, on one tridiagonal system for each thread. Their rows are interleaved.
__global__ void tridiagonal(const double *diagonal, const double *right, double *factors, double *x, int rows) {
    int systems = gridDim.x * blockDim.x, i = GLOBAL_X;
    double factor = 0, value = 0;
    for (int row = 0; row < rows; row++, i += systems) {
        factors[i] = factor = 1 / (diagonal[i] - factor);
        x[i] = value = (right[i] - value) * factor;
    }
    for (i -= 2 * systems; i >= 0; i -= systems) x[i] = value = x[i] - factors[i] * value;
}
// A damped pendulum, by the midpoint method.
__global__ void pendulum(const double *angles, double *out, int steps) {
    double angle = angles[GLOBAL_X], speed = 0, dt = 0.01;
    for (int i = 0; i < steps; i++) {
        double half_angle = angle + dt / 2 * speed, half_speed = speed - dt / 2 * (sin(angle) + 0.1 * speed);
        angle += dt * half_speed;
        speed -= dt * (sin(half_angle) + 0.1 * half_speed);
    }
    out[GLOBAL_X] = angle;
}

static void run_gemv() {
    int n = 3072;
    double *a = reals<double>(n * n), *x = reals<double>(n), *y = zeros<double>(n);
    measure(y, n, [=] { gemv<<<n, 128>>>(a, x, y, n); });
}
static void run_integrate() {
    double *parts = zeros<double>(512 * 256);
    measure(parts, 512 * 256, [=] { integrate<<<512, 256>>>(parts, 1 << 22); });
}
static void run_tridiagonal() {
    int systems = 8192, rows = 64, n = systems * rows;
    double *diagonal = reals<double>(n, 3, 4), *right = reals<double>(n), *factors = zeros<double>(n), *x = zeros<double>(n);
    measure(x, n, [=] { tridiagonal<<<systems / 64, 64>>>(diagonal, right, factors, x, rows); });
}
static void run_pendulum() {
    int n = 1 << 15;
    double *angles = reals<double>(n, 0, 3), *out = zeros<double>(n);
    measure(out, n, [=] { pendulum<<<n / 128, 128>>>(angles, out, 50); });
}

static const Case cases[] = {
    {"gemv", run_gemv},
    {"integrate", run_integrate},
    {"tridiagonal", run_tridiagonal},
    {"pendulum", run_pendulum},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
