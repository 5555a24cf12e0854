// Graphs and linked lists: one step of each algorithm.
#include "../harness.cuh"

struct Graph {
    int vertices, *starts, *neighbours;
};

// Each page pulls rank from those that link to it.
__global__ void pagerank(Graph g, const float *ranks, const int *links, float *next) {
    int page = GLOBAL_X;
    if (page >= g.vertices) return;
    float sum = 0;
    for (int e = g.starts[page]; e < g.starts[page + 1]; e++) sum += ranks[g.neighbours[e]] / (1 + links[g.neighbours[e]]);
    next[page] = 0.15f / g.vertices + 0.85f * sum;
}
// A round of Bellman and Ford's shortest paths, with a thread for each edge.
__global__ void relax(const int *from, const int *to, const int *lengths, const int *distances, int *next, int edges) {
    int e = GLOBAL_X;
    if (e >= edges) return;
    int through = distances[from[e]] + lengths[e];
    if (through < distances[to[e]]) atomicMin(&next[to[e]], through);
}
// Counts the triangles at each vertex, by merging sorted lists of neighbours.
__global__ void triangles(Graph g, int *counts) {
    int u = GLOBAL_X, count = 0;
    if (u >= g.vertices) return;
    for (int e = g.starts[u]; e < g.starts[u + 1]; e++) {
        int v = g.neighbours[e], i = g.starts[u], j = g.starts[v];
        while (i < g.starts[u + 1] && j < g.starts[v + 1]) {
            int a = g.neighbours[i], b = g.neighbours[j];
            count += a == b, i += a <= b, j += b <= a;
        }
    }
    counts[u] = count;
}
// A round of Wyllie's list ranking, by pointer jumping.
__global__ void list_rank(const int *next, const int *ranks, int *new_next, int *new_ranks) {
    int i = GLOBAL_X, after = next[i];
    new_ranks[i] = ranks[i] + ranks[after];
    new_next[i] = next[after];
}
// Floyd and Warshall's shortest paths between all pairs, through vertex k.
__global__ void floyd(const int *distances, int *next, int n, int k) {
    int j = GLOBAL_X, i = blockIdx.y;
    if (j < n) next[i * n + j] = min(distances[i * n + j], distances[i * n + k] + distances[k * n + j]);
}

// Most vertices have few neighbours, and some have `most`. All lie within `span` of the vertex.
static Graph random_graph(int vertices, int most, int span) {
    std::vector<int> starts(1), neighbours;
    for (int v = 0; v < vertices; v++) {
        int degree = 2 + (most - 2) / (1 + (next_random() >> 8) % 32);
        for (int i = 0; i < degree; i++) neighbours.push_back((v + 1 + (next_random() >> 4) % span) % vertices);
        std::sort(neighbours.begin() + starts[v], neighbours.end());
        neighbours.erase(std::unique(neighbours.begin() + starts[v], neighbours.end()), neighbours.end());
        starts.push_back(neighbours.size());
    }
    return {vertices, upload(starts), upload(neighbours)};
}
static void run_pagerank() {
    int n = 120000;
    Graph g = random_graph(n, 64, n);
    int *links = integers(n, 16);
    float *ranks = reals(n), *next = zeros(n);
    measure(next, n, [=] { pagerank<<<blocks(n, 256), 256>>>(g, ranks, links, next); });
}
static void run_relax() {
    int n = 250000, edges = 6 * n;
    std::vector<int> sources(edges);
    for (int e = 0; e < edges; e++) sources[e] = e / 6;
    int *from = upload(sources), *to = integers(edges, n), *lengths = integers(edges, 100), *distances = integers(n, 1000);
    int *next = upload(std::vector<int>(n, 1000));
    measure(next, n, [=] { relax<<<blocks(edges, 512), 512>>>(from, to, lengths, distances, next, edges); });
}
static void run_triangles() {
    int n = 20000;
    Graph g = random_graph(n, 24, 100);
    int *counts = zeros<int>(n);
    measure(counts, n, [=] { triangles<<<blocks(n, 128), 128>>>(g, counts); });
}
static void run_list_rank() {
    int n = 1 << 20;
    std::vector<int> order(n), links(n);
    for (int i = 0; i < n; i++) order[i] = i;
    for (int i = n - 1; i; i--) std::swap(order[i], order[(uint64_t)next_random() * (i + 1) >> 24]);
    for (int i = 0; i < n; i++) links[order[i]] = order[std::min(i + 1, n - 1)];
    int *next = upload(links), *ranks = integers(n, 100), *out = zeros<int>(2 * n);
    measure(out, 2 * n, [=] { list_rank<<<n / 256, 256>>>(next, ranks, out, out + n); });
}
static void run_floyd() {
    int n = 1000, *distances = integers(n * n, 1000), *next = zeros<int>(n * n);
    measure(next, n * n, [=] { floyd<<<dim3(blocks(n, 256), n), 256>>>(distances, next, n, 417); });
}

static const Case cases[] = {
    {"pagerank", run_pagerank},
    {"bellman_ford", run_relax},
    {"triangles", run_triangles},
    {"list_rank", run_list_rank},
    {"floyd", run_floyd},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
