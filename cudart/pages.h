// The cost of memory that both host code and kernels touch: managed pages migrate to whoever
// touches them, and pinned ones are read across the bus. The data never moves. Each side has its
// own mapping of it, and Linux's page tables tell which pages that side has touched.
#pragma once

#include "cudart/allocation.h"

void pages_begin(Allocation *allocation);
void pages_end(Allocation *allocation);

// The running kernel is about to touch it. True if it is managed, and this is the first time.
bool pages_reach(Allocation *allocation);

// Each returns the time that it costs.

// Brings back the managed pages that host code has touched since the last call. So that this takes
// constant time, it looks only at the allocations that were used last, of which `used` is now one,
// unless it is NULL. The pages of the others are found at their next use.
double pages_follow_host(Allocation *used);
double pages_follow_host_everywhere(void);

// The same for the kernel that has just run.
double pages_follow_kernel(void);

// Of all the migration that touches, rather than prefetches, have caused.
double pages_fault_seconds(void);

// Of the pinned pages that it touched.
double pages_read_across(Allocation *pinned);

double pages_prefetch(Allocation *managed, size_t offset, size_t bytes, bool to_gpu);

void pages_advise(Allocation *managed, size_t offset, size_t bytes, enum cudaMemoryAdvise advice,
                  bool is_gpu);

// The runtime has only looked through `data`, or prepared it, which moves no page.
void pages_untouch(const Allocation *managed);

// The runtime has itself read or written these through `data`, which is no kernel's doing.
void pages_copied(Allocation *allocation, size_t offset, size_t bytes);
