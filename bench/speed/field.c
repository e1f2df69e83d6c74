/* Who takes part in a race: the programs, and the ways in which each is run. */
#include <math.h>
#include <string.h>

#include "bench/experiment/failure.h"
#include "bench/experiment/job.h"
#include "bench/experiment/kit.h"
#include "bench/micro/bounds.h"
#include "bench/speed/speed.h"

enum {
    CROWDING = 4, /* Workers for each CPU. */
};

/* The programs lie beside the kit, in a build folder and when installed. */
static char *own_program(void)
{
    return tl_kit_path("..", "micro", "tasklab-micro", NULL);
}

static char *peer_program(const char *name)
{
    return tl_kit_path("..", "peers", name, NULL);
}

static bool ask_for_offers(tl_bench *bench, const char *name, const char *path, GError **error)
{
    g_autoptr(tl_job) job = tl_job_new(path, "--benchmark_list_tests", NULL);
    if (!tl_job_run(job, error)) {
        return false;
    }
    if (!tl_job_succeeded(job)) {
        g_autofree char *reason = tl_job_explain(job);
        return tl_give_up(error, "%s: %s", path, reason);
    }
    g_hash_table_insert(bench->offers, g_strdup(name), g_strconcat("\n", job->output->str, NULL));
    return true;
}

bool tl_bench_find_programs(tl_bench *bench, GError **error)
{
    if (tl_kit_list("benchmark", "libraries") == NULL) {
        return tl_give_up(error, "this build has no benchmarks; scripts/test installs Google "
                                 "Benchmark and the peers, and builds them");
    }
    const char *const *name = bench->with_peers ? tl_kit_list("benchmark", "peers") : NULL;
    for (; name != NULL && *name != NULL; name++) {
        g_autofree char *path = peer_program(*name);
        if (!g_file_test(path, G_FILE_TEST_IS_EXECUTABLE)) {
            tl_note("%s is left out, since its program has not been built", *name);
        } else if (!ask_for_offers(bench, *name, path, error)) {
            return false;
        }
    }
    return true;
}

const char *tl_peer_version(const char *library)
{
    return tl_kit_text("peers", library);
}

const char *tl_shape_benchmark(const tl_bench_shape *shape)
{
    return shape->benchmark != NULL ? shape->benchmark : shape->name;
}

static bool offers(const tl_bench *bench, const char *name, const tl_bench_shape *shape)
{
    const char *list = g_hash_table_lookup(bench->offers, name);
    g_autofree char *line = g_strconcat("\n", tl_shape_benchmark(shape), "/", NULL);
    return list != NULL && strstr(list, line) != NULL;
}

static void free_contender(void *pointer)
{
    tl_contender *contender = pointer;
    g_free(contender->library);
    g_free(contender->variant);
    g_free(contender->program);
    g_free(contender->objection);
    g_array_unref(contender->rounds);
    g_array_unref(contender->scores);
    json_decref(contender->reports);
    g_free(contender);
}

/* Takes `variant` over. */
static tl_contender *enter(tl_race *race, const char *library, char *variant, const char *program)
{
    tl_contender *contender = g_new0(tl_contender, 1);
    contender->library = g_strdup(library);
    contender->variant = variant;
    contender->program = g_strdup(program);
    contender->rounds = g_array_new(FALSE, FALSE, sizeof(unsigned));
    contender->scores = g_array_new(FALSE, FALSE, sizeof(double));
    contender->reports = json_array();
    contender->trial_score = NAN;
    g_ptr_array_add(race->contenders, contender);
    return contender;
}

typedef struct entry {
    const char *library;
    const char *build; /* What sets this program apart from the library's others, or NULL. */
    const char *program;
    const char *allocator; /* NULL tries all. */
    unsigned workers;      /* 0 tries the CPUs, and one fewer. */
    const char *settings;
} entry;

static void enter_variants(const tl_bench *bench, tl_race *race, entry entrant)
{
    const tl_bench_shape *shape = race->shape;
    unsigned most = entrant.workers != 0 ? entrant.workers : bench->cpus;
    bool tries_fewer = entrant.workers == 0 && !shape->needs_every_cpu && most > 1;
    if (entrant.allocator == NULL && (shape->score == TL_SCORE_LATENCY || shape->is_crowded)) {
        entrant.allocator = tl_allocators()[0];
    }
    for (unsigned workers = most - tries_fewer; workers <= most; workers++) {
        for (const char *const *allocator = tl_allocators(); *allocator != NULL; allocator++) {
            if (entrant.allocator != NULL && strcmp(entrant.allocator, *allocator) != 0) {
                continue;
            }
            GString *variant = g_string_new(*allocator);
            if (shape->machine == NULL) {
                g_string_append_printf(variant, ", %u worker%s", workers, workers > 1 ? "s" : "");
            }
            if (entrant.build != NULL) {
                g_string_append_printf(variant, ", %s", entrant.build);
            }
            tl_contender *contender =
                enter(race, entrant.library, g_string_free(variant, FALSE), entrant.program);
            contender->allocator = *allocator;
            contender->workers = workers;
            contender->settings = entrant.settings;
        }
    }
}

/* With no strategy named, the program is the one that holds libtasklab as it is installed. */
static char *link_program(const tl_bench *bench, tl_race *race, GError **error)
{
    const tl_bench_shape *shape = race->shape;
    json_auto_t *definition = json_copy(bench->definition);
    if (shape->queue != NULL) {
        json_object_set_new(definition, "queue", json_pack("[s]", shape->queue));
        json_object_del(definition, "set");
    }
    tl_runner runner = {.kind = shape->machine != NULL ? "simulated" : "benchmark"};
    if (!tl_choose_runner(definition, &runner, &race->settings, error)) {
        return NULL;
    }
    if (shape->machine == NULL && !tl_definition_names_strategy(definition)) {
        return own_program();
    }
    runner.allocator = NULL; /* Preloaded, as the peers' is. */
    return tl_runners_link(&runner, 1, bench->cpus, error) ? tl_runner_path(&runner) : NULL;
}

static void enter_simulator(tl_race *race, const char *library, const char *program, unsigned cores)
{
    char *variant = g_strdup_printf("%s, %u cores", race->shape->machine, cores);
    tl_contender *contender = enter(race, library, variant, program);
    contender->virtual_cores = cores;
    contender->settings = race->settings;
}

static void enter_ours(const tl_bench *bench, tl_race *race, const char *program)
{
    const tl_bench_shape *shape = race->shape;
    entry ours = {
        .library = TL_OURS,
        .build = shape->queue,
        .program = program,
        .allocator = tl_json_text_at(json_object_get(bench->definition, "allocator"), 0),
        .workers = shape->is_crowded ? CROWDING * bench->cpus : bench->workers,
        .settings = race->settings,
    };
    if (shape->machine != NULL) {
        enter_simulator(race, TL_OURS, program, shape->virtual_cores);
        if (shape->has_no_peers) {
            g_autofree char *baseline = g_strdup_printf("%d cores", BENCH_SIMULATED_CORES);
            enter_simulator(race, baseline, program, BENCH_SIMULATED_CORES);
        }
        return;
    }
    enter_variants(bench, race, ours);
    if (shape->is_crowded) {
        ours.library = "uncrowded";
        ours.workers = bench->cpus;
        enter_variants(bench, race, ours);
    }
}

/* A program named "taskflow-pool" is the build "pool" of the library "taskflow". */
static void enter_peers(const tl_bench *bench, tl_race *race)
{
    const tl_bench_shape *shape = race->shape;
    for (const char *const *name = tl_kit_list("benchmark", "peers"); *name != NULL; name++) {
        g_auto(GStrv) parts = g_strsplit(*name, "-", 2);
        g_autofree char *program = peer_program(*name);
        if (offers(bench, *name, shape) &&
            (!shape->has_rival_alone || strcmp(parts[0], shape->rival) == 0)) {
            enter_variants(bench, race,
                           (entry){.library = parts[0], .build = parts[1], .program = program});
        }
    }
}

tl_race *tl_race_new(const tl_bench *bench, const tl_bench_shape *shape, GError **error)
{
    tl_race *race = g_new0(tl_race, 1);
    race->shape = shape;
    race->contenders = g_ptr_array_new_with_free_func(free_contender);
    race->leaders = g_ptr_array_new();
    race->speedup = tl_estimate_of(NAN);
    if (shape->command != NULL) {
        enter(race, TL_OURS, g_strconcat("tasklab ", shape->command, NULL), tl_kit_program());
        return race;
    }
    g_autofree char *program = link_program(bench, race, error);
    if (program == NULL) {
        tl_race_free(race);
        return NULL;
    }
    enter_ours(bench, race, program);
    if (!shape->has_no_peers) {
        enter_peers(bench, race);
    }
    return race;
}

void tl_race_free(void *pointer)
{
    tl_race *race = pointer;
    g_ptr_array_unref(race->leaders);
    g_ptr_array_unref(race->contenders);
    g_free(race->settings);
    g_free(race);
}
