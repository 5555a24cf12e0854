// NOLINTNEXTLINE(bugprone-reserved-identifier): it gives program_invocation_name
#define _GNU_SOURCE
#include "front/self.h"

#ifdef __APPLE__
#include <limits.h>
#include <mach-o/dyld.h>
#include <stdlib.h>

const char *self_path(void) {
    static _Thread_local char path[PATH_MAX];
    _NSGetExecutablePath(path, &(uint32_t){sizeof path});
    return path;
}

const char *self_name(void) {
    return getprogname();
}
#else
#include <errno.h>

const char *self_path(void) {
    return "/proc/self/exe";
}

const char *self_name(void) {
    return program_invocation_name;
}
#endif
