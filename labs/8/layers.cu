// scores = ReLU(x w1) w2, with one launch for each step, as a library runs it. In all three, a
// block takes input blockIdx.x and a thread takes one neuron.
__global__ void first(const float *x, const float *w1, float *hidden) {
    int n = blockIdx.x, h = threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 32; k++)
        sum += x[n * 32 + k] * w1[k * 64 + h];
    hidden[n * 64 + h] = sum;
}

__global__ void relu(float *hidden) {
    int i = blockIdx.x * 64 + threadIdx.x;
    hidden[i] = fmaxf(hidden[i], 0);
}

__global__ void second(const float *hidden, const float *w2, float *scores) {
    int n = blockIdx.x, c = threadIdx.x;
    float sum = 0;
    for (int h = 0; h < 64; h++)
        sum += hidden[n * 64 + h] * w2[h * 10 + c];
    scores[n * 10 + c] = sum;
}
