// Shared and local arrays that are reached through calls. The argument is how far the kernels go
// beyond an array; with 0 they are right, and each prints a sum.
#include <stdio.h>
#include <stdlib.h>

#define CALLED __device__ __noinline__

// nvcc tells a function which memory its pointer is in, if all callers agree.
CALLED int *put_shared(int *to, int i) {
    to[i] = i;
    return to + i;
}

CALLED void put_local(int *to, int i) {
    to[i] = i;
}

CALLED int get_either(const int *from, int i) {
    return from[i];
}

__global__ void shared_arrays(int *sum, int beyond) {
    __shared__ int first[8], second[8];
    for (int i = 0; i < 8; i++)
        *sum += (int)(put_shared(second, i) - second);
    for (int i = 0; i < 8 + beyond; i++)
        put_shared(first - (*sum > 0), i + 1); // from a pointer that is itself outside
    *sum += get_either(first, 7) + get_either(second, 7);
}

CALLED int own_arrays(int beyond) {
    int first[8], second[8];
    for (int i = 0; i < 8; i++)
        put_local(first, i);
    for (int i = 0; i < 8 + beyond; i++)
        put_local(second, i);
    return get_either(first, 7) + get_either(second, 7);
}

__global__ void local_arrays(int *sum, int beyond) {
    *sum = own_arrays(beyond);
}

struct Span {
    int *begin, *end;
    CALLED int add_up() const {
        int sum = 0;
        for (const int *at = begin; at != end; at++)
            sum += *at;
        return sum;
    }
};

CALLED int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void stored_pointers(int *sum, int beyond) {
    int first[4] = {1, 2, 3, 4}, second[4] = {5, 6, 7, 8};
    Span spans[] = {{first, first + 4 + beyond}, {second, second + 4 + beyond}};
    *sum = spans[0].add_up() + spans[1].add_up() + fibonacci(7 + *sum);
}

CALLED bool are_equal(const int *a, const int *b) {
    return a == b;
}

// A pointer to either array must equal the one that it was chosen from.
__global__ void chosen_pointer(int *sum, int beyond) {
    __shared__ int first[8], second[8];
    int *chosen = *sum ? first : second;
    chosen[beyond] = 10;
    *sum = are_equal(chosen, second) + 2 * are_equal(chosen, first) + get_either(second, beyond);
}

__global__ void distance(int *sum, int beyond) {
    __shared__ int first[8], second[8];
    *put_shared(first, beyond) = *put_shared(second, beyond);
    *sum = llabs((long long)second - (long long)first) == sizeof first;
}

int main(int, char **argv) {
    int *sum;
    cudaMallocManaged(&sum, sizeof *sum);
    void (*kernels[])(int *, int) = {shared_arrays, local_arrays, stored_pointers, chosen_pointer,
                                     distance};
    for (auto kernel : kernels) {
        *sum = 0;
        kernel<<<1, 1>>>(sum, atoi(argv[1]));
        cudaDeviceSynchronize();
        printf("%d\n", *sum);
    }
    cudaFree(sum);
}
