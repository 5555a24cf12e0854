// A program that times itself by the host's clock measures the simulator, not the GPU.
#pragma once

#include "front/reply.h"

// Adds a note that says so, if the program links to such a clock.
void host_clock_note(const Run *run, Reply *reply);
