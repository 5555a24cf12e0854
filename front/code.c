#include "front/code.h"

#include "front/cuda/machine_code.h"
#include "isa/ptx/write.h"
#include "sim/ini.h"

bool code_read(const char *text, const Machine *gpu, Code *code, Diagnostics *diagnostics) {
    int choice = ini_choice(text, "ptx sass written");
    if (choice < 0)
        return refuse_usage(diagnostics, "--code must be ptx, sass or written, not '%s'", text);
    *code = (Code)choice;
    if (*code == CODE_SASS && gpu->gpu.warp_size != PTX_WARP_SIZE)
        return refuse_usage(diagnostics, "--code sass needs warps of %d lanes, and %s has %u",
                            PTX_WARP_SIZE, gpu->name, gpu->gpu.warp_size);
    return *code != CODE_SASS || machine_code_has_tools(false, diagnostics);
}

static bool prefers_sass(const Machine *gpu) {
    return gpu->gpu.code == CODE_SASS && gpu->gpu.warp_size == PTX_WARP_SIZE;
}

bool code_for_cuda(const Options *options, const Machine *gpu, Code *code,
                   Diagnostics *diagnostics) {
    const char *text = option_text(options, OPTION_CODE, NULL);
    bool for_timing = !(options->given & TAKES(CHECK)) &&
                      ini_choice(option_text(options, OPTION_TIMING, "auto"), "off") < 0;
    *code = for_timing && prefers_sass(gpu) ? CODE_SASS : CODE_PTX;
    return !text || (code_read(text, gpu, code, diagnostics) &&
                     (*code != CODE_WRITTEN ||
                      refuse_usage(diagnostics, "--code written is for a .s file; a CUDA "
                                                "program runs from ptx or sass")));
}

Code code_to_compare(const Machine *gpu, Reply *reply) {
    g_autoptr(Diagnostics) lack = diagnostics_new();
    if (prefers_sass(gpu) && machine_code_has_tools(true, lack))
        return CODE_SASS;
    if (reply && lack->len)
        reply_note(reply, "a .s file runs as written, not as the card ran it, since %s",
                   ((const Diagnostic *)lack->pdata[0])->message);
    return CODE_WRITTEN;
}
