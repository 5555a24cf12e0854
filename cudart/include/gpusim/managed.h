// Tells the runtime where the host copies of __managed__ variables lie, before they are registered.
#pragma once

#ifndef __CUDA_ARCH__
extern "C" {
#ifdef __APPLE__
extern char __start_gpusim_managed[] __asm__("section$start$__DATA$gpusim_managed");
extern char __stop_gpusim_managed[] __asm__("section$end$__DATA$gpusim_managed");
#else
// The section takes no room in the file, however large its arrays.
asm(".pushsection gpusim_managed, \"aw\", %nobits\n.popsection");

// The linker defines these, unless it drops the section as empty.
extern char __start_gpusim_managed[] __attribute__((weak, visibility("hidden")));
extern char __stop_gpusim_managed[] __attribute__((weak, visibility("hidden")));
#endif
void __gpusimManagedShadows(void *begin, void *end) __attribute__((weak));
}

__attribute__((constructor(101))) static void gpusim_announce_managed() {
    if (+__start_gpusim_managed != +__stop_gpusim_managed)
        __gpusimManagedShadows(__start_gpusim_managed, __stop_gpusim_managed);
}
#endif
