// The rows that the source panel makes of a program's text.
#include "tests/test.h"
#include "viz/frame/listing.h"

static const char *row_text(const GArray *rows, unsigned row) {
    return row < rows->len ? g_array_index(rows, ListingRow, row).text : NULL;
}

TEST(a_semicolon_begins_a_comment_in_assembly_but_not_in_cuda) {
    char *lines[] = {"\t\tfor (;;)  x++; // ever", "#define N 4", NULL};
    g_autoptr(GArray) cuda = listing_new(lines, NULL, "a.cu", NULL, 40);
    CHECK_TEXT(row_text(cuda, 0), "  for (;;) x++; // ever");
    CHECK_TEXT(row_text(cuda, 1), "#define N 4");
    g_autoptr(GArray) assembly = listing_new(lines, NULL, "a.s", NULL, 40);
    CHECK_TEXT(row_text(assembly, 0), "for (");
}

TEST(a_second_file_begins_with_its_name) {
    g_autoptr(Program) program = g_new0(Program, 1);
    program_add_source(program, "a.cu", "int a;");
    int before = program_add_source(program, "b.cuh", "int b;");
    g_autoptr(GArray) rows = listing_new(program->lines, program, program->file, NULL, 40);
    CHECK_TEXT(row_text(rows, before), "b.cuh");
    CHECK_TEXT(row_text(rows, before + 1), "int b;");
}

TEST(an_error_in_a_second_file_follows_its_own_line) {
    g_autoptr(Program) program = g_new0(Program, 1);
    g_autoptr(Diagnostics) errors = diagnostics_new();
    program_add_source(program, "a.cu", "int a;");
    int before = program_add_source(program, "b.cuh", "int b;\nint c;");
    program_diagnose(program, errors, DIAG_FAULT, (Place){before + 1, 0}, "wrong");
    g_autoptr(GArray) rows = listing_new(program->lines, program, program->file, errors, 40);
    CHECK_TEXT(row_text(rows, before + 1), "int b;");
    CHECK_TEXT(row_text(rows, before + 2), "wrong");
}
