// Hashes, checksums and ciphers.
#include "../harness.cuh"

__device__ unsigned rotate_left(unsigned x, int bits) { return x << bits | x >> (32 - bits); }
// SHA-1's compression, of one 64-byte block for each thread.
__global__ void sha1(const unsigned *messages, unsigned *digests) {
    unsigned w[16], start[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    unsigned a = start[0], b = start[1], c = start[2], d = start[3], e = start[4];
    for (int i = 0; i < 16; i++) w[i] = messages[GLOBAL_X * 16 + i];
#pragma unroll
    for (int i = 0; i < 80; i++) {
        if (i >= 16) w[i % 16] = rotate_left(w[(i - 3) % 16] ^ w[(i - 8) % 16] ^ w[(i - 14) % 16] ^ w[i % 16], 1);
        unsigned mixed = i < 20   ? ((b & c) | (~b & d)) + 0x5a827999
                         : i < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                         : i < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc
                                  : (b ^ c ^ d) + 0xca62c1d6;
        unsigned next = rotate_left(a, 5) + mixed + e + w[i % 16];
        e = d, d = c, c = rotate_left(b, 30), b = a, a = next;
    }
    unsigned *digest = digests + GLOBAL_X * 5;
    digest[0] = start[0] + a, digest[1] = start[1] + b, digest[2] = start[2] + c;
    digest[3] = start[3] + d, digest[4] = start[4] + e;
}
// The checksum of one packet for each thread, from a table that the block builds.
__global__ void crc32(const unsigned char *packets, unsigned *out, int length) {
    __shared__ unsigned table[256];
    unsigned entry = threadIdx.x, crc = ~0u;
    for (int bit = 0; bit < 8; bit++) entry = entry & 1 ? 0xedb88320 ^ entry >> 1 : entry >> 1;
    table[threadIdx.x] = entry;
    __syncthreads();
    for (int i = 0; i < length; i++) crc = table[(crc ^ packets[GLOBAL_X * length + i]) & 255] ^ crc >> 8;
    out[GLOBAL_X] = ~crc;
}
__host__ __device__ unsigned scramble(unsigned key) {
    key = (key ^ key >> 16) * 0x85ebca6b;
    key = (key ^ key >> 13) * 0xc2b2ae35;
    return key ^ key >> 16;
}
// Open addressing with linear probing. A slot is a key and its value, and key 0 marks a free one.
__global__ void hash_lookup(const uint2 *slots, unsigned mask, const unsigned *keys, unsigned *values) {
    unsigned key = keys[GLOBAL_X] + 1, at = scramble(key) & mask;
    while (slots[at].x != key && slots[at].x != 0) at = (at + 1) & mask;
    values[GLOBAL_X] = slots[at].y;
}
// Textbook RSA on a 32-bit modulus, by squaring and multiplying.
__global__ void mod_power(const unsigned *in, unsigned *out, unsigned exponent, unsigned modulus) {
    unsigned long long base = in[GLOBAL_X], result = 1;
    for (; exponent; exponent /= 2) {
        if (exponent % 2) result = result * base % modulus;
        base = base * base % modulus;
    }
    out[GLOBAL_X] = result;
}
// RC4's key schedule and first four bytes, for one 64-bit key in each thread.
__global__ void rc4(const unsigned char *keys, unsigned *out) {
    unsigned char state[256], j = 0;
    for (int i = 0; i < 256; i++) state[i] = i;
    for (int i = 0; i < 256; i++) {
        unsigned char kept = state[i];
        j += kept + keys[GLOBAL_X * 8 + i % 8];
        state[i] = state[j], state[j] = kept;
    }
    unsigned stream = j = 0;
    for (int i = 1; i <= 4; i++) {
        unsigned char kept = state[i];
        j += kept;
        state[i] = state[j], state[j] = kept;
        stream = stream << 8 | state[(state[i] + kept) & 255];
    }
    out[GLOBAL_X] = stream;
}

static void run_sha1() {
    int n = 1 << 17;
    unsigned *messages = integers<unsigned>(16 * n, 1 << 24), *digests = zeros<unsigned>(5 * n);
    measure(digests, 5 * n, [=] { sha1<<<n / 128, 128>>>(messages, digests); });
}
static void run_crc32() {
    int n = 1 << 13, length = 500;
    unsigned char *packets = integers<unsigned char>(n * length, 256);
    unsigned *out = zeros<unsigned>(n);
    measure(out, n, [=] { crc32<<<n / 256, 256>>>(packets, out, length); });
}
static void run_hash_lookup() {
    unsigned size = 1 << 23, stored = size / 2, n = 1 << 20;
    std::vector<uint2> table(size);
    for (unsigned key = 1; key <= stored; key++) {
        unsigned at = scramble(key) % size;
        while (table[at].x) at = (at + 1) % size;
        table[at] = make_uint2(key, next_random());
    }
    uint2 *slots = upload(table);
    unsigned *keys = integers<unsigned>(n, stored + stored / 4), *values = zeros<unsigned>(n);
    measure(values, n, [=] { hash_lookup<<<n / 256, 256>>>(slots, size - 1, keys, values); });
}
static void run_mod_power() {
    int n = 1 << 16;
    unsigned *in = integers<unsigned>(n, 1 << 24), *out = zeros<unsigned>(n);
    measure(out, n, [=] { mod_power<<<n / 256, 256>>>(in, out, 2718281829u, 65521u * 65519u); });
}
static void run_rc4() {
    int n = 1 << 13;
    unsigned char *keys = integers<unsigned char>(8 * n, 256);
    unsigned *out = zeros<unsigned>(n);
    measure(out, n, [=] { rc4<<<n / 64, 64>>>(keys, out); });
}

static const Case cases[] = {
    {"sha1", run_sha1},
    {"crc32", run_crc32},
    {"hash_lookup", run_hash_lookup},
    {"mod_power", run_mod_power},
    {"rc4", run_rc4},
};

int main(int argc, char **argv) { return run_cases(cases, argc, argv); }
