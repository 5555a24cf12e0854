// What the runtime's tests run: the argument names a case. They share one program, since each
// compilation takes seconds.
#include "runtime_cases.h"

#include <assert.h>
#include <atomic>
#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <thread>
#include <unistd.h>
#include <vector>

__managed__ int total = 40;

__global__ void add(const float *A, /* in, too */ const float B[], float *__restrict__ C, int rows,
                    int columns) {
    int i = blockIdx.x * columns + threadIdx.x;
    C[i] = A[i] + B[i];
}

__global__ void count(int *counter) {
    atomicAdd(counter, 1);
}

__global__ void raise_total() {
    total += 2;
}

__global__ void spin(volatile int *flag) {
    while (!*flag)
        continue;
}

__global__ void insist(int value) {
    assert(value > 0);
}

__global__ void use_heap(int *result) {
    void *volatile small = malloc(100), *volatile large = malloc(1 << 20);
    *result = small && !large;
}

template <class T> static T *on_device(size_t count) {
    T *pointer;
    cudaMalloc(&pointer, count * sizeof(T));
    cudaMemset(pointer, 0, count * sizeof(T));
    return pointer;
}

template <class T> static T fetch(const T *pointer) {
    T value = -1;
    cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

static void add_matrices(int blocks, int threads) {
    enum { ROWS = 4, COLUMNS = 32 };
    float host[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        host[i] = i;
    float *first = on_device<float>(ROWS * COLUMNS), *second = on_device<float>(ROWS * COLUMNS);
    float *sum = on_device<float>(ROWS * COLUMNS), *unrelated = on_device<float>(8);
    cudaMemcpy(first, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(second, first, sizeof host, cudaMemcpyDeviceToDevice);
    add<<<blocks, threads>>>(first, second, sum, ROWS, COLUMNS);
    printf("%g\n", fetch(sum + 100));
    cudaFree(unrelated);
}

static void launch_often(int *counter, int launches, cudaStream_t stream) {
    for (int i = 0; i < launches; i++)
        count<<<1, 1, 0, stream>>>(counter);
}

static void share_among_threads() {
    int *counter = on_device<int>(1);
    std::thread threads[4];
    for (std::thread &thread : threads)
        thread = std::thread([=] { launch_often(counter, 50, cudaStreamPerThread); });
    for (std::thread &thread : threads)
        thread.join();
    printf("%d\n", fetch(counter));
}

// Word 0 is the host's, word 1 the kernel's, and word 2 tells the host that word 1 is ready.
__global__ void count_slowly(volatile int *words, int trips) {
    for (int i = 0; i < trips; i++)
        words[1] = words[1] + 1;
    __threadfence_system();
    words[2] = 1;
}

// Prints how often another thread lost its own write, or saw the kernel's taken back.
static void write_beside_kernel(volatile int *words) {
    std::atomic<int> phase(0);
    int lost = 0, taken_back = 0;
    std::thread other([&] {
        for (int own = 0, seen = 0; phase < 2; usleep(100)) {
            lost += words[0] != own;
            own = words[0] + 1;
            words[0] = own;
            int now = words[1] + words[2];
            taken_back += now < seen;
            seen = now;
            phase |= 1;
        }
    });
    while (!phase)
        usleep(100);
    count_slowly<<<1, 1>>>(words, 50000);
    cudaDeviceSynchronize();
    phase |= 2;
    other.join();
    printf("%d %d %d\n", lost, taken_back, words[1]);
}

static void write_beside_kernels() {
    static int registered[3];
    int *managed, *pinned;
    cudaMallocManaged(&managed, sizeof registered);
    cudaMallocHost(&pinned, sizeof registered);
    cudaHostRegister(registered, sizeof registered, 0);
    for (int *words : {managed, pinned, &registered[0]})
        write_beside_kernel((int *)memset(words, 0, sizeof registered));
    cudaFree(managed);
    cudaFreeHost(pinned);
}

// Each allocation is the host's, a kernel's, the host's, a kernel's and the host's again.
static void pass_to_and_fro(int count_of_them) {
    std::vector<int *> all(count_of_them);
    int sum = 0;
    for (int *&counter : all)
        cudaMallocManaged(&counter, 1024);
    for (int round = 0; round < 3; round++) {
        for (int *counter : all)
            sum += *counter;
        for (int *counter : all)
            launch_often(counter, round < 2, 0);
        cudaDeviceSynchronize();
    }
    for (int i = 0; i < count_of_them / 4; i++)
        cudaFree(all[i]);
    printf("%d\n", sum);
}

static void copy_boxes() {
    char box[2][3][5], back[2][3][5] = {};
    for (size_t i = 0; i < sizeof box; i++)
        (&box[0][0][0])[i] = 'A' + i;
    cudaPitchedPtr device;
    cudaMalloc3D(&device, make_cudaExtent(5, 3, 2));
    cudaMemset3D(device, '.', make_cudaExtent(5, 3, 2));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(box, 5, 5, 3);
    copy.srcPos = make_cudaPos(2, 1, 0);
    copy.dstPtr = device;
    copy.dstPos = make_cudaPos(1, 0, 0);
    copy.extent = make_cudaExtent(3, 2, 2);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    cudaMemcpy2D(back, 5, device.ptr, device.pitch, 5, 6, cudaMemcpyDeviceToHost);
    printf("%.30s\n", &back[0][0][0]);
}

static void wait_across_streams() {
    cudaStream_t first, second;
    cudaEvent_t start, middle, stop;
    for (cudaStream_t *stream : {&first, &second})
        cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
    for (cudaEvent_t *event : {&start, &middle, &stop})
        cudaEventCreate(event);
    int *counter;
    cudaHostAlloc(&counter, sizeof(int), cudaHostAllocMapped);
    *counter = 0;
    cudaEventRecord(start, first);
    launch_often(counter, 3, first);
    cudaEventRecord(middle, first);
    cudaStreamWaitEvent(second, middle, 0);
    cudaLaunchHostFunc(
        second, [](void *data) { printf("%d ", *(int *)data); }, counter);
    cudaEventRecord(stop, second);
    cudaStreamSynchronize(second);
    float to_middle, to_stop;
    cudaEventElapsedTime(&to_middle, start, middle);
    cudaEventElapsedTime(&to_stop, start, stop);
    printf("%d\n", to_middle > 0 && to_stop == to_middle);
}

static void describe_device() {
    cudaDeviceProp is;
    cudaGetDeviceProperties(&is, 0);
    printf("%d.%d, %d SMs, %zu KiB, %d blocks, %d kHz\n", is.major, is.minor,
           is.multiProcessorCount, is.sharedMemPerMultiprocessor >> 10,
           is.maxBlocksPerMultiProcessor, is.clockRate);
}

static void touch_little() {
    char *large = on_device<char>(1 << 30), *managed;
    cudaMallocManaged(&managed, 1 << 30);
    cudaMemset(large + (1 << 29), 1, 1 << 20);
    launch_often((int *)managed, 1, 0);
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss >> 10);
}

extern "C" int cuInit(unsigned flags);

#define CASE(name) if (strcmp(argv[1], name) == 0)

int main(int argc, char **argv) {
    int number = argc > 2 ? atoi(argv[2]) : 0;
    CASE("add") add_matrices(number, atoi(argv[3]));
    CASE("gather") gather<<<256, 256>>>(on_device<double>(1 << 20), on_device<double>(1 << 16), 16);
    CASE("threads") share_among_threads();
    CASE("beside") write_beside_kernels();
    CASE("fro") pass_to_and_fro(number);
    CASE("boxes") copy_boxes();
    CASE("streams") wait_across_streams();
    CASE("device") describe_device();
    CASE("little") touch_little();
    CASE("address") printf("%p\n", on_device<int>(1));
    CASE("spin") spin<<<1, 1>>>(on_device<int>(1));
    CASE("assert") insist<<<1, 1>>>(0);
    CASE("host") count<<<1, 1>>>(&number);
    CASE("events") {
        int *counter = on_device<int>(1);
        cudaEvent_t start, stop;
        cudaEventCreate(&start);
        cudaEventCreate(&stop);
        launch_often(counter, 1, 0);
        cudaEventRecord(start);
        launch_often(counter, 2, 0);
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        float milliseconds;
        cudaEventElapsedTime(&milliseconds, start, stop);
        printf("%.1f\n", milliseconds);
    }
    CASE("driver") cuInit(0);
    CASE("total") {
        printf("%d ", total);
        raise_total<<<1, 1>>>();
        cudaDeviceSynchronize();
        printf("%d\n", total);
    }
    CASE("heap") {
        int *result = on_device<int>(1);
        cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 19);
        use_heap<<<1, 1>>>(result);
        printf("%d\n", fetch(result));
    }
    CASE("launches") {
        timeval now;
        gettimeofday(&now, NULL);
        int *counter = on_device<int>(1);
        launch_often(counter, number, 0);
        printf("%d\n", fetch(counter));
    }
    CASE("crash") {
        int *counter = on_device<int>(1);
        launch_often(counter, 1, 0);
        printf("%d\n", number ? *counter : (abort(), 0));
    }
    return 0;
}
