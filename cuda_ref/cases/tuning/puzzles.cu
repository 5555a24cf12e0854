// A small problem for each thread, worked out in arrays of its own.
#include "../harness.cuh"

// Counts the ways to place n queens by backtracking. A thread's index fixes the first four rows.
__global__ void queens(int *counts, int n) {
    unsigned columns[16], lefts[16], rights[16], untried[16], all = (1u << n) - 1;
    int code = GLOBAL_X, row = 0, count = 0;
    columns[0] = lefts[0] = rights[0] = 0, untried[0] = 1u << code % n;
    while (row >= 0) {
        if (!untried[row]) {
            row--;
            continue;
        }
        unsigned queen = untried[row] & -untried[row];
        untried[row] ^= queen;
        columns[row + 1] = columns[row] | queen;
        lefts[row + 1] = (lefts[row] | queen) << 1, rights[row + 1] = (rights[row] | queen) >> 1;
        row++;
        count += row == n;
        untried[row] = all & ~(columns[row] | lefts[row] | rights[row]);
        if (row < 4) untried[row] &= 1u << (code /= n) % n;
    }
    counts[GLOBAL_X] = count;
}
// The 0/1 knapsack, by dynamic programming.
__global__ void knapsack(const int *weights, const int *values, int *out, int items, int capacity) {
    int best[101], threads = gridDim.x * blockDim.x;
    for (int room = 0; room <= capacity; room++) best[room] = 0;
    for (int item = 0; item < items; item++) {
        int weight = weights[item * threads + GLOBAL_X] + 1, value = values[item * threads + GLOBAL_X];
        for (int room = capacity; room >= weight; room--) best[room] = max(best[room], best[room - weight] + value);
    }
    out[GLOBAL_X] = best[capacity];
}
// The distance to the kth nearest point. A closer point replaces the farthest of those kept.
__global__ void nearest(const float2 *points, int n, const float2 *queries, float *out, int k) {
    float kept[16];
    float2 query = queries[GLOBAL_X];
    int farthest = 0;
    for (int i = 0; i < k; i++) kept[i] = 1e30f;
    for (int p = 0; p < n; p++) {
        float dx = points[p].x - query.x, dy = points[p].y - query.y, squared = dx * dx + dy * dy;
        if (squared >= kept[farthest]) continue;
        kept[farthest] = squared;
        for (int i = 0; i < k; i++)
            if (kept[i] > kept[farthest]) farthest = i;
    }
    out[GLOBAL_X] = sqrtf(kept[farthest]);
}
// By Gaussian elimination with partial pivoting.
__global__ void determinant(const double *matrices, double *out, int n) {
    double a[8][8], product = 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) a[i][j] = matrices[(GLOBAL_X * n + i) * n + j];
    for (int k = 0; k < n; k++) {
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(a[i][k]) > fabs(a[pivot][k])) pivot = i;
        for (int j = k; j < n; j++) {
            double kept = a[k][j];
            a[k][j] = a[pivot][j];
            a[pivot][j] = kept;
        }
        product *= pivot == k ? a[k][k] : -a[k][k];
        for (int i = k + 1; i < n; i++) {
            double factor = a[i][k] / a[k][k];
            for (int j = k + 1; j < n; j++) a[i][j] -= factor * a[k][j];
        }
    }
    out[GLOBAL_X] = product;
}
// The length of a salesman's tour, whose order of cities is the thread's index in factorial base.
__global__ void salesman(const int *distances, int *lengths, int cities) {
    int left[12], code = GLOBAL_X, at = 0, length = 0;
    for (int i = 1; i < cities; i++) left[i - 1] = i;
    for (int count = cities - 1; count; count--) {
        int choice = code % count, next = left[choice];
        code /= count;
        left[choice] = left[count - 1];
        length += distances[at * cities + next];
        at = next;
    }
    lengths[GLOBAL_X] = length + distances[at * cities];
}

static void run_queens() {
    int n = 11, starts = n * n * n * n, *counts = zeros<int>(starts);
    measure(counts, starts, [=] { queens<<<n * n, n * n>>>(counts, n); });
}
static void run_knapsack() {
    int n = 1 << 11, items = 20, *weights = integers(n * items, 25), *values = integers(n * items, 100), *out = zeros<int>(n);
    measure(out, n, [=] { knapsack<<<n / 64, 64>>>(weights, values, out, items, 100); });
}
static void run_nearest() {
    int n = 256, count = 1 << 12;
    float *points = reals(2 * n), *queries = reals(2 * count), *out = zeros(count);
    measure(out, count, [=] { nearest<<<count / 128, 128>>>((float2 *)points, n, (float2 *)queries, out, 8); });
}
static void run_determinant() {
    int side = 6, n = 1 << 14;
    double *matrices = reals<double>(n * side * side, -1, 1), *out = zeros<double>(n);
    measure(out, n, [=] { determinant<<<n / 128, 128>>>(matrices, out, side); });
}
static void run_salesman() {
    int cities = 10, tours = 362880, *distances = integers(cities * cities, 1000), *lengths = zeros<int>(tours);
    measure(lengths, tours, [=] { salesman<<<tours / 720, 720>>>(distances, lengths, cities); });
}

static const Case cases[] = {
    {"queens_121", run_queens},
    {"knapsack", run_knapsack},
    {"nearest", run_nearest},
    {"determinant", run_determinant},
    {"salesman_720", run_salesman},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
