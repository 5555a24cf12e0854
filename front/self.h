// The running program: gpusim, or a CUDA program that has loaded the runtime.
#pragma once

// A path that opens its file, though perhaps through a link.
const char *self_path(void);

// What it was called as.
const char *self_name(void);
