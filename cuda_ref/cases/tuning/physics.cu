// Molecules, fluids, waves and orbits.
#include "../harness.cuh"

// Softened Lennard-Jones forces, from each atom's list of neighbours. The lists are interleaved.
__global__ void lennard_jones(const float4 *atoms, const int *neighbours, float4 *forces, int n, int count) {
    int i = GLOBAL_X;
    float4 self = atoms[i], force = {};
    for (int k = 0; k < count; k++) {
        float4 other = atoms[neighbours[k * n + i]];
        float dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z, squared = dx * dx + dy * dy + dz * dz;
        if (squared < 16) {
            float inverse = 1 / (squared + 0.8f), sixth = inverse * inverse * inverse;
            float push = 24 * inverse * sixth * (2 * sixth - 1);
            force.x += push * dx, force.y += push * dy, force.z += push * dz;
        }
    }
    forces[i] = force;
}
enum { CHARGES = 400 };
__constant__ float4 charges[CHARGES];
// The potential on a plane by direct summation, at four points a thread.
__global__ void coulomb(float *potentials, int width, float spacing) {
    int x = blockIdx.x * blockDim.x * 4 + threadIdx.x, y = GLOBAL_Y;
    float sums[4] = {};
    for (int c = 0; c < CHARGES; c++) {
        float dy = y * spacing - charges[c].y, rest = dy * dy + charges[c].z * charges[c].z;
        for (int k = 0; k < 4; k++) {
            float dx = (x + k * blockDim.x) * spacing - charges[c].x;
            sums[k] += charges[c].w * rsqrtf(dx * dx + rest);
        }
    }
    for (int k = 0; k < 4; k++) potentials[y * width + x + k * blockDim.x] = sums[k];
}
// A step of the D2Q9 lattice Boltzmann method on a torus: pull from the neighbours, then collide.
__global__ void boltzmann(const float *in, float *out, int width, int height, float omega) {
    int x = GLOBAL_X, y = blockIdx.y;
    float f[9], density = 0, ux = 0, uy = 0;
#pragma unroll
    for (int q = 0; q < 9; q++) {
        int cx = q % 3 - 1, cy = q / 3 - 1;
        f[q] = in[(q * height + (y - cy + height) % height) * width + (x - cx + width) % width];
        density += f[q], ux += cx * f[q], uy += cy * f[q];
    }
    ux /= density, uy /= density;
#pragma unroll
    for (int q = 0; q < 9; q++) {
        float along = 3 * ((q % 3 - 1) * ux + (q / 3 - 1) * uy), weight = q == 4 ? 4 / 9.0f : q % 2 ? 1 / 9.0f : 1 / 36.0f;
        float settled = weight * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        out[(q * height + y) * width + x] = f[q] + omega * (settled - f[q]);
    }
}
// A leapfrog step of the wave equation, of the fourth order in space.
__global__ void wave(const double *before, const double *now, double *after, int n, double courant) {
    int x = GLOBAL_X, y = GLOBAL_Y, i = y * n + x;
    if (x < 2 || y < 2 || x >= n - 2 || y >= n - 2) return;
    double inner = now[i - 1] + now[i + 1] + now[i - n] + now[i + n];
    double outer = now[i - 2] + now[i + 2] + now[i - 2 * n] + now[i + 2 * n];
    after[i] = 2 * now[i] - before[i] + courant * (4.0 / 3 * inner - 1.0 / 12 * outer - 5 * now[i]);
}
// A planet's true anomaly, from Kepler's equation by Newton's method.
__global__ void kepler(const double *means, const double *eccentricities, double *out) {
    double mean = means[GLOBAL_X], e = eccentricities[GLOBAL_X], angle = mean, step = 1;
    for (int round = 0; round < 20 && fabs(step) > 1e-10; round++) {
        step = (angle - e * sin(angle) - mean) / (1 - e * cos(angle));
        angle -= step;
    }
    out[GLOBAL_X] = 2 * atan(sqrt((1 + e) / (1 - e)) * tan(angle / 2));
}

static void run_lennard_jones() {
    int n = 1 << 15, count = 64;
    std::vector<int> lists(n * count);
    for (int i = 0; i < n * count; i++) lists[i] = (i + 1 + (next_random() >> 14)) % n;
    int *neighbours = upload(lists);
    float *atoms = reals(4 * n, 0, 5), *forces = zeros(4 * n);
    measure(forces, 4 * n, [=] { lennard_jones<<<n / 128, 128>>>((float4 *)atoms, neighbours, (float4 *)forces, n, count); });
}
static void run_coulomb() {
    int n = 256;
    float chosen[4 * CHARGES], *potentials = zeros(n * n);
    for (float &x : chosen) x = 0.5f + next_random() / 1048576.0f;
    CHECK(cudaMemcpyToSymbol(charges, chosen, sizeof chosen));
    measure(potentials, n * n, [=] { coulomb<<<dim3(n / 64, n / 8), dim3(16, 8)>>>(potentials, n, 0.0625f); });
}
static void run_boltzmann() {
    int width = 1280, height = 720, n = 9 * width * height;
    float *in = reals(n, 0.1, 0.12), *out = zeros(n);
    measure(out, n, [=] { boltzmann<<<dim3(width / 128, height), 128>>>(in, out, width, height, 1.2f); });
}
static void run_wave() {
    int n = 700;
    double *before = reals<double>(n * n), *now = reals<double>(n * n), *after = zeros<double>(n * n);
    measure(after, n * n, [=] { wave<<<dim3(blocks(n, 16), blocks(n, 16)), dim3(16, 16)>>>(before, now, after, n, 0.1); });
}
static void run_kepler() {
    int n = 3 << 16;
    double *means = reals<double>(n, 0, 3), *eccentricities = reals<double>(n, 0, 0.8), *out = zeros<double>(n);
    measure(out, n, [=] { kepler<<<n / 192, 192>>>(means, eccentricities, out); });
}

static const Case cases[] = {
    {"lennard_jones", run_lennard_jones},
    {"coulomb", run_coulomb},
    {"boltzmann", run_boltzmann},
    {"wave", run_wave},
    {"kepler", run_kepler},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
