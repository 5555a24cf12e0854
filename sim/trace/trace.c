// There may be millions of issues, so each instruction's text is made once, and nothing here that
// runs for each issue calls printf.
#include "sim/trace/trace.h"

#include "isa/disassemble.h"
#include "sim/analysis/to_json.h"
#include "sim/analysis/wording.h"

#include <stdlib.h>

enum { INSTRUCTION_WIDTH = 34, UNITS_PER_RUN = 100000 };

struct Trace {
    TraceFormat format;
    const Program *program;
    const Machine *machine;
    GString *out;
    unsigned launch, first_process;
    GPtrArray *texts;  // for each kernel, a list of its instructions' texts
    GPtrArray *tracks; // for each unit, a list of the cycles from which its tracks are free
};

// Every later event starts with a comma, so this first one is there for them to follow.
const char *trace_prologue(TraceFormat format) {
    return format == TRACE_TEXT ? ""
                                : "{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\","
                                  "\"pid\":1,\"args\":{\"name\":\"gpusim: 1 us is 1 cycle\"}}";
}

const char *trace_epilogue(TraceFormat format) {
    return format == TRACE_TEXT ? "" : "\n]}\n";
}

static char *json_literal(const char *text) {
    g_autoptr(json_t) string = text_to_json(text);
    char *dumped = json_dumps(string, JSON_ENCODE_ANY), *copy = g_strdup(dumped);
    free(dumped);
    return copy;
}

static GPtrArray *instruction_texts(const Trace *trace, const Kernel *kernel) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t pc = 0; pc < kernel->length; pc++) {
        g_autoptr(GString) text = g_string_new(NULL);
        disassemble_beside_source(trace->program, kernel, pc, text);
        g_ptr_array_add(texts, trace->format == TRACE_TEXT ? g_strdup(text->str)
                                                           : json_literal(text->str));
    }
    return texts;
}

Trace *trace_begin(TraceFormat format, unsigned index, const Program *program,
                   const Machine *machine, GString *out) {
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.format = format,
                     .program = program,
                     .machine = machine,
                     .out = out,
                     .first_process = (index + 1) * UNITS_PER_RUN,
                     .texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                     .tracks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    bool gpu = machine->arch == ARCH_GPU;
    for (unsigned unit = 0; unit < machine_units(machine); unit++)
        g_ptr_array_add(trace->tracks, g_array_new(false, true, sizeof(uint64_t)));
    if (format == TRACE_TEXT)
        g_string_append_printf(out, "Trace of %s on %s\n%9s%5s%7s%7s%9s%5s  Instruction\n",
                               program->file, machine->name, "Cycle", gpu ? "SM" : "Core", "Block",
                               gpu ? "Warp" : "Thread", "Lanes", "Line");
    return trace;
}

void trace_end(Trace *trace) {
    if (trace->format == TRACE_TEXT)
        g_string_append_c(trace->out, '\n');
    g_ptr_array_unref(trace->texts);
    g_ptr_array_unref(trace->tracks);
    g_free(trace);
}

// A CUDA program adds kernels as it goes.
static const char *text_of(const Trace *trace, const Sighting *sighting) {
    while (trace->texts->len <= sighting->kernel)
        g_ptr_array_add(trace->texts,
                        instruction_texts(trace, &trace->program->kernels[trace->texts->len]));
    const GPtrArray *texts = trace->texts->pdata[sighting->kernel];
    return texts->pdata[sighting->pc];
}

static void append_mask(GString *out, uint32_t mask) {
    for (int shift = 28; shift >= 0; shift -= 4)
        g_string_append_c(out, "0123456789abcdef"[mask >> shift & 15]);
}

static void append_column(GString *out, uint64_t value, int width) {
    g_string_append_c(out, ' ');
    append_number(out, value, width - 1);
}

static void add_line(Trace *trace, const Sighting *sighting) {
    GString *out = trace->out;
    if (sighting->launch != trace->launch && trace->program->launch_count > 1)
        g_string_append_printf(out, "Launch %u: %s\n", sighting->launch,
                               trace->program->kernels[sighting->kernel].name);
    trace->launch = sighting->launch;
    append_number(out, sighting->cycle, 9);
    append_column(out, sighting->unit, 5);
    append_column(out, sighting->block, 7);
    append_column(out, trace->machine->arch == ARCH_GPU ? sighting->warp : sighting->first_thread,
                  7);
    g_string_append_c(out, ' ');
    append_mask(out, sighting->lanes);
    append_column(out, sighting->line, 5);
    g_string_append(out, "  ");
    size_t remarks = out->len + INSTRUCTION_WIDTH;
    g_string_append(out, text_of(trace, sighting));
    size_t bare = out->len;
    do
        g_string_append_c(out, ' ');
    while (out->len < remarks);
    remarks = out->len;
    sighting_write_remarks(sighting, out);
    g_string_truncate(out, out->len == remarks ? bare : out->len);
    g_string_append_c(out, '\n');
}

static void add_name(const Trace *trace, const char *what, unsigned unit, unsigned thread,
                     const char *name) {
    g_autofree char *literal = json_literal(name);
    g_string_append_printf(
        trace->out,
        ",\n{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":%s}}", what,
        trace->first_process + unit, thread, literal);
}

// Tracks count from 1, since Perfetto takes thread 0 for the idle one.
static void add_track(const Trace *trace, unsigned unit, GArray *tracks) {
    bool gpu = trace->machine->arch == ARCH_GPU;
    g_array_set_size(tracks, tracks->len + 1);
    if (tracks->len == 1) {
        g_autofree char *name = g_strdup_printf("%s on %s, %s %u", trace->program->file,
                                                trace->machine->name, gpu ? "SM" : "core", unit);
        add_name(trace, "process_name", unit, 1, name);
    }
    add_name(trace, "thread_name", unit, tracks->len,
             words("%s %u", gpu ? "warp slot" : "in flight", tracks->len - 1).text);
}

static void append_field(GString *out, const char *lead, uint64_t value) {
    g_string_append(out, lead);
    append_number(out, value, 0);
}

// Leaves the event open after "name":.
static void begin_slice(const Trace *trace, unsigned unit, unsigned track, uint64_t cycle,
                        uint64_t cycles) {
    append_field(trace->out, ",\n{\"ph\":\"X\",\"pid\":", trace->first_process + unit);
    append_field(trace->out, ",\"tid\":", track + 1);
    append_field(trace->out, ",\"ts\":", cycle);
    append_field(trace->out, ",\"dur\":", cycles);
    g_string_append(trace->out, ",\"name\":");
}

// A CPU's instructions overlap, so each takes the first track that is free.
static void begin_cpu_slice(const Trace *trace, const Sighting *sighting, GArray *tracks) {
    uint64_t start = sighting->stages[STAGE_FETCH], end = sighting->stages[STAGE_FINISH] + 1;
    unsigned track = 0;
    while (track < tracks->len && g_array_index(tracks, uint64_t, track) > start)
        track++;
    if (track == tracks->len)
        add_track(trace, sighting->unit, tracks);
    g_array_index(tracks, uint64_t, track) = end;
    begin_slice(trace, sighting->unit, track, start, end - start);
}

// A warp's stall is its scheduler's empty slots just before the issue, so it overlaps no other.
static void begin_gpu_slice(const Trace *trace, const Sighting *sighting, GArray *tracks) {
    while (tracks->len <= sighting->slot)
        add_track(trace, sighting->unit, tracks);
    if (sighting->stalled) {
        begin_slice(trace, sighting->unit, sighting->slot, sighting->cycle - sighting->stalled,
                    sighting->stalled);
        g_string_append_c(trace->out, '"');
        g_string_append(trace->out, stall_info(sighting->stall)->meaning);
        g_string_append(trace->out, "\",\"cat\":\"stall\"}");
    }
    begin_slice(trace, sighting->unit, sighting->slot, sighting->cycle, 1);
}

static void add_event(const Trace *trace, const Sighting *sighting) {
    GString *out = trace->out;
    (trace->machine->arch == ARCH_GPU ? begin_gpu_slice : begin_cpu_slice)(
        trace, sighting, trace->tracks->pdata[sighting->unit]);
    g_string_append(out, text_of(trace, sighting));
    append_field(out, ",\"cat\":\"issue\",\"args\":{\"line\":", sighting->line);
    append_field(out, ",\"launch\":", sighting->launch);
    append_field(out, ",\"block\":", sighting->block);
    append_field(out, ",\"thread\":", sighting->first_thread);
    g_string_append(out, ",\"lanes\":\"");
    append_mask(out, sighting->lanes);
    g_string_append(out, "\",\"remarks\":\"");
    sighting_write_remarks(sighting, out);
    g_string_append(out, "\"}}");
}

void trace_add(Trace *trace, const Sighting *sighting) {
    if (trace->format == TRACE_TEXT)
        add_line(trace, sighting);
    else
        add_event(trace, sighting);
}
