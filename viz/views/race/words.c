// What the Race view says.
#include "viz/session/transport.h"
#include "viz/views/race/race.h"

#include <math.h>
#include <string.h>

enum { LONGEST_CAPTION = 220, MOST_NAMES = 3 };

Words race_place(Dim3 size, uint64_t index) {
    g_autoptr(GString) text = g_string_new(NULL);
    describe_place(size, index, text);
    return words("%s", text->str);
}

Words race_element(const Array *array, uint64_t index) {
    g_autoptr(GString) text = g_string_new(NULL);
    array_format_element(array, index, text);
    return words("%s", text->str);
}

// "A and B", or "5 arrays".
static Words name_arrays(const Program *program, bool (*wanted)(const Array *)) {
    const char *names[MOST_NAMES];
    unsigned count = 0;
    for (const Array *array = program->arrays; array < program->arrays + program->array_count;
         array++)
        if (wanted(array) && ++count <= MOST_NAMES)
            names[count - 1] = array->name;
    switch (count) {
    case 1: return words("%s", names[0]);
    case 2: return words("%s and %s", names[0], names[1]);
    case 3: return words("%s, %s and %s", names[0], names[1], names[2]);
    default: return words_plural(count, "array");
    }
}

static Words name_launch(const Side *side) {
    unsigned launches = side->program->launch_count;
    return launches == 1
               ? words("the kernel")
               : words("%s (%s of %s)", side_kernel(side)->name,
                       words_count(side->moment.launch + 1).text, words_count(launches).text);
}

static Words finish_time(const Standing *standing) {
    return words_time(standing->ending ? run_result(standing->ending->outcome.run)->total_seconds
                                       : side_end_seconds(standing->side));
}

Words race_status(const Standing *standing) {
    const Side *side = standing->side;
    if (standing->failed)
        return words("Stopped: it cannot finish");
    if (side->moment.phase == PHASE_KERNEL && !side->moment.cycle)
        return words("Ready to run");
    switch (side->moment.phase) {
    case PHASE_COPY_IN:
        return words("Copying %s to the GPU", name_arrays(side->program, array_is_input).text);
    case PHASE_LAUNCH: return words("Launching %s", name_launch(side).text);
    case PHASE_KERNEL: return words("Running %s", name_launch(side).text);
    case PHASE_COPY_OUT:
        return words("Copying back: %s", name_arrays(side->program, array_is_output).text);
    case PHASE_DONE: break;
    }
    bool wrong = standing->ending && standing->ending->outcome.expects == VERDICT_FAILED;
    return words("Finished in %s%s", finish_time(standing).text,
                 wrong ? ", with the wrong answer" : "");
}

void race_write_author(const Side *side, const FirstWrite *write, GString *out) {
    const Launch *launch = &side->program->launches[write->launch];
    if (dim3_volume(launch->grid) * dim3_volume(launch->block) == 1)
        g_string_append(out, "the only thread,");
    else
        g_string_append_printf(out, "thread %s of block %s,",
                               race_place(launch->block, write->thread).text,
                               race_place(launch->grid, write->block).text);
    if (side->machine->arch == ARCH_GPU)
        g_string_append_printf(out, " in warp %u on SM %u", write->thread / side_warp_size(side),
                               write->unit);
    else
        g_string_append_printf(out, " on core %u", write->unit);
    if (side->program->launch_count > 1)
        g_string_append_printf(out, ", in launch %s (%s)", words_count(write->launch + 1).text,
                               side->program->kernels[launch->kernel].name);
}

static void write_running(const Standing *standing, GString *out) {
    const Side *side = standing->side;
    if (!side->moment.cycle || standing->work_share == 1) {
        g_string_append(out, side->moment.cycle ? "has just run its last instruction"
                                                : "is ready to start");
        return;
    }
    if (!standing->threads)
        g_string_append(out, "has no thread running just now");
    else if (side->machine->arch == ARCH_GPU)
        g_string_append_printf(out, "has %s under way",
                               words_plural(standing->threads, "thread").text);
    else
        g_string_append_printf(out, "runs %s at a time",
                               words_plural(standing->threads, "thread").text);
    if (standing->work_share > 0)
        g_string_append_printf(out, ", and has done %s of its work",
                               words_percent(standing->work_share).text);
}

static void write_standing(const Session *session, const Standing *standing, GString *out) {
    const Side *side = standing->side;
    g_string_append_printf(out, "%s ", side_subject(session, side).text);
    if (standing->failed)
        g_string_append(out, "has stopped, and cannot finish");
    else if (standing->done)
        g_string_append_printf(out, "finished in %s", finish_time(standing).text);
    else if (standing->running)
        write_running(standing, out);
    else if (side->moment.phase == PHASE_COPY_IN)
        g_string_append_printf(out, "must wait for %s to be copied into GPU memory",
                               name_arrays(side->program, array_is_input).text);
    else if (side->moment.phase == PHASE_LAUNCH)
        g_string_append_printf(
            out, "waits for the launch of %s, which takes %s", name_launch(side).text,
            words_time(machine_launch_seconds(side->machine, side->moment.launch)).text);
    else
        g_string_append_printf(out, "has its answer, but must still copy back %s",
                               name_arrays(side->program, array_is_output).text);
    g_string_append(out, ". ");
}

// The report's sentences, for as long as they fit.
static void write_verdict(const char *verdict, GString *out) {
    g_autoptr(GString) text = g_string_new(verdict);
    while (g_string_replace(text, "  ", " ", 0))
        continue;
    g_string_replace(text, " us", " µs", 0);
    g_auto(GStrv) sentences = g_strsplit(text->str, "\n", 0);
    for (char **sentence = sentences; *sentence && **sentence; sentence++)
        if (!out->len || out->len + strlen(*sentence) < LONGEST_CAPTION)
            g_string_append_printf(out, "%s ", *sentence);
}

static void write_selection(const Side *side, Overlay overlay, GString *out) {
    const Array *array = &side->program->arrays[side->focus.array];
    const FirstWrite *write = race_first_write(side, side->focus.array, side->focus.element);
    if (!write) {
        g_string_append_printf(out, "No thread %s %s.",
                               survey_ending(side_survey(side)) ? "writes" : "has written",
                               race_element(array, (uint64_t)side->focus.element).text);
        return;
    }
    g_string_append_printf(out, "%s %s first written by ", race_element(array, write->element).text,
                           write->after_cycle <= side_cycle(side) ? "was" : "will be");
    race_write_author(side, write, out);
    g_string_append_printf(out, ", at %s.",
                           words_time(survey_seconds(side_survey(side), write->after_cycle)).text);
    if (overlay != OVERLAY_NUMBERS || array->elements == 1 || side->program->launch_count > 1)
        return;
    bool block = race_marks_block(side, write), warp = race_marks_warp(side, write);
    if (block || warp)
        g_string_append_printf(out, " The shading marks its %s.",
                               !warp   ? "block"
                               : block ? "block and, more strongly, its warp"
                                       : "warp");
}

// Of the launch that first writes the array on show.
static bool write_overlay(const Side *side, Overlay overlay, GString *out) {
    const FirstWrite *write = race_first_write(side, race_main_array(side), 0);
    if (!write)
        return false;
    const Launch *launch = &side->program->launches[write->launch];
    uint64_t threads = dim3_volume(launch->block), blocks = dim3_volume(launch->grid);
    bool gpu = side->machine->arch == ARCH_GPU;
    if (overlay == OVERLAY_UNITS)
        g_string_append_printf(
            out,
            "An element has the colour of the %s that first writes it. The grid "
            "has %s for %s, and a block runs from start to end on one of them.",
            gpu ? "SM" : "core", words_plural(blocks, "block").text,
            words_plural(machine_units(side->machine), gpu ? "SM" : "core").text);
    else if (overlay == OVERLAY_WARPS && gpu)
        g_string_append_printf(
            out,
            "Colours are blocks, and light and dark are their warps. A block of %s makes %s of up "
            "to %u, and a warp's threads share each instruction.",
            words_plural(threads, "thread").text,
            words_plural(divide_up(threads, side_warp_size(side)), "warp").text,
            side_warp_size(side));
    else
        g_string_append_printf(out,
                               "An element has the colour of the block that first writes it. The "
                               "grid is %s of %s: %s in all.",
                               words_plural(blocks, "block").text,
                               words_plural(threads, "thread").text,
                               words_plural(blocks * threads, "thread").text);
    return true;
}

void race_write_caption(Ui *ui, GString *out) {
    const RaceState *race = ui->state;
    const Side *side = session_side(ui->session);
    Overlay overlay = race_overlay(ui->session);
    if (side->focus.element != NONE)
        write_selection(side, overlay, out);
    else if (overlay != OVERLAY_NUMBERS && write_overlay(side, overlay, out))
        return;
    else if (race_is_over(race))
        write_verdict(race->verdict, out);
    else
        for (unsigned i = 0; i < race->count; i++)
            write_standing(ui->session, &race->standings[i], out);
    g_string_truncate(out, strlen(g_strchomp(out->str)));
}
