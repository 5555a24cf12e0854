// Prices and risks, mostly in double precision.
#include "../harness.cuh"

// An American put on a binomial tree: a block for each option, and a thread for each leaf.
__global__ void binomial(const double *strikes, double *prices, double spot, double up, double chance, double discount) {
    extern __shared__ double values[];
    int t = threadIdx.x, steps = blockDim.x - 1;
    double strike = strikes[blockIdx.x], stock = spot * pow(up, 2.0 * t - steps), value = fmax(strike - stock, 0.0);
    for (int step = steps; step > 0; step--) {
        values[t] = value;
        __syncthreads();
        stock *= up;
        if (t < step) value = fmax(discount * (chance * values[t + 1] + (1 - chance) * value), strike - stock);
        __syncthreads();
    }
    if (t == 0) prices[blockIdx.x] = value;
}
__device__ float uniform(unsigned &state) {
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    return ((state >> 8) + 1) / 16777216.0f;
}
// The payoff of an Asian call on one random path, with Box and Muller's normal deviates.
__global__ void asian(const unsigned *seeds, float *payoffs, int days, float drift, float volatility) {
    unsigned state = seeds[GLOBAL_X] * 2654435761u | 1;
    float price = 100, sum = 0;
    for (int day = 0; day < days; day++) {
        float radius = sqrtf(-2 * logf(uniform(state)));
        price *= expf(drift + volatility * radius * cospif(2 * uniform(state)));
        sum += price;
    }
    payoffs[GLOBAL_X] = fmaxf(sum / days - 80, 0);
}
// Each bond's yield to maturity, by Newton's method.
__global__ void bond_yield(const double *prices, const double *coupons, const int *terms, double *yields) {
    int i = GLOBAL_X, years = terms[i] + 1;
    double rate = 0.05;
    for (int round = 0; round < 5; round++) {
        double value = 0, slope = 0;
        for (int year = 1; year <= years; year++) {
            double worth = (coupons[i] + (year == years ? 100 : 0)) * exp(-rate * year);
            value += worth, slope -= year * worth;
        }
        rate -= (value - prices[i]) / slope;
    }
    yields[i] = rate;
}
// The covariance of each pair of assets' returns, whose means are zero. Only half is computed.
__global__ void covariance(const double *returns, double *out, int assets, int days) {
    int i = GLOBAL_Y, j = GLOBAL_X;
    if (j >= assets || i > j) return;
    double sum = 0;
    for (int day = 0; day < days; day++) sum += returns[day * assets + i] * returns[day * assets + j];
    out[i * assets + j] = out[j * assets + i] = sum / (days - 1);
}
__global__ void log_returns(const double *prices, double *out, int n) {
    int i = GLOBAL_X;
    if (i < n - 1) out[i] = log(prices[i + 1] / prices[i]);
}

static void run_binomial() {
    int options = 200, steps = 200;
    double *strikes = reals<double>(options, 80, 130), *prices = zeros<double>(options);
    size_t bytes = (steps + 1) * sizeof(double);
    measure(prices, options, [=] { binomial<<<options, steps + 1, bytes>>>(strikes, prices, 100, 1.02, 0.5, 0.9998); });
}
static void run_asian() {
    int n = 1 << 15;
    unsigned *seeds = integers<unsigned>(n, 1 << 24);
    float *payoffs = zeros(n);
    measure(payoffs, n, [=] { asian<<<n / 256, 256>>>(seeds, payoffs, 64, 0.0001f, 0.015f); });
}
static void run_bond_yield() {
    int n = 1 << 14, *terms = integers(n, 30);
    double *prices = reals<double>(n, 85, 102), *coupons = reals<double>(n, 3, 7), *yields = zeros<double>(n);
    measure(yields, n, [=] { bond_yield<<<n / 128, 128>>>(prices, coupons, terms, yields); });
}
static void run_covariance() {
    int assets = 500, days = 200;
    double *returns = reals<double>(assets * days, -0.05, 0.05), *out = zeros<double>(assets * assets);
    dim3 grid(blocks(assets, 16), blocks(assets, 16));
    measure(out, assets * assets, [=] { covariance<<<grid, dim3(16, 16)>>>(returns, out, assets, days); });
}
static void run_log_returns() {
    int n = 500000;
    double *prices = reals<double>(n, 90, 110), *out = zeros<double>(n);
    measure(out, n, [=] { log_returns<<<blocks(n, 1024), 1024>>>(prices, out, n); });
}

static const Case cases[] = {
    {"binomial_201", run_binomial},
    {"asian", run_asian},
    {"bond_yield", run_bond_yield},
    {"covariance", run_covariance},
    {"log_returns", run_log_returns},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
