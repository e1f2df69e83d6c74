/* tasklab bench: its flags, and the order of its work. */
#include "bench/speed/speed.h"

#include <stdio.h>

#include "bench/cli/command.h"
#include "bench/experiment/files.h"
#include "bench/experiment/here.h"
#include "bench/micro/bounds.h"

enum {
    DEFAULT_CPUS = 2,
};

static gboolean with_peers;
static gboolean is_thorough;

static const tl_key own_keys[] = {
    {"shapes", 0, TL_KEY_TEXT, true, "NAME,...", "Shapes, or groups of them (default: all)", 0, 0},
    {"repeats", 0, TL_KEY_INTEGER, false, "N", "Rounds (default: 6)", 1, 1000},
    {"scale", 0, TL_KEY_REAL, false, "X", "Multiplies every shape's size", 1e-4, BENCH_MAX_SCALE},
    {"workers", 0, TL_KEY_INTEGER, false, "N",
     "Of tasklab (default: the better of the cores and one fewer)", 1, BENCH_MAX_WORKERS},
    {0},
};

static const GOptionEntry options[] = {
    {"peers", 0, 0, G_OPTION_ARG_NONE, &with_peers, "Run other libraries too, and compare", NULL},
    {"thorough", 0, 0, G_OPTION_ARG_NONE, &is_thorough, "Run every variant in every round", NULL},
    G_OPTION_ENTRY_NULL,
};

static bool check_shape_names(const json_t *names, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const tl_bench_shape *shape = tl_bench_shapes; shape->name != NULL; shape++) {
        if (!g_ptr_array_find_with_equal_func(known, shape->group, g_str_equal, NULL)) {
            g_ptr_array_add(known, (char *)shape->group);
        }
        g_ptr_array_add(known, (char *)shape->name);
    }
    for (size_t index = 0; index < json_array_size(names); index++) {
        const char *name = tl_json_text_at(names, index);
        if (!g_ptr_array_find_with_equal_func(known, name, g_str_equal, NULL)) {
            return tl_refuse_unknown(error, "shape", name, "shapes and groups",
                                     (const char *const *)known->pdata);
        }
    }
    return true;
}

static bool is_chosen(const tl_bench_shape *shape, const json_t *names)
{
    json_auto_t *name = json_string(shape->name);
    json_auto_t *group = json_string(shape->group);
    return names == NULL || tl_json_contains(names, name) || tl_json_contains(names, group);
}

static bool read_flags(const tl_invocation *invocation, tl_bench *bench, GError **error)
{
    const json_t *scale = json_object_get(invocation->own, "scale");
    bench->with_peers = with_peers;
    bench->is_thorough = is_thorough;
    bench->repeats = tl_own_count(invocation, "repeats", TL_FULL_ROUNDS);
    bench->scale = scale != NULL ? json_number_value(scale) : 1;
    bench->workers = tl_own_count(invocation, "workers", 0);
    bench->cpus = MIN((unsigned)DEFAULT_CPUS, tl_cores_here());
    tl_runner runner = {0};
    g_autofree char *settings = NULL;
    return tl_take_cores(invocation, &bench->cpus, error) &&
           tl_check_cores_fit(bench->cpus, error) &&
           check_shape_names(json_object_get(invocation->own, "shapes"), error) &&
           tl_choose_runner(bench->definition, &runner, &settings, error);
}

/* All linking comes first, so that a strategy that does not compile wastes no time. */
static bool run_races(const tl_bench *bench, const json_t *names, GPtrArray *races, GError **error)
{
    for (const tl_bench_shape *shape = tl_bench_shapes; shape->name != NULL; shape++) {
        if (is_chosen(shape, names)) {
            tl_race *race = tl_race_new(bench, shape, error);
            if (race == NULL) {
                return false;
            }
            g_ptr_array_add(races, race);
        }
    }
    for (unsigned index = 0; index < races->len; index++) {
        tl_race *race = races->pdata[index];
        int64_t start_us = g_get_monotonic_time();
        if (!tl_race_run(bench, race, error)) {
            return false;
        }
        tl_note("[%u/%u] %s took %.1f s", index + 1, races->len, race->shape->name,
                (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC);
    }
    return true;
}

static bool any_has_failed(const GPtrArray *races)
{
    for (unsigned index = 0; index < races->len; index++) {
        const tl_race *race = races->pdata[index];
        for (unsigned place = 0; place < race->contenders->len; place++) {
            const tl_contender *contender = race->contenders->pdata[place];
            if (contender->has_failed) {
                return true;
            }
        }
    }
    return false;
}

static bool present(tl_invocation *invocation, const tl_bench *bench, const GPtrArray *races,
                    const char *folder, GError **error)
{
    json_auto_t *results = tl_bench_json(bench, races);
    if (invocation->json) {
        tl_print_json(results);
    } else {
        g_autofree char *tables = tl_bench_tables(bench, races, false);
        fputs(tables, stdout);
    }
    invocation->status = any_has_failed(races) ? TL_EXIT_FAILED : TL_EXIT_DONE;

    g_autofree char *json = json_dumps(results, JSON_INDENT(1) | TL_JSON_FLAGS);
    g_autofree char *markdown = tl_bench_tables(bench, races, true);
    if (!tl_write_file(folder, "bench.json", json, error) ||
        !tl_write_file(folder, "bench.md", markdown, error) ||
        !tl_bench_plot(bench, races, folder, error)) {
        return false;
    }
    tl_note("the figures, bench.md and bench.json are in %s", folder);
    return true;
}

static bool benchmark(tl_invocation *invocation, GError **error)
{
    const char *folder = invocation->out != NULL ? invocation->out : "tasklab-bench";
    g_autoptr(GHashTable) offers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) races = g_ptr_array_new_with_free_func(tl_race_free);
    tl_bench bench = {.definition = invocation->definition,
                      .command_line = invocation->command_line,
                      .offers = offers};
    return read_flags(invocation, &bench, error) && tl_bench_find_programs(&bench, error) &&
           tl_make_folder(folder, error) &&
           run_races(&bench, json_object_get(invocation->own, "shapes"), races, error) &&
           present(invocation, &bench, races, folder, error);
}

const tl_command tl_bench_command = {
    .name = "bench",
    .operands = "",
    .summary = "Time the runtime itself, alone or against other libraries",
    .details = "The groups of shapes:\n"
               "  core       fib flat chain wavefront rerun priority exclusive loop\n"
               "  uneven     tree random submitters bodies\n"
               "  costs      stencil wake memory fifo\n"
               "  crowded    crowded-fib and so on: four workers for each core\n"
               "  features   permits registry requests futures then coroutines generators timers\n"
               "  simulator  sim-layers and sim-queue, each -ideal, -generic and -1024\n"
               "  command    start link-sim link-run\n"
               "Every library gets 2 cores unless --cores says otherwise. The figures go to\n"
               "tasklab-bench unless --out does.\n\n"
               "Example: tasklab bench --peers --shapes fib,flat --queue steal",
    .keys = TL_KEYS_STRATEGIES | TL_KEYS_ALLOCATOR | TL_KEYS_CORES | TL_KEYS_LIMITS,
    .flags = TL_FLAG_OUT,
    .own_keys = own_keys,
    .options = options,
    .run = benchmark,
};
