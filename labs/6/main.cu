// Runs the kernel in product.cu and checks its answer: gpusim run main.cu --gpu edu-gpu
#include "product.cu"

#include <math.h>
#include <stdio.h>

enum { N = 64 };
static float A[N * N], B[N * N], C[N * N];

int main() {
    for (int i = 0; i < N * N; i++) {
        A[i] = 1 + i % 7;
        B[i] = 1 + i % 5;
    }

    float *d_A, *d_B, *d_C;
    cudaMalloc(&d_A, sizeof A);
    cudaMalloc(&d_B, sizeof B);
    cudaMalloc(&d_C, sizeof C);
    cudaMemcpy(d_A, A, sizeof A, cudaMemcpyHostToDevice);
    cudaMemcpy(d_B, B, sizeof B, cudaMemcpyHostToDevice);
    product<<<dim3(N / 16, N / 16), dim3(16, 16)>>>(d_A, d_B, d_C, N);
    cudaMemcpy(C, d_C, sizeof C, cudaMemcpyDeviceToHost);
    cudaFree(d_A);
    cudaFree(d_B);
    cudaFree(d_C);

    int wrong = 0;
    for (int i = 0; i < N * N; i++) {
        float sum = 0;
        for (int k = 0; k < N; k++)
            sum += A[i / N * N + k] * B[k * N + i % N];
        wrong += C[i] != sum;
    }
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
