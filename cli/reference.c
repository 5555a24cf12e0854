#include "cli/reference.h"

#include "cuda_ref/card_machine.h"
#include "front/load.h"
#include "front/stream.h"
#include "isa/text.h"
#include "sim/analysis/report.h"
#include "sim/ini.h"

#include <math.h>
#include <string.h>

#define DEFAULT_CARD "h100"

static bool read_recording(const Source *source, Reference *reference, Diagnostics *diagnostics) {
    reference->shipped = source->bundled;
    reference->recording = recording_read(source, diagnostics);
    return reference->recording != NULL;
}

static bool refuse_unrecorded(const char *what, Diagnostics *diagnostics) {
    g_auto(GStrv) names = bundle_names(BUNDLE_RECORDINGS);
    g_autofree char *list = g_strjoinv(", ", names);
    diagnostics_add(diagnostics, DIAG_MISSING, NULL, NOWHERE,
                    "there is no GPU here, and no recording of %s; --measured takes a file from "
                    "--save, or one of: %s",
                    what, list);
    return false;
}

static bool open_shipped(const char *name, Reference *reference, Diagnostics *diagnostics) {
    g_autoptr(Source) source = bundle_open(BUNDLE_RECORDINGS, name);
    return source ? read_recording(source, reference, diagnostics)
                  : refuse_unrecorded(name, diagnostics);
}

static bool open_named(const char *name, Reference *reference, Diagnostics *diagnostics) {
    g_autoptr(Source) source = source_open(BUNDLE_RECORDINGS, name, NULL, diagnostics);
    return source && read_recording(source, reference, diagnostics);
}

// --save adds to a recording of the same card, and replaces nothing else.
static bool resume_recording(Reference *reference, Diagnostics *diagnostics) {
    const CardProperties *card = card_properties(reference->card);
    Source source = {.path = (char *)reference->save};
    g_autofree char *text = source.text = text_read(source.path, MAX_RECORDING_BYTES, diagnostics);
    if (!text)
        return false;
    if (!*text)
        reference->recording = recording_new(card);
    else if (!read_recording(&source, reference, diagnostics))
        return false;
    const CardProperties *earlier = &reference->recording->card;
    return (strcmp(earlier->name, card->name) == 0 && earlier->sms == card->sms) ||
           refuse_usage(diagnostics,
                        "%s is a recording of %s with %d SMs, and this is %s with %d; save to "
                        "another file",
                        source.path, earlier->name, earlier->sms, card->name, card->sms);
}

static bool open_card(Reference *reference, Diagnostics *diagnostics) {
    const char *save = reference->save;
    reference->card = card_open(diagnostics);
    if (!reference->card || (save && !stream_can_create(save, diagnostics)))
        return false;
    if (save && g_file_test(save, G_FILE_TEST_IS_REGULAR))
        return resume_recording(reference, diagnostics);
    reference->recording = recording_new(card_properties(reference->card));
    return true;
}

// Having no driver is usual. One that answers with an error may be hiding a card.
static void mind_failing_driver(Reply *reply) {
    g_autoptr(Diagnostics) why = diagnostics_new();
    g_autoptr(Card) card = card_open(why);
    const char *message = card ? "" : ((Diagnostic *)why->pdata[0])->message;
    if (strstr(message, "CUDA_ERROR_"))
        reply_note(reply, "no card is used, since %s", message);
}

static bool open_measurements(const Options *options, Reference *reference, Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    const char *measured = option_text(options, OPTION_MEASURED, NULL);
    if (measured && reference->save)
        return refuse_usage(diagnostics, "--save records a card, so it cannot go with --measured");
    if (measured)
        return open_named(measured, reference, diagnostics);
    if (reference->save || card_present())
        return open_card(reference, diagnostics);
    mind_failing_driver(reply);
    return open_shipped(options->given & TAKES(GPU) ? reference->machine.name : DEFAULT_CARD,
                        reference, diagnostics);
}

static bool simulate_the_card(Reference *reference, Reply *reply) {
    const CardProperties *card = &reference->recording->card;
    if (!card_machine(card, &reference->machine, reply->diagnostics))
        return false;
    if (reference->machine.origin != ORIGIN_CALIBRATED && !reference->shipped)
        reply_note(reply,
                   "%s is uncalibrated, so its times rest on %s; 'gpusim calibrate' measures the "
                   "card, and writes a machine for --gpu",
                   card->name,
                   card_preset(card) ? "its data sheet" : "what it reports and on similar cards");
    return true;
}

static void mind_other_card(const Reference *reference, Reply *reply) {
    const CardProperties *card = &reference->recording->card;
    const Machine *machine = &reference->machine;
    if (!*machine->file && g_strcmp0(card_preset(card), machine->name) != 0)
        reply_note(reply, "%s is not a model of the card that was measured, %s", machine->name,
                   card->name);
}

static bool options_suit(const Options *options, Diagnostics *diagnostics) {
    const char *stray = first_setting(ARCH_CPU, options);
    if (stray)
        return refuse_usage(diagnostics, "--set %s does not apply, since no CPU runs", stray);
    return ini_choice(option_text(options, OPTION_TIMING, "auto"), "off") < 0 ||
           refuse_usage(diagnostics, "--timing off leaves no time to set against the card's");
}

Reference *reference_open(const Options *options, Reply *reply) {
    Diagnostics *diagnostics = reply->diagnostics;
    const char *gpu = option_text(options, OPTION_GPU, NULL);
    g_autoptr(Reference) reference = g_new0(Reference, 1);
    reference->save = option_text(options, OPTION_SAVE, NULL);
    if (!options_suit(options, diagnostics) ||
        (gpu && !machine_load(gpu, ARCH_GPU, &reference->machine, diagnostics)) ||
        !open_measurements(options, reference, reply) ||
        (!gpu && !simulate_the_card(reference, reply)) ||
        !apply_settings(&reference->machine, options, diagnostics))
        return NULL;
    if (gpu)
        mind_other_card(reference, reply);
    return g_steal_pointer(&reference);
}

Reference *reference_open_card(const Options *options, Reply *reply) {
    g_autoptr(Reference) reference = g_new0(Reference, 1);
    reference->save = option_text(options, OPTION_SAVE, NULL);
    bool opened = options->given & TAKES(MEASURED) ? open_measurements(options, reference, reply)
                                                   : open_card(reference, reply->diagnostics);
    return opened ? g_steal_pointer(&reference) : NULL;
}

void reference_free(Reference *reference) {
    g_clear_pointer(&reference->card, card_close);
    recording_free(reference->recording);
    g_free(reference);
}

Reading *reference_measure(Reference *reference, const Run *run, Reply *reply) {
    Reading *reading =
        reading_from_card(reference->card, run, reference->recording, reply->diagnostics);
    if (reading && reading->twin_trouble)
        reply_note(reply, "the CUDA twin did not run: %s", reading->twin_trouble);
    return reading;
}

void reference_save(const Reference *reference, Reply *reply) {
    if (!reference->save)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    recording_write(reference->recording, text);
    if (text->len > MAX_RECORDING_BYTES) {
        diagnostics_add(reply->diagnostics, DIAG_LIMIT, reference->save, NOWHERE,
                        "a recording holds at most %d MiB; save to another file",
                        MAX_RECORDING_BYTES >> 20);
        return;
    }
    if (write_file(reference->save, text->str, text->len, reply->diagnostics))
        reply_note(reply, "saved to %s, for --measured", reference->save);
}

void reference_describe(const Reference *reference, Provenance provenance, GString *out) {
    bool dated = !reference->card && provenance.date;
    g_string_append_printf(
        out, "Simulated: %s (%s)\nMeasured:  %s, %s, %s%s%s\n", reference->machine.name,
        report_origin(&reference->machine), reference->recording->card.name, provenance.driver,
        reference->card ? "live" : "recorded", dated ? " on " : "", dated ? provenance.date : "");
}

json_t *reference_to_json(const Reference *reference, Provenance provenance) {
    return json_pack("{so ss so so}", "name", text_to_json(reference->recording->card.name),
                     "source", reference->card ? "live" : "recorded", "driver",
                     text_to_json(provenance.driver), "date", text_to_json(provenance.date));
}

static json_t *time_to_json(CardTime time) {
    return json_pack("{sf sf sf}", "median", time.median, "low", time.low, "high", time.high);
}

static json_t *twin_to_json(const char *name, const TwinTime *twin) {
    return name ? json_pack("{ss+ so sb}", "file", name, ".cu", "interval_seconds",
                            time_to_json(twin->interval), "matches", twin->matches)
                : json_null();
}

json_t *reading_to_json(const Reading *reading) {
    const Measurement *measurement = reading->measurement;
    json_t *outputs = json_object();
    for (unsigned i = 0; i < reading->outputs->len; i++) {
        const OutputCheck *check = &g_array_index(reading->outputs, OutputCheck, i);
        json_object_set_new(outputs, check->array,
                            json_pack("{sb ss}", "matches", check->matches, "how", check->how));
    }
    return json_pack("{si so so so so sf sf sb so so}", "repetitions", measurement->repetitions,
                     "interval_seconds", time_to_json(measurement->interval), "launch_seconds",
                     time_to_json(measurement->launch), "copy_in_seconds",
                     time_to_json(measurement->copy_in), "copy_out_seconds",
                     time_to_json(measurement->copy_out), "kernel_seconds",
                     measurement_kernel_seconds(measurement), "total_seconds",
                     measurement_total_seconds(measurement), "matches", reading_matches(reading),
                     "outputs", outputs, "twin", twin_to_json(reading->twin, &measurement->twin));
}

Words words_error(double error) {
    double percent = fabs(error) < 0.0005 ? 0 : 100 * error; // never "-0.0%"
    return words("%+.*f%%", fabs(error) < 0.0995 ? 1 : 0, percent);
}

Words words_case(const Timed *timed) {
    return timed->is_cuda ? words("%s", timed->program)
                          : words("%s, N=%u", timed->program, timed->size);
}
