// Runs the kernel in accounts.cu and checks its answer: gpusim run main.cu --gpu edu-gpu
#include "accounts.cu"

#include <math.h>
#include <stdio.h>

enum { N = 4096 };
static int days[N];
static float start[N], end[N];

int main() {
    for (int i = 0; i < N; i++) {
        days[i] = i % 4 == 3 ? 120 : 1 + 3 * (i % 4);
        start[i] = 100 + i % 100;
    }

    int *d_days;
    float *d_start, *d_end;
    cudaMalloc(&d_days, sizeof days);
    cudaMalloc(&d_start, sizeof start);
    cudaMalloc(&d_end, sizeof end);
    cudaMemcpy(d_days, days, sizeof days, cudaMemcpyHostToDevice);
    cudaMemcpy(d_start, start, sizeof start, cudaMemcpyHostToDevice);
    accounts<<<(N + 127) / 128, 128>>>(d_days, d_start, d_end, N);
    cudaMemcpy(end, d_end, sizeof end, cudaMemcpyDeviceToHost);
    cudaFree(d_days);
    cudaFree(d_start);
    cudaFree(d_end);

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += !(fabs(end[i] - start[i] * pow(1.001, days[i])) < 0.02);
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
