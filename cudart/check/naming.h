// How messages about host code speak of lines, allocations and their elements.
#pragma once

#include "cudart/allocation.h"
#include "sim/analysis/wording.h"

// " at line 12", with its file if that is not the program's own; or "" for line 0.
Words naming_at(int line);

// The pointer that its allocating line names, or else what kernels call it.
Words naming_allocation(const Allocation *allocation);

// "d_a[5]"; or "byte 20 of d_a" while the type of its elements is unknown.
Words naming_element(const Allocation *allocation, int64_t offset);
Words naming_element_in_kernel(const Allocation *allocation, int64_t offset); // by its name there
