// Runs the kernel in twice.cu and checks its answer: gpusim run main.cu --gpu edu-gpu
#include "twice.cu"

#include <stdio.h>

enum { N = 32768 };
static float x[N], y[N];

int main() {
    for (int i = 0; i < N; i++)
        x[i] = 1 + i;

    float *d_x, *d_y;
    cudaMalloc(&d_x, sizeof x);
    cudaMalloc(&d_y, sizeof y);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    twice<<<16, 128>>>(d_x, d_y, N);
    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    cudaFree(d_x);
    cudaFree(d_y);

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += y[i] != 2 * x[i];
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
