// The one device: its settings, and what it says of itself.
#pragma once

#include "cudart/runtime.h"

void device_reset_settings(void);
struct cudaDeviceProp device_properties(const Machine *machine);
