// Arrays of a thread's own, indexed so that they cannot stay in registers.
#include "../harness.cuh"

// The median of each 5 by 5 neighbourhood, by insertion.
__global__ void median(const float *in, float *out, int n) {
    int x = GLOBAL_X, y = GLOBAL_Y, count = 0;
    float sorted[25];
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) {
            float value = in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
            int place = count++;
            for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
            sorted[place] = value;
        }
    out[y * n + x] = sorted[12];
}
// How often the commonest of a thread's symbols occurs.
__global__ void mode(const unsigned char *symbols, int *out, int length) {
    int counts[32] = {}, most = 0, threads = gridDim.x * blockDim.x;
    for (int i = 0; i < length; i++) most = max(most, ++counts[symbols[i * threads + GLOBAL_X]]);
    out[GLOBAL_X] = most;
}
__global__ void edit_distance(const char *words, const char *query, int *out, int length) {
    int row[65];
    const char *word = words + GLOBAL_X * length;
    for (int j = 0; j <= length; j++) row[j] = j;
    for (int i = 1; i <= length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= length; j++) {
            int best = min(min(row[j], row[j - 1]) + 1, diagonal + (word[i - 1] != query[j - 1]));
            diagonal = row[j];
            row[j] = best;
        }
    }
    out[GLOBAL_X] = row[length];
}
// Counts the keys within `reach` of a thread's own, walking a binary tree with a stack.
__global__ void range_count(const int *tree, int nodes, const int *keys, int *out, int reach) {
    int stack[32], depth = 1, count = 0, low = keys[GLOBAL_X] - reach, high = low + 2 * reach;
    stack[0] = 1;
    while (depth) {
        int node = stack[--depth], key = tree[node];
        count += key >= low && key <= high;
        if (2 * node < nodes && key > low) stack[depth++] = 2 * node;
        if (2 * node < nodes && key < high) stack[depth++] = 2 * node + 1;
    }
    out[GLOBAL_X] = count;
}

static void run_median() {
    int n = 256;
    float *in = reals(n * n), *out = zeros(n * n);
    measure(out, n * n, [=] { median<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(in, out, n); });
}
static void run_mode() {
    int threads = 1 << 16, length = 32, *out = zeros<int>(threads);
    unsigned char *symbols = integers<unsigned char>(threads * length, 32);
    measure(out, threads, [=] { mode<<<threads / 256, 256>>>(symbols, out, length); });
}
static void run_edit_distance() {
    int n = 1 << 14, length = 32, *out = zeros<int>(n);
    char *words = integers<char>(n * length, 4), *query = integers<char>(length, 4);
    measure(out, n, [=] { edit_distance<<<n / 128, 128>>>(words, query, out, length); });
}
static void fill_in_order(std::vector<int> &tree, size_t node, int &key) {
    if (node >= tree.size()) return;
    fill_in_order(tree, 2 * node, key);
    tree[node] = key += 1 + (next_random() >> 8) % 7;
    fill_in_order(tree, 2 * node + 1, key);
}
static void run_range_count() {
    int nodes = 1 << 16, n = 1 << 16, largest = 0;
    std::vector<int> built(nodes);
    fill_in_order(built, 1, largest);
    int *tree = upload(built), *keys = integers(n, largest), *out = zeros<int>(n);
    measure(out, n, [=] { range_count<<<n / 128, 128>>>(tree, nodes, keys, out, 40); });
}

static const Case cases[] = {
    {"median", run_median},
    {"mode", run_mode},
    {"edit_distance", run_edit_distance},
    {"range_count", run_range_count},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
