// The kernels of a CUDA submission. Only its device code is compiled, to PTX, so there is no host
// program that could run.
#pragma once

#include "cli/cc/build.h"
#include "cli/grade/spec.h"
#include "isa/ptx/module.h"

// What the compiler is given, in place of a name that may hold anything.
#define CUDA_UNIT_NAME "gpusim-submission.cu"

enum { MAX_TEMPORARY_BYTES = 64 << 20 }; // in any one file that the compiler writes

// `build` is for this submission alone. Returns NULL after a diagnostic of the build's.
PtxModule *cuda_compile(Build *build, const char *file, const char *text);

// The kernels, launched on the case's arrays; or NULL after a diagnostic. Puts the first contents
// of their own variables into `contents`, by array number. In bind.c.
Program *cuda_bind(const PtxModule *module, const char *file, const char *text, const Spec *spec,
                   const Case *one, GPtrArray *contents, Diagnostics *diagnostics);
