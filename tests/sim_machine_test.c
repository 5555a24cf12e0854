// Machine files: what they accept, what they refuse, and what they say of themselves.
#include "sim/bundle.h"
#include "sim/machine_keys.h"
#include "tests/command.h"
#include "tests/test.h"

#include <string.h>

#define EDU_GPU "[machine]\nextends = edu-gpu\n[gpu]\n"

// Returns the diagnostics as a user would see them: empty if it loaded.
static char *load_file(const Scratch *folder, const char *name, Machine *machine) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    *machine = (Machine){0};
    bool loaded = machine_load(path, ARCH_BOTH, machine, diagnostics);
    CHECK_EQUAL(loaded, diagnostics->len == 0);
    GString *said = g_string_new(NULL);
    for (unsigned i = 0; i < diagnostics->len; i++)
        diagnostic_format(diagnostics->pdata[i], said);
    return g_string_free(said, false);
}

static char *try_text(const char *text, Machine *machine) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "mine.ini", text);
    return load_file(folder, "mine.ini", machine);
}

static Machine from_text(const char *text) {
    Machine machine;
    g_autofree char *said = try_text(text, &machine);
    CHECK_TEXT(said, "");
    return machine;
}

static Machine bundled(const char *name) {
    Machine machine;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Source) source = bundle_open(BUNDLE_MACHINES, name);
    REQUIRE(machine_read(source, &machine, diagnostics));
    return machine;
}

static GString *as_text(const Machine *machine) {
    GString *text = g_string_new(NULL);
    machine_write(machine, text);
    return text;
}

TEST(every_bundled_machine_loads_back_equal_from_what_show_writes) {
    g_auto(GStrv) names = bundle_names(BUNDLE_MACHINES);
    for (char **name = names; *name; name++) {
        Machine machine = bundled(*name);
        g_autoptr(GString) text = as_text(&machine);
        Machine copy = from_text(text->str);
        CHECK(machine_keys_equal(&machine, &copy));
        CHECK_TEXT(copy.description, machine.description);
        CHECK_EQUAL(copy.origin, machine.origin);
        CHECK(!copy.modified && !machine.modified);
    }
}

TEST(a_real_number_is_written_to_its_last_bit) {
    Machine machine = from_text(EDU_GPU "clock_mhz = 0.30000000000000004\n");
    g_autoptr(GString) text = as_text(&machine);
    CHECK(from_text(text->str).clock_mhz == 0.1 + 0.2);
}

TEST(a_file_as_people_type_it_means_the_same) {
    Machine machine =
        from_text("\xEF\xBB\xBF; mine\r\n[ Machine ] # head\r\nEXTENDS=\"edu-gpu.ini\"\r\n"
                  "description = C# course; week 2 ; not this\r\n\r\n  [GPU]\r\n"
                  "\tSMs\t=\t7;seven\r\nPinned = YES # too\r\nscheduler = Round_Robin");
    CHECK_TEXT(machine.name, "mine");
    CHECK_TEXT(machine.description, "C# course; week 2");
    CHECK_EQUAL(machine.gpu.sms, 7);
    CHECK(machine.gpu.pinned);
    CHECK_EQUAL(machine.gpu.scheduling, SCHEDULE_ROUND_ROBIN);
    CHECK_EQUAL(machine.gpu.max_warps, bundled("edu-gpu").gpu.max_warps);
}

TEST(a_bad_file_is_refused_by_name_and_line) {
    const char *cases[][2] = {
        {"", "needs a [cpu] or [gpu] section"},
        {"sms = 4", ":1: error: sms needs a [section] above it"},
        {"[gpu]\nsms: 4", ":2: error: expected 'key = value'"},
        {"[gpus]", ":1: error: there is no section 'gpus'; did you mean 'gpu'?"},
        {"[gpu]\n[cpu]", ":2: error: a file describes one machine"},
        {"[gpu]\nsms = 4", "these keys need a value: clock_mhz, schedulers, "},
        {"[machine]\nnew = 1\nformat = 2\n[tpu]", ":3: error: this gpusim reads format 1, not '2'"},
        {"[machine]\nextend = h100", "did you mean 'extends'?"},
        {"[machine]\nsms = 4", "it belongs under [cpu] or [gpu]"},
        {"[machine]\nextends = h10", ":2: error: cannot extend that"},
        {"[machine]\nextends = h100\norigin = guess", ":3: error: origin must be"},
        {"[machine]\nextends = edu-cpu\n[gpu]", "extends edu-cpu, which is a CPU"},
        {EDU_GPU "origin = teaching", "origin belongs under [machine]"},
        {EDU_GPU "smz = 4", ":4: error: a GPU has no key 'smz'; did you mean 'sms'?"},
        {EDU_GPU "sms = 4\nSMS = 4", ":5: error: sms is already set on line 4"},
        {EDU_GPU "sms = 2.5", "sms must be a whole number from 1 to 1024, not '2.5'"},
        {EDU_GPU "sms =", "not ''"},
        {EDU_GPU "clock_mhz = nan", "clock_mhz must be a number"},
        {EDU_GPU "clock_mhz = 1,5", "without commas"},
        {EDU_GPU "l2_kib = 4 MiB", "not '4 MiB'"},
        {EDU_GPU "warp_size = 24", "a power of two from 1 to 32"},
        {EDU_GPU "pinned = maybe", "on or off"},
        {EDU_GPU "scheduler = fifo", "round-robin, greedy-then-oldest or oldest-block"},
        {EDU_GPU "line_bytes = 32\nsector_bytes = 64", "must be 1 to 8 sectors"},
        {EDU_GPU "line_bytes = 256\nsector_bytes = 16", "must be 1 to 8 sectors"},
        {EDU_GPU "l1_kib = 1\nl1_ways = 64", "l1_kib = 1 cannot hold one set"},
        {EDU_GPU "l2_kib = 16\nl2_slices = 1024", "in each of its l2_slices"},
        {EDU_GPU "l2_slices = 4\ndram_channels = 3", "a multiple of dram_channels = 3"},
        {EDU_GPU "shared_kib = 8\nshared_block_kib = 9", "cannot exceed shared_kib"},
        {EDU_GPU "l1_kib = 32\nshared_kib = 512\nl1_includes_shared = on", "less than shared_kib"},
        {EDU_GPU "sms = 1024\nregisters = 1048576", "the limit is 2048 MiB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Machine machine;
        g_autofree char *said = try_text(cases[i][0], &machine);
        CHECK_CONTAINS(said, cases[i][1]);
    }
}

TEST(a_cache_needs_its_keys_only_once_it_is_switched_on) {
    Machine full = bundled("edu-gpu");
    g_autoptr(GString) text = as_text(&full);
    g_string_replace(text, "\nl1_", "\n; l1_", 0);
    g_string_replace(text, "\nl2_", "\n; l2_", 0);
    Machine machine = from_text(text->str);
    CHECK_EQUAL(machine.l1.kib + machine.l2.kib, 0);
    g_autoptr(GString) written = as_text(&machine);
    CHECK_EQUAL(from_text(written->str).gpu.sms, full.gpu.sms);

    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    CHECK(machine_set(&machine, "l1_kib", "16", diagnostics));
    REQUIRE(!machine_validate(&machine, diagnostics));
    CHECK_CONTAINS(((Diagnostic *)diagnostics->pdata[0])->message,
                   "need a value: l1_ways, l1_latency_cycles, l1_includes_shared");
}

TEST(extends_looks_beside_the_file_and_a_file_that_names_itself_gets_the_bundled_one) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "course/edu-gpu.ini", EDU_GPU "sms = 9\n");
    scratch_write(folder, "course/week2.ini", EDU_GPU "schedulers = 3\n");
    Machine machine;
    g_autofree char *said = load_file(folder, "course/week2", &machine);
    CHECK_TEXT(said, "");
    CHECK_EQUAL(machine.gpu.sms, 9);
    CHECK_EQUAL(machine.gpu.schedulers, 3);
}

TEST(files_that_extend_each_other_are_refused) {
    g_autoptr(Scratch) folder = scratch_new();
    scratch_write(folder, "a.ini", "[machine]\nextends = b\n");
    scratch_write(folder, "b.ini", "[machine]\nextends = ./a.ini\n");
    Machine machine;
    g_autofree char *said = load_file(folder, "a.ini", &machine);
    CHECK_CONTAINS(said, "a.ini extend itself");
}

TEST(a_changed_card_is_never_reported_as_the_real_one) {
    CHECK(!from_text("[machine]\nextends = h100\n[gpu]\nsms = 132").modified);
    CHECK(from_text("[machine]\nextends = h100\ndescription = half\n[gpu]\nsms = 66").modified);
    CHECK(!from_text("[machine]\nextends = h100\ndescription = another card\norigin = data-sheet\n"
                     "[gpu]\nsms = 114")
               .modified);

    Machine machine = bundled("h100");
    g_autoptr(GString) copy = as_text(&machine);
    CHECK_EQUAL(g_string_replace(copy, "sms = 132", "sms = 66", 0), 1);
    CHECK(from_text(copy->str).modified);

    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    CHECK(machine_set(&machine, "sms", "132", diagnostics) && !machine.modified);
    CHECK(machine_set(&machine, "sms", "66", diagnostics) && machine.modified);
    g_strlcpy(machine.description, "half", sizeof machine.description);
    g_autoptr(GString) changed = as_text(&machine);
    CHECK(from_text(changed->str).modified);
}

TEST(the_manual_has_a_true_row_for_every_key) {
    g_autofree char *manual = NULL;
    REQUIRE(g_file_get_contents(SOURCE_DIR "/docs/machines.md", &manual, NULL, NULL));
    g_autoptr(GString) table = g_string_new("| Key | Of | Values | Meaning |\n|---|---|---|---|\n");
    for (unsigned i = 0; i < machine_key_count; i++) {
        const MachineKey *key = &machine_keys[i];
        g_string_append_printf(table, "| `%s` | %s | ", key->name,
                               key->arch == ARCH_BOTH ? "both" : arch_title(key->arch));
        machine_key_describe(key, table);
        g_string_append_printf(table, " | %s |\n", key->meaning);
    }
    if (!CHECK(g_str_has_suffix(manual, table->str)))
        g_print("docs/machines.md should end with:\n%s", table->str);
}
