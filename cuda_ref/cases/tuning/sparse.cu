// Sparse and irregular access: the data decide the addresses, and how long each thread works.
#include "../harness.cuh"

struct Csr {
    int rows, *starts, *columns;
    float *values;
};

__global__ void spmv_thread(Csr m, const float *x, float *y) {
    int row = GLOBAL_X;
    if (row >= m.rows) return;
    float sum = 0;
    for (int i = m.starts[row]; i < m.starts[row + 1]; i++) sum += m.values[i] * x[m.columns[i]];
    y[row] = sum;
}
__global__ void spmv_warp(Csr m, const float *x, float *y) {
    int row = GLOBAL_X / 32, lane = threadIdx.x % 32;
    if (row >= m.rows) return;
    float sum = 0;
    for (int i = m.starts[row] + lane; i < m.starts[row + 1]; i += 32) sum += m.values[i] * x[m.columns[i]];
    for (int d = 16; d; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (lane == 0) y[row] = sum;
}
__global__ void gather(const float *table, const int *places, float *out) {
    out[GLOBAL_X] = table[places[GLOBAL_X]];
}
__global__ void scatter_add(const int *places, const int *amounts, int *totals) {
    atomicAdd(&totals[places[GLOBAL_X]], amounts[GLOBAL_X]);
}
// One level of a breadth-first search.
__global__ void bfs_level(Csr graph, const int *levels, int *reached, int level) {
    int vertex = GLOBAL_X;
    if (vertex >= graph.rows || levels[vertex] != level) return;
    for (int edge = graph.starts[vertex]; edge < graph.starts[vertex + 1]; edge++) {
        int next = graph.columns[edge];
        if (levels[next] > level) reached[next] = level + 1;
    }
}
__global__ void binary_search(const int *sorted, int n, const int *keys, int *places) {
    int key = keys[GLOBAL_X], low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    places[GLOBAL_X] = low;
}

// Rows have from 1 to `longest` entries, in any columns.
static Csr random_matrix(int rows, int longest) {
    std::vector<int> starts(rows + 1);
    for (int row = 0; row < rows; row++) starts[row + 1] = starts[row] + 1 + (next_random() >> 8) % longest;
    Csr m = {rows, upload(starts)};
    m.columns = integers(starts[rows], rows);
    m.values = reals(starts[rows]);
    return m;
}
static void run_spmv(void (*kernel)(Csr, const float *, float *), int rows, int longest, int threads_a_row) {
    Csr m = random_matrix(rows, longest);
    float *x = reals(rows), *y = zeros(rows);
    measure(y, rows, [=] { kernel<<<blocks(rows * threads_a_row, 256), 256>>>(m, x, y); });
}
static void run_gather() {
    int n = 1 << 21, entries = 1 << 24;
    float *table = reals(entries), *out = zeros(n);
    int *places = integers(n, entries);
    measure(out, n, [=] { gather<<<n / 256, 256>>>(table, places, out); });
}
static void run_scatter_add() {
    int n = 1 << 21, bins = 1 << 18, *places = integers(n, bins), *amounts = integers(n, 100), *totals = zeros<int>(bins);
    measure(totals, bins, [=] { scatter_add<<<n / 256, 256>>>(places, amounts, totals); });
}
static void run_bfs_level() {
    int n = 1 << 19;
    Csr graph = random_matrix(n, 24);
    int *levels = integers(n, 4), *reached = zeros<int>(n);
    measure(reached, n, [=] { bfs_level<<<n / 256, 256>>>(graph, levels, reached, 1); });
}
static void run_binary_search() {
    int n = 1 << 22, queries = 1 << 18;
    std::vector<int> rising(n);
    for (int i = 0; i < n; i++) rising[i] = 3 * i + next_random() % 3;
    int *sorted = upload(rising), *keys = integers(queries, 3 * n), *places = zeros<int>(queries);
    measure(places, queries, [=] { binary_search<<<queries / 128, 128>>>(sorted, n, keys, places); });
}

static const Case cases[] = {
    {"spmv_thread", [] { run_spmv(spmv_thread, 100000, 32, 1); }},
    {"spmv_warp", [] { run_spmv(spmv_warp, 30000, 160, 32); }},
    {"gather", run_gather},
    {"scatter_add", run_scatter_add},
    {"bfs_level", run_bfs_level},
    {"binary_search", run_binary_search},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
