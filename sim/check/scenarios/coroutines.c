/* Scenarios of coroutines and generators. */
#include "trees.h"

/* ---- coroutines ---- */

static void expect_resumed(const tl_probe *probe, int error)
{
    if (error != TL_ECANCELED || !probe->may_be_skipped) {
        tl_succeeds(error);
    }
}

static void await_tree(const tl_probe *probe)
{
    tl_tree *tree = tl_tree_grow(tl_by_chance(4), probe->may_be_skipped);
    if (tree == NULL) {
        return;
    }
    if (tl_by_chance(6)) {
        tl_tree_wait(tree);
    } else {
        tl_value value;
        int error = tl_await(tree->future, &value);
        tl_tree_judge(tree, error, &value);
    }
}

/* The join may come on another thread than the fork. */
static void yield_beside_fork(const tl_probe *probe)
{
    tl_child child;
    tl_probe *forked = tl_probe_new(NULL, NULL);
    tl_probe_submitted(forked, tl_fork(&child, tl_probe_run, forked));
    expect_resumed(probe, tl_yield());
    tl_succeeds(tl_join(&child));
    tl_probe_awaited(forked);
}

static void suspend_somehow(tl_probe *probe)
{
    unsigned way = tl_check_choose(6);
    tl_stage_write(&probe->output);
    if (way == 0) {
        expect_resumed(probe, tl_yield());
    } else if (way == 1) {
        expect_resumed(probe, tl_sleep(500));
    } else if (way == 2) {
        yield_beside_fork(probe);
    } else {
        await_tree(probe);
    }
}

static void suspend_twice(tl_probe *probe)
{
    suspend_somehow(probe);
    suspend_somehow(probe);
}

/* NULL if it is refused or detached. */
static tl_tree *start_coroutine(void (*script)(tl_probe *probe))
{
    bool is_detached = tl_by_chance(6);
    tl_tree *tree = tl_tree_new_step(script, !is_detached && tl_by_chance(2));
    int error = tl_coroutine_start(is_detached ? NULL : &tree->future, tl_stage.runtime,
                                   tl_tree_step, tree);
    return tl_probe_submitted(tree->probe, error) && !is_detached ? tree : NULL;
}

static void run_coroutines(tl_probe *probe)
{
    (void)probe;
    tl_tree *trees[2] = {start_coroutine(tl_by_chance(3) ? suspend_twice : suspend_somehow)};
    trees[1] = tl_by_chance(2) ? start_coroutine(tl_by_chance(2) ? suspend_somehow : NULL) : NULL;
    for (size_t index = 0; index < TL_LENGTH(trees); index++) {
        if (trees[index] != NULL) {
            tl_tree_consume(trees[index]);
        }
    }
}

static void play_coroutines(void)
{
    tl_trees_reset();
    tl_stage_anywhere(run_coroutines);
}

const tl_scenario tl_coroutines_scenario = {
    .name = "coroutines",
    .summary = "Coroutines await, sleep, yield and fork, and are cancelled meanwhile",
    .play = play_coroutines,
    .finish = tl_trees_finish,
    .weight = 3,
};

/* ---- moves ---- */

static tl_runtime *abroad;
static tl_host_thread *closer; /* Destroys it while the coroutine is there, or is NULL. */

static void close_abroad(void *argument)
{
    (void)argument;
    tl_succeeds(tl_runtime_destroy(abroad));
}

static void travel(tl_probe *probe)
{
    int error = tl_move_to(abroad);
    expect_resumed(probe, error);
    tl_expect((tl_current_runtime() == abroad) == (error == 0), "a move goes to the wrong runtime");
    tl_stage_write(&probe->output);
    if (error == 0 && tl_by_chance(2)) {
        closer = tl_stage_thread("closer", close_abroad, NULL);
    }
    if (tl_by_chance(2)) {
        expect_resumed(probe, tl_sleep(500));
    }
    if (tl_by_chance(2)) {
        expect_resumed(probe, tl_move_to(tl_stage.runtime));
    }
}

static bool open_abroad(void)
{
    tl_trees_reset();
    abroad = NULL;
    closer = NULL;
    return tl_succeeds(tl_runtime_create(&abroad, &(tl_options){.threads = 1}));
}

static void play_moves(void)
{
    tl_tree *tree = open_abroad() ? start_coroutine(travel) : NULL;
    if (tree != NULL) {
        tl_tree_consume(tree);
    }
}

static void finish_moves(void)
{
    if (closer != NULL) {
        tl_host_thread_join(closer);
    } else {
        close_abroad(NULL);
    }
    tl_trees_finish();
}

const tl_scenario tl_moves_scenario = {
    .name = "moves",
    .summary =
        "A coroutine moves to a second runtime, which may be closing, and comes home or ends there",
    .play = play_moves,
    .finish = finish_moves,
    .weight = 1,
};

/* ---- recall ---- */

static struct {
    tl_promise *promise;
    tl_future *future;
    _Atomic uint32_t is_abroad;
} recall;

static void await_abroad(tl_probe *probe)
{
    tl_succeeds(tl_move_to(abroad));
    tl_store(&recall.is_abroad, true, TL_RELAXED);
    tl_host_futex_wake(&recall.is_abroad, 1);
    expect_resumed(probe, tl_await(recall.future, NULL));
}

static void resolve_and_close(void *argument)
{
    tl_succeeds(tl_promise_resolve(recall.promise, (tl_value){0}));
    close_abroad(argument);
}

static void play_recall(void)
{
    if (!open_abroad() ||
        !tl_succeeds(tl_promise_create(&recall.promise, &recall.future, abroad))) {
        return;
    }
    tl_atomic_init(&recall.is_abroad, false);
    tl_tree *tree = tl_tree_new_step(await_abroad, true);
    tl_probe_submitted(tree->probe,
                       tl_coroutine_start(&tree->future, tl_stage.runtime, tl_tree_step, tree));
    while (!tl_load(&recall.is_abroad, TL_RELAXED)) {
        tl_host_futex_wait(&recall.is_abroad, false, TL_FOREVER);
    }
    tl_check_linger(); /* Mostly until it has suspended. */
    closer = tl_stage_thread("closer", resolve_and_close, NULL);
    tl_tree_consume(tree);
}

const tl_scenario tl_recall_scenario = {
    .name = "recall",
    .summary = "A coroutine is cancelled just as it wakes on a second runtime, which is closing",
    .play = play_recall,
    .finish = finish_moves,
    .has_no_rival = true,
    .weight = 4,
};

/* ---- generator ---- */

enum {
    MOST_VALUES = 2
};

static struct {
    tl_parcel parcels[MOST_VALUES];
    unsigned length;
    tl_probe *body;
    tl_generator *left_open; /* Until the runtime is gone. */
} sequence;

static void yield_values(tl_probe *probe)
{
    for (unsigned index = 0; index < sequence.length; index++) {
        if (tl_by_chance(4)) {
            expect_resumed(probe, tl_yield());
        }
        if (tl_generator_yield(tl_parcel_wrap(&sequence.parcels[index])) != 0) {
            return;
        }
    }
}

static void ask_too_soon(tl_generator *generator)
{
    tl_future *future = NULL;
    int error = tl_generator_next(&future, generator);
    if (error != TL_EBUSY && tl_succeeds(error)) {
        tl_future_release(future);
    }
}

/* False if no more can be asked for. */
static bool take_value(tl_generator *generator, unsigned index)
{
    tl_future *future = NULL;
    if (!tl_succeeds(tl_generator_next(&future, generator))) {
        return false;
    }
    bool is_cancelled = tl_by_chance(5);
    if (is_cancelled) {
        tl_succeeds(tl_future_cancel(future));
    }
    if (tl_by_chance(4)) {
        tl_future_release(future);
        ask_too_soon(generator);
        return false;
    }
    tl_value value;
    int error = tl_sync_wait(future, &value);
    if (error == 0) {
        tl_expect(index < sequence.length && value.pointer == &sequence.parcels[index],
                  "a generator's values come out of order");
    } else if (!is_cancelled && !tl_stage.is_discarding) {
        tl_expect(error == TL_EEND && index >= sequence.length, "a generator ends early");
    }
    tl_value_release(&value);
    return error == 0 && !is_cancelled;
}

static void use_generator(tl_probe *probe)
{
    (void)probe;
    tl_generator *generator = NULL;
    tl_probe *body = tl_probe_new(yield_values, NULL);
    body->may_be_skipped = true;
    if (!tl_succeeds(tl_generator_create(&generator, tl_stage.runtime, tl_probe_run, body))) {
        return;
    }
    sequence.body = body;
    unsigned wanted = tl_check_choose(MOST_VALUES + 2);
    for (unsigned index = 0; index < wanted && take_value(generator, index); index++) {
    }
    if (tl_by_chance(4)) {
        sequence.left_open = generator;
    } else if (tl_by_chance(3)) {
        tl_future_release(tl_generator_close(generator));
    } else {
        expect_resumed(body, tl_sync_wait(tl_generator_close(generator), NULL));
        body->is_accepted = true;
        tl_probe_awaited(body);
    }
}

static void play_generator(void)
{
    sequence.length = tl_check_choose(MOST_VALUES + 1);
    sequence.body = NULL;
    sequence.left_open = NULL;
    for (unsigned index = 0; index < MOST_VALUES; index++) {
        sequence.parcels[index].is_out = false;
    }
    tl_stage_anywhere(use_generator);
}

static void finish_generator(void)
{
    tl_future_release(tl_generator_close(sequence.left_open));
    tl_expect(sequence.body == NULL || sequence.body->has_started == sequence.body->has_ended,
              "a generator's body never gets to clean up");
    for (unsigned index = 0; index < MOST_VALUES; index++) {
        tl_expect(!sequence.parcels[index].is_out, "a generator's value is never released");
    }
}

const tl_scenario tl_generator_scenario = {
    .name = "generator",
    .summary = "A generator is asked, cancelled, and closed at any point",
    .play = play_generator,
    .finish = finish_generator,
    .weight = 2,
};
