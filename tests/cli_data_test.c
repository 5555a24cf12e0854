// --in and --out, as a user meets them.
#include "tests/command.h"
#include "tests/test.h"

// Holds copy.s, whose array A is declared so and is left as it is.
static Scratch *folder_with_copy(const char *declaration) {
    Scratch *folder = scratch_new();
    g_autofree char *source = g_strdup_printf(
        ".param M = 1\n.param N = 1\n.inout A %s = 0\n.launch k grid=1 block=1\n.kernel k\nexit\n",
        declaration);
    scratch_write(folder, "copy.s", source);
    return folder;
}

static Process *copy_text(const char *declaration, const char *text) {
    g_autoptr(Scratch) folder = folder_with_copy(declaration);
    scratch_write(folder, "a.csv", text);
    return gpusim(folder, "run copy.s --arch cpu --in A=a.csv --out A=-");
}

TEST(a_table_reads_the_same_however_it_was_saved) {
    static const char *const tables[] = {
        "1.5,-2\n3000,4\n",
        "1.5\t-2\r\n3000\t4",
        "  1.5   -2\r3000 4\r",
        "1,5;-2\n3.000,0;4\n",
        "\xEF\xBB\xBF\"1.5\",\"-2\"\r\n\"3,000\",\"4\"\r\n,\r\n",
        "sep=;\n1,5;\u22122\n3000;4\n",
        "Run 5, in the morning\n\nx,y\n1.5, -2\n\n3000, 4\n\n",
        "# x y\n1.500000000000000000e+00 -2.000000000000000000e+00\n3e3 4.0 # last\n",
        ",0,1\n0,1.5,-2.0\n1,3000.0,4.0\n",
        "name,x,y\nfirst,1.5,-2\nsecond,3000,4\n",
        "array([[ 1.5e+00, -2.0e+00],\n       [ 3.0e+03,  4.0e+00]], dtype=float32)",
        "A = [1.5 -2; 3000 4];",
        "```csv\n1.5,-2\n3000,4\n```\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autoptr(Process) process = copy_text("f32[M][N]", tables[i]);
        CHECK_TEXT(process->out, "1.5,-2\n3000,4\n");
    }
}

TEST(a_vector_is_a_row_or_a_column) {
    static const char *const tables[] = {"1.5,2.05,3\n", "x\n1.5\n2.05\n3\n", "1,5\n2,05\n3\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autoptr(Process) process = copy_text("f64[N]", tables[i]);
        CHECK_TEXT(process->out, "1.5\n2.05\n3\n");
    }
}

TEST(a_first_row_that_counts_up_is_kept_among_whole_numbers) {
    g_autoptr(Process) process = copy_text("s32[M][N]", "0,1,2\n1,0,1\n");
    CHECK_TEXT(process->out, "0,1,2\n1,0,1\n");
    CHECK_CONTAINS(process->err, "read as numbers");
}

TEST(a_bad_table_is_refused_with_its_place_and_cause) {
    static const char *const cases[][3] = {
        {"f32[M][N]", "1,2\n\n3\n", "row 3 has 1 column, but row 1 has 2"},
        {"f32[M][N]", "1,2\n3,x\n", "row 2, column 2: 'x' is not a number"},
        {"f32[M][N]", "1O,2\n3,4\n", "row 1, column 1: '1O'"},
        {"f32[M][N]", "#N/A,2\n3,4\n", "row 1, column 1: '#N/A'"},
        {"f32[N]", "\uFF11\n2\n", "row 1, column 1"},
        {"f32[M][N]", "1,,2\n3,4,5\n", "row 1, column 2 is empty"},
        {"f32[M][N]", "1,234\t2\n3\t4\n", "decimal comma or a comma for thousands"},
        {"f32[M][N]", "0,1,2\n0.5,1.5,2.5\n", "headings that pandas writes"},
        {"f32[M][N]", "1,2\n3,\"4\n", "a.csv:2: error: a quote"},
        {"f32[M][N]", "1,1e39\n", "column 2: '1e39' does not fit"},
        {"u8[M][N]", "1,2\n256,4\n", "row 2, column 1: '256' does not fit"},
        {"s32[M][N]", "1,2.5\n", "'2.5' does not fit"},
        {"s32[M][N]", "1,nan\n", "'nan' does not fit"},
        {"f32[M][3]", "1,2\n", "has 2 columns, but line 3 of copy.s declares A with 3"},
        {"f32[N]", "1 2\n3 4\n", "one row or one column"},
        {"f32[M][N]", "x,y\n", "no row of numbers"},
        {"f32[M][N]", "\xFF\xD8\xFF", "JPEG"},
        {"f32[M][N]", "\x89PNG\r\n", "damaged"},
        {"f32[M][N]", "\x93NUMPY\1", "damaged"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process = copy_text(cases[i][0], cases[i][1]);
        CHECK_EQUAL(process->status, 2);
        CHECK_CONTAINS(process->err, cases[i][2]);
        CHECK_TEXT(process->out, "");
    }
}

TEST(sizes_follow_the_files_and_must_conform) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.csv", "1,2,3\n4,5,6\n");
    scratch_write(folder, "b.csv", "1\n10\n100\n");
    g_autoptr(Process) good = gpusim(folder, "run matmul.s --in A=a.csv --in B=b.csv --out C=-");
    CHECK_TEXT(good->out, "321\n654\n");
    g_autoptr(Process) bad = gpusim(folder, "run matmul.s --in A=a.csv --in B=a.csv");
    CHECK_EQUAL(bad->status, 2);
    CHECK_CONTAINS(bad->err, "has 2 rows, but B needs K = 3, since a.csv, for A, has 3 columns");
}

static void check_round_trip(const Scratch *folder, const char *program, const char *file) {
    g_autoptr(Process) writer = gpusim(folder, "run %s --out A=%s --json", program, file);
    g_autoptr(Process) reader = gpusim(folder, "run copy.s --in A=%s --json", file);
    const char *written = process_string(writer, "runs.0.outputs.A.sha256");
    REQUIRE(written);
    CHECK_TEXT(process_string(reader, "runs.0.outputs.A.sha256"), written);
}

TEST(outputs_read_back_to_the_same_bits) {
    static const char *const cases[][3] = {
        {"f32", "random(-1, 1) * pow(2, floor(random(-149, 127)))", "a.csv"},
        {"f64", "random(-1, 1) / 3 * pow(2, floor(random(-1070, 1020)))", "a.tsv"},
        {"s32", "j - 1000000*i", "a.txt"},
        {"f32", "j + i/3", "a.csv"}, // its first row looks like headings
        {"f64", "random / 3", "a.npy"},
        {"u8", "random(0, 256)", "a.png"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *declaration = g_strconcat(cases[i][0], "[M][N]", NULL);
        g_autofree char *source =
            g_strdup_printf(".inout A %s[60][70] = %s\n.launch k grid=1 block=1\n.kernel k\nexit\n",
                            cases[i][0], cases[i][1]);
        g_autoptr(Scratch) folder = folder_with_copy(declaration);
        scratch_write(folder, "make.s", source);
        check_round_trip(folder, "make.s", cases[i][2]);
    }
}

TEST(a_computed_nan_infinity_or_minus_zero_reads_back_too) {
    g_autoptr(Scratch) folder = folder_with_copy("f32[N]");
    scratch_write(folder, "make.s",
                  ".out A f32[3]\n.launch k grid=1 block=1\n.kernel k\nmov.f32 r0, 0\n"
                  "div.f32 r1, r0, r0\nst.f32 A[0], r1\ndiv.f32 r1, -1, r0\nst.f32 A[1], r1\n"
                  "mul.f32 r1, r0, -1\nst.f32 A[2], r1\nexit\n");
    check_round_trip(folder, "make.s", "a.csv");
}

TEST(npy_is_converted_from_any_order_and_type) {
    // Big-endian 16-bit integers, by columns.
    static const char header[] = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }\n";
    g_autoptr(GString) file = g_string_new_len("\x93NUMPY\1\0", 8);
    g_string_append_len(file, (char[]){sizeof header - 1, 0}, 2);
    g_string_append(file, header);
    g_string_append_len(file, "\0\1\0\3\xFF\xFE\1\0", 8);
    g_autoptr(Scratch) folder = folder_with_copy("f32[M][N]");
    g_autofree char *path = g_build_filename(folder, "a.npy", NULL);
    REQUIRE(g_file_set_contents(path, file->str, (gssize)file->len, NULL));
    g_autoptr(Process) whole = gpusim(folder, "run copy.s --in A=a.npy --out A=-");
    CHECK_TEXT(whole->out, "1,-2\n3,256\n");
    REQUIRE(g_file_set_contents(path, file->str, (gssize)file->len - 1, NULL));
    g_autoptr(Process) cut = gpusim(folder, "run copy.s --in A=a.npy");
    CHECK_CONTAINS(cut->err, "calls for 8 bytes of data, but it has 7");
}

TEST(a_photo_sets_the_size_of_its_blur) {
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Process) grey = gpusim(folder, "run mandelbrot.s -DM=9 -DN=20 --out Picture=a.png");
    CHECK_EQUAL(grey->status, 0);
    g_autoptr(Process) blur = gpusim(folder, "run blur.s --in image=a.png --json");
    CHECK_EQUAL(blur->status, 0);
    CHECK_BETWEEN(process_number(blur, "runs.1.params.H"), 9, 9);
    CHECK_BETWEEN(process_number(blur, "runs.1.params.W"), 20, 20);
}

TEST(a_failed_run_leaves_an_output_file_as_it_was_but_prints_a_wrong_answer) {
    static const struct {
        const char *arguments;
        int status;
    } cases[] = {{"wrong.s", 1},
                 {"matadd.s --max-instructions 10", 3},
                 {"matadd.s --in A=missing.csv", 2},
                 {"matadd.s --out A=no/a.csv", 2}};
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "c.csv", "old");
    scratch_write(folder, "wrong.s",
                  ".out C s32[1]\n.launch k grid=1 block=1\n.expect C[0] = 1\n.kernel k\nexit\n");
    g_autofree char *path = g_build_filename(folder, "c.csv", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Process) process = gpusim(folder, "run --out C=c.csv %s", cases[i].arguments);
        CHECK_EQUAL(process->status, cases[i].status);
        g_autofree char *text = NULL;
        REQUIRE(g_file_get_contents(path, &text, NULL, NULL));
        CHECK_TEXT(text, "old");
    }
    g_autoptr(Process) look = gpusim(folder, "run wrong.s --out C=-");
    CHECK_EQUAL(look->status, 1);
    CHECK_TEXT(look->out, "0\n");
}

TEST(arrays_beyond_the_cards_memory_are_refused_with_both_sizes) {
    g_autoptr(Process) process = gpusim(NULL, "run matadd.s -DM=32768 -DN=16384 --gpu gtx980");
    CHECK_EQUAL(process->status, 2);
    CHECK_CONTAINS(process->err, "need 6.0");
    CHECK_CONTAINS(process->err, "gtx980 has 4.0");
}
