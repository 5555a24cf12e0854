// Runs the kernel in network.cu and checks its answer: gpusim run main.cu --gpu edu-gpu
// With `-- layers` after that, it runs the three in layers.cu.
#include "layers.cu"
#include "network.cu"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 8 };
static float x[N * 32], w1[32 * 64], w2[64 * 10], scores[N * 10];

static void fill(float *array, int count, int period) {
    for (int i = 0; i < count; i++)
        array[i] = i % period - period / 2;
}

static float score(int n, int c) {
    float sum = 0;
    for (int h = 0; h < 64; h++) {
        float hidden = 0;
        for (int k = 0; k < 32; k++)
            hidden += x[n * 32 + k] * w1[k * 64 + h];
        sum += fmaxf(hidden, 0) * w2[h * 10 + c];
    }
    return sum;
}

int main(int argc, char **argv) {
    fill(x, N * 32, 5);
    fill(w1, 32 * 64, 7);
    fill(w2, 64 * 10, 11);

    float *d_x, *d_w1, *d_w2, *d_scores, *d_hidden;
    cudaMalloc(&d_x, sizeof x);
    cudaMalloc(&d_w1, sizeof w1);
    cudaMalloc(&d_w2, sizeof w2);
    cudaMalloc(&d_scores, sizeof scores);
    cudaMalloc(&d_hidden, N * 64 * sizeof(float));
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMemcpy(d_w1, w1, sizeof w1, cudaMemcpyHostToDevice);
    cudaMemcpy(d_w2, w2, sizeof w2, cudaMemcpyHostToDevice);
    if (argc > 1 && strcmp(argv[1], "layers") == 0) {
        first<<<N, 64>>>(d_x, d_w1, d_hidden);
        relu<<<N, 64>>>(d_hidden);
        second<<<N, 10>>>(d_hidden, d_w2, d_scores);
    } else {
        network<<<N, 64>>>(d_x, d_w1, d_w2, d_scores);
    }
    cudaMemcpy(scores, d_scores, sizeof scores, cudaMemcpyDeviceToHost);
    cudaFree(d_x);
    cudaFree(d_w1);
    cudaFree(d_w2);
    cudaFree(d_scores);
    cudaFree(d_hidden);

    int wrong = 0;
    for (int i = 0; i < N * 10; i++)
        wrong += scores[i] != score(i / 10, i % 10);
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
