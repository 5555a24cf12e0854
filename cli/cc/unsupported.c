#include "cli/cc/unsupported.h"

// Patterns for the start of a library's, a header's and a function's name; NULL for none.
static const struct {
    const char *title, *library, *header, *function;
} parts[] = {
    {"cuBLAS", "cublas|nvblas", "cublas|nvblas", "cublas[A-Z]"},
    {"cuDNN", "cudnn", "cudnn", "cudnn[A-Z]"},
    {"cuFFT", "cufft", "cufft", "cufft[A-Z]"},
    {"cuSPARSE", "cusparse", "cusparse", "cusparse[A-Z]"},
    {"cuSOLVER", "cusolver", "cusolver", "cusolver[A-Z]"},
    {"cuTENSOR", "cutensor", "cutensor", "cutensor[A-Z]"},
    {"NPP", "npp", "npp", "npp[is]?[A-Z]"},
    {"NCCL", "nccl", "nccl", "nccl[A-Z]"},
    {"NVRTC", "nvrtc", "nvrtc", "nvrtc[A-Z]"},
    {"nvJitLink", "nvJitLink", "nvJitLink", "_*nvJitLink[A-Z]"},
    {"nvJPEG", "nvjpeg", "nvjpeg", "nvjpeg[A-Z]"},
    {"CUPTI", "cupti", "cupti", "cupti[A-Z]"},
    {"NVML", "nvidia-ml", "nvml", "nvml[A-Z]"},
    {"cuRAND's host library", NULL, NULL, "curand[A-Z]"},
    {"the CUDA driver API", NULL, NULL, "cu[A-Z]"},
    {"device-side launch", NULL, NULL, "_*cuda(CDP|LaunchDevice|GetParameterBuffer)"},
    {"textures", NULL, NULL, "cuda\\w*Texture"},
    {"graphs", NULL, NULL, "cudaGraph[A-Z]"},
    {"this part of the CUDA runtime", NULL, NULL, "cuda[A-Z]"},
};

#define LEFT_OUT "^(cuda(rt|devrt)?|culibos|curand|nvToolsExt)(_static)?$"
#define NVIDIA_HEADERS "thrust/|cub/|cuda/|curand"

// The pattern's first group where it matches, or NULL.
static char *find(const char *text, const char *before, const char *middle, const char *after) {
    if (!middle)
        return NULL;
    g_autofree char *pattern = g_strdup_printf("%s(?:%s)%s", before, middle, after);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static char *missing_header(const char *messages, const char *start) {
    return find(messages, "['\\s](", start, "[\\w./]*)(?:' file not found|: No such file)");
}

static char *missing_function(const char *messages, const char *start) {
    return find(messages, "(?i:undefined) (?:reference to|symbol:) [`']?(", start, "\\w*)");
}

static bool refuse(const char *title, const char *sign, Diagnostics *diagnostics) {
    diagnostics_add(diagnostics, DIAG_UNSUPPORTED, NULL, NOWHERE,
                    "the program needs %s (%s), which gpusim does not support", title, sign);
    return true;
}

bool library_is_wanted(const char *name, Diagnostics *diagnostics) {
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *found = find(name, "^(", parts[i].library, ")");
        g_autofree char *flag = g_strconcat("-l", name, NULL);
        if (found)
            return !refuse(parts[i].title, flag, diagnostics);
    }
    return !g_regex_match_simple(LEFT_OUT, name, G_REGEX_RAW, 0);
}

bool diagnose_unsupported(const char *messages, Diagnostics *diagnostics) {
    // gpusim's own headers say so in words of their own.
    g_autofree char *said = find(messages, "gpusim-unsupported: (", "[^\"\\n\\x1b]+", ")");
    if (said)
        return diagnostics_add(diagnostics, DIAG_UNSUPPORTED, NULL, NOWHERE, "%s", said);
    g_autofree char *nvidias = missing_header(messages, NVIDIA_HEADERS);
    if (nvidias)
        return diagnostics_add(diagnostics, DIAG_UNSUPPORTED, NULL, NOWHERE,
                               "%s is NVIDIA's: it needs nvcc, from a complete CUDA Toolkit",
                               nvidias);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *header = missing_header(messages, parts[i].header);
        g_autofree char *function = missing_function(messages, parts[i].function);
        if (header || function)
            return refuse(parts[i].title, header ? header : function, diagnostics);
    }
    g_autofree char *launch = find(messages, "error.*(",
                                   "kernel launch from __device__|"
                                   "reference to __global__ function '\\w+' in __\\w+__ function",
                                   ")");
    if (launch)
        return refuse("device-side launch", "a kernel that launches a kernel", diagnostics);
    g_autofree char *texture = find(
        messages, "error.*(",
        "texture(?= is not a template)|(?<=no template named ')texture\\b|cudaBindTexture", ")");
    return texture && refuse("textures", texture, diagnostics);
}
