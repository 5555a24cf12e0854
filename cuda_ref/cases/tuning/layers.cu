// The layers of a neural network, in blocks as large as the data happen to be.
#include "../harness.cuh"

// LeNet's second convolution: a block for each 10 by 10 map of each image, from 6 maps of 14 by 14.
__global__ void conv_layer(const float *in, const float *filters, float *out, int channels) {
    int map = blockIdx.x, image = blockIdx.y, x = threadIdx.x, y = threadIdx.y;
    float sum = 0;
    for (int c = 0; c < channels; c++)
        for (int i = 0; i < 5; i++)
            for (int j = 0; j < 5; j++)
                sum += in[((image * channels + c) * 14 + y + i) * 14 + x + j] * filters[((map * channels + c) * 5 + i) * 5 + j];
    out[((image * gridDim.x + map) * 10 + y) * 10 + x] = fmaxf(sum, 0);
}
// The mean of a sentence's word vectors: a block for each sentence, and a thread for each feature.
__global__ void embedding_bag(const float *table, const int *words, float *out, int length) {
    float sum = 0;
    for (int i = 0; i < length; i++) sum += table[words[blockIdx.x * length + i] * blockDim.x + threadIdx.x];
    out[GLOBAL_X] = sum / length;
}
__device__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }
// The gates of an LSTM cell, after its matrix products.
__global__ void lstm_cell(const float *gates, const float *cells, float *new_cells, float *hidden) {
    int units = blockDim.x, i = GLOBAL_X;
    const float *own = gates + blockIdx.x * 4 * units + threadIdx.x;
    float cell = sigmoid(own[units]) * cells[i] + sigmoid(own[0]) * tanhf(own[2 * units]);
    new_cells[i] = cell;
    hidden[i] = sigmoid(own[3 * units]) * tanhf(cell);
}
// A step of the Adam optimiser.
__global__ void adam(float *weights, float *means, float *squares, const float *gradients, int n, float rate) {
    int i = GLOBAL_X;
    if (i >= n) return;
    float g = gradients[i], mean = 0.9f * means[i] + 0.1f * g, square = 0.999f * squares[i] + 0.001f * g * g;
    means[i] = mean, squares[i] = square;
    weights[i] -= rate * mean / (sqrtf(square) + 1e-8f);
}
// The gradient of a convolution's biases: a block for each map of each image, and an atomic for each row.
__global__ void bias_gradient(const float *errors, float *gradients) {
    int side = blockDim.x;
    const float *row = errors + ((blockIdx.y * gridDim.x + blockIdx.x) * side + threadIdx.x) * side;
    float sum = 0;
    for (int x = 0; x < side; x++) sum += row[x];
    atomicAdd(&gradients[blockIdx.x], sum);
}

static void run_conv_layer() {
    int images = 80, channels = 6, maps = 16, n = images * maps * 100;
    float *in = reals(images * channels * 196), *filters = reals(maps * channels * 25, -1, 1), *out = zeros(n);
    measure(out, n, [=] { conv_layer<<<dim3(maps, images), dim3(10, 10)>>>(in, filters, out, channels); });
}
static void run_embedding_bag() {
    int vocabulary = 60000, features = 300, sentences = 3000, length = 25, *words = integers(sentences * length, vocabulary);
    float *table = reals(vocabulary * features, -1, 1), *out = zeros(sentences * features);
    measure(out, sentences * features, [=] { embedding_bag<<<sentences, features>>>(table, words, out, length); });
}
static void run_lstm_cell() {
    int batch = 512, units = 650, n = batch * units;
    float *gates = reals(4 * n, -3, 3), *cells = reals(n, -1, 1), *out = zeros(2 * n);
    measure(out, 2 * n, [=] { lstm_cell<<<batch, units>>>(gates, cells, out, out + n); });
}
static void run_adam() {
    int n = 4000000;
    float *weights = reals(n, -1, 1), *means = reals(n, -0.1, 0.1), *squares = reals(n, 0.01, 0.1), *gradients = reals(n, -1, 1);
    measure(weights, n, [=] { adam<<<blocks(n, 512), 512>>>(weights, means, squares, gradients, n, 0.001f); });
}
static void run_bias_gradient() {
    int images = 64, maps = 32, side = 28;
    // Whole numbers, whose sums are exact in any order.
    float *errors = integers<float>(images * maps * side * side, 16), *gradients = zeros(maps);
    measure(gradients, maps, [=] { bias_gradient<<<dim3(maps, images), side>>>(errors, gradients); });
}

static const Case cases[] = {
    {"conv_layer_10x10", run_conv_layer},
    {"embedding_bag_300", run_embedding_bag},
    {"lstm_cell_650", run_lstm_cell},
    {"adam", run_adam},
    {"bias_gradient_28", run_bias_gradient},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
