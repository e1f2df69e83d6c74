/* Sets the stage for one run, and checks what is left at the end. */
#include "stage.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "rival.h"
#include "runtime/core/core.h"

tl_stage_state tl_stage;

static struct {
    const tl_scenario *scenario;
    const char *settings;
} plot;

/* ---- For scenarios ---- */

static _Noreturn void break_promise(tl_place place, const char *what, const char *detail)
{
    tl_check_note(TL_NO_TASK, "the scenario notices", place);
    tl_check_fail(TL_FAULT_PROMISE, TL_NO_TASK, "%s%s", what, detail);
}

/* These four report their caller, so no part of them may become a function of its own. */
TL_NOINLINE void tl_expect(bool condition, const char *otherwise)
{
    if (!condition) {
        break_promise(TL_CALLER(), otherwise, "");
    }
}

static bool is_accounted_for(int error)
{
    switch (error) {
    case TL_ESHUTDOWN:
        return tl_stage.is_stopping;
    case TL_ECANCELED:
        return tl_stage.is_discarding;
    case TL_ENOMEM:
    case TL_ETHREAD:
        return tl_stage.is_scarce;
    case TL_EFULL:
        return tl_stage.options.queue_limit != 0;
    default:
        return false;
    }
}

TL_NOINLINE bool tl_succeeds(int error)
{
    if (error != 0 && !is_accounted_for(error)) {
        break_promise(TL_CALLER(), "a call fails for no reason: ", tl_strerror(error));
    }
    return error == 0;
}

TL_NOINLINE void tl_expect_result(int result, int expected)
{
    if (result != expected && !is_accounted_for(result)) {
        break_promise(TL_CALLER(), "a call gives the wrong result: ", tl_strerror(result));
    }
}

TL_NOINLINE void tl_expect_idle(int result)
{
    if (result != 0 && (result != TL_ESTUCK || !tl_stage.may_be_stuck)) {
        break_promise(TL_CALLER(), "a wait for the runtime to be idle fails", "");
    }
}

tl_host_thread *tl_stage_thread(const char *name, void (*body)(void *), void *argument)
{
    return tl_check_start_thread(name, body, argument, TL_CALLER());
}

void tl_stage_reclaim(const void *object, size_t bytes)
{
    tl_check_access(object, bytes, TL_WRITE, TL_CALLER());
}

void tl_stage_may_get_stuck(void)
{
    tl_stage.may_be_stuck = true;
    tl_stage.is_discarding |= tl_stage.is_stopping;
}

void tl_stage_anywhere(void (*part)(tl_probe *probe))
{
    if (tl_by_chance(3)) {
        tl_probe_spawn(tl_probe_new(part, NULL), NULL);
    } else {
        part(NULL);
    }
}

void tl_stage_read(const int *data)
{
    tl_check_access(data, sizeof *data, TL_READ, TL_CALLER());
}

void tl_stage_write(int *data)
{
    tl_check_access(data, sizeof *data, TL_WRITE, TL_CALLER());
}

static int do_nothing(void *argument)
{
    (void)argument;
    return 0;
}

void tl_stage_stop(bool discards)
{
    bool is_hurried = !discards && tl_by_chance(3);
    tl_stage.is_stopping = true;
    tl_stage.is_discarding |= discards || is_hurried || tl_stage.may_be_stuck;
    tl_check_note(TL_NO_TASK, discards ? "a discard begins" : "a drain begins", 0);
    int result = discards ? tl_runtime_discard(tl_stage.runtime)
                          : tl_runtime_drain(tl_stage.runtime, is_hurried ? 2000 : TL_FOREVER);
    tl_expect_idle(is_hurried && result == TL_ETIMEDOUT ? 0 : result);
    tl_stage.has_stopped = true;
    tl_probes_awaited();
    tl_expect(tl_spawn(tl_stage.runtime, do_nothing, NULL) == TL_ESHUTDOWN,
              "a runtime that has stopped accepts a task");
    tl_expect(tl_runtime_resize(tl_stage.runtime, tl_stage.options.threads) == TL_ESHUTDOWN,
              "a runtime that has stopped can be resized");
}

/* ---- A run ---- */

/* A count at its least makes for tiny buffers and frequent turns. Times keep their defaults. */
static void choose_settings(char *text, size_t room)
{
    size_t length = 0;
    for (unsigned slot = 0; slot < TL_SLOT_COUNT; slot++) {
        for (unsigned index = 0; tl__strategies[slot] != NULL && index < TL_MAX_PARAMETERS;
             index++) {
            const tl_parameter *parameter = &tl__strategies[slot]->parameters[index];
            if (parameter->name == NULL) {
                break;
            }
            int64_t value = parameter->minimum + (tl_check_choose(4) + 1) / 2;
            if (value < parameter->standard && strstr(parameter->name, "_ns") == NULL &&
                !tl_by_chance(6) && length < room) {
                length += (size_t)snprintf(text + length, room - length, "%s.%s=%" PRId64 ",",
                                           tl__slot_names[slot], parameter->name, value);
            }
        }
    }
    /* The user's come last, and so prevail. */
    tl_expect(length + strlen(plot.settings) < room, "the settings are too long");
    memcpy(text + length, plot.settings, strlen(plot.settings) + 1);
}

static void choose_options(tl_options *options, tl_rival_part part)
{
    static const unsigned sizes[] = {1, 2, 2, 2, 3, 3};
    static char settings[8192];
    choose_settings(settings, sizeof settings);
    bool varies_size = plot.scenario->varies_size || part == TL_RIVAL_RESIZES;
    options->threads = sizes[tl_check_choose(TL_LENGTH(sizes))];
    options->threads = plot.scenario->has_no_rival ? 2 + tl_check_choose(2) : options->threads;
    options->min_threads = varies_size ? 1 : options->threads;
    options->max_threads = varies_size ? TL_STAGE_WORKERS : options->threads;
    options->spare_threads = 1 + tl_check_choose(2);
    options->queue_limit = plot.scenario->limits_queue && tl_by_chance(4) ? 2 : 0;
    options->seed = tl_check_choose(UINT32_MAX);
    options->settings = settings;
}

static void play_on_runtime(void)
{
    tl_rival_part part = plot.scenario->has_no_rival ? TL_RIVAL_ABSENT : tl_rival_choose();
    choose_options(&tl_stage.options, part);
    tl_stage.has_long_tasks = tl_by_chance(2);
    tl_stage.is_scarce = part == TL_RIVAL_HOARDS;
    tl_check_fail_one_in(tl_stage.is_scarce && tl_by_chance(8) ? 12 : 0);
    tl_runtime *runtime = NULL;
    if (!tl_succeeds(tl_runtime_create(&runtime, &tl_stage.options))) {
        return;
    }
    tl_stage.runtime = runtime;
    tl_check_fail_one_in(tl_stage.is_scarce ? 2 + tl_check_choose(5) : 0);
    tl_check_when_quiet(tl_stage_inspect);
    if (tl_by_chance(3)) {
        tl_check_linger(); /* The workers fall asleep. */
    }

    tl_rival_play_beside(part, plot.scenario->play);

    unsigned ending = tl_check_choose(6);
    if (ending == 0) {
        int result = tl_runtime_wait_idle(runtime, TL_FOREVER);
        tl_expect_idle(result);
        if (result == 0) {
            tl_probes_awaited();
        }
    } else if (ending == 1) {
        tl_stage_stop(tl_by_chance(2));
    } else if (ending == 2) {
        tl_check_linger(); /* A stop would wake a worker that should have woken by itself. */
    }
    tl_stage.is_stopping = true;
    tl_stage.is_discarding |= tl_stage.may_be_stuck;
    tl_succeeds(tl_runtime_destroy(runtime));
    tl_stage.runtime = NULL;
    tl_probes_awaited();
    if (plot.scenario->finish != NULL) {
        plot.scenario->finish();
    }
}

static void play(void *argument)
{
    (void)argument;
    if (plot.scenario->needs_no_runtime) {
        plot.scenario->play();
    } else {
        play_on_runtime();
    }
}

const tl_finding *tl_stage_run(const tl_scenario *scenario, const char *settings, uint64_t seed)
{
    tl_stage = (tl_stage_state){0};
    plot.scenario = scenario;
    plot.settings = settings;
    tl_rival_reset();
    tl_probes_reset();
    return tl_check_run(play, NULL, seed);
}
