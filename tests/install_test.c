// Installs this build into a scratch folder, where it stands as if its prefix had been moved.
#include "tests/cuda_course.h"
#include "tests/links.h"

#define STAGE "a stage"

static bool make(const Scratch *folder, const char *target) {
    g_autofree char *build = g_path_get_dirname(GPUSIM_PROGRAM), *quoted = g_shell_quote(build);
    g_autoptr(Process) process = course_shell(
        folder, "MAKEFLAGS= make -s -C %s %s DESTDIR=\"$PWD/" STAGE "\"", quoted, target);
    return CHECK_TEXT(process->status ? process->err : "", "");
}

// The paths of the installed files that pass a test of find's, a line each.
static char *find(const Scratch *folder, const char *test) {
    g_autoptr(Process) process = course_shell(folder, "find \"$PWD/" STAGE "\" -type f %s", test);
    CHECK_EQUAL(process->status, 0);
    return g_strchomp(g_steal_pointer(&process->out));
}

static void check_cuda(const Scratch *folder, const char *program) {
    scratch_write(folder, "k.cu",
                  "#include <cstdio>\n"
                  "__global__ void k() { printf(\"thread %d\\n\", threadIdx.x); }\n"
                  "int main() { k<<<1, 2>>>(); return cudaDeviceSynchronize(); }\n");
    g_autofree char *quoted = g_shell_quote(program);
    g_autoptr(Process) process = course_shell(
        folder, "%s cc --compiler clang -v k.cu 2>&1 && GPUSIM_FLAGS='--code ptx' ./a.out", quoted);
    CHECK_EQUAL(process->status, 0);
    CHECK_CONTAINS(process->out, "/" STAGE "/");
    CHECK_CONTAINS(process->out, "thread 0\nthread 1\n");
}

TEST(an_installed_tree_is_whole_holds_no_solutions_and_can_be_moved_and_removed) {
    if (!course_can_build("clang"))
        return;
    g_autoptr(Scratch) folder = scratch_new();
    REQUIRE(make(folder, "install"));
    g_autofree char *program = find(folder, "-name gpusim -perm -u+x");
    check_cuda(folder, program);

    g_autofree char *readme = find(folder, "-name README.md"), *top = g_path_get_dirname(readme);
    check_manual_links(top);
    g_autofree char *solutions = find(folder, "-path '*/solution/*'");
    CHECK_TEXT(solutions, "");

    REQUIRE(make(folder, "uninstall"));
    g_autofree char *left = find(folder, "");
    CHECK_TEXT(left, "");
}
