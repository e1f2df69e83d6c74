/* The check runner: searches the scenarios with the strategies that it is linked to.
 *
 * Standard input is a JSON object. Each key may be left out:
 *   interleavings  how many distinct ones to try       scenario  the only one to play
 *   seed           of the whole search                 replay    the seed of one run of `scenario`
 *   settings       as in tl_options                    steps     show the last so many, unfiltered
 *   hasty          report the first fault, and seek no simpler one
 * The last line of standard output is the verdict, as JSON. The exit status is 0 for a pass, 1 for
 * a fault and 2 for a bad request.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "explain.h"
#include "search.h"

static const char *const fault_names[] = {
    [TL_FAULT_RACE] = "data race",
    [TL_FAULT_MEMORY] = "bad address",
    [TL_FAULT_LEAK] = "leak",
    [TL_FAULT_DEADLOCK] = "deadlock",
    [TL_FAULT_LIVELOCK] = "livelock",
    [TL_FAULT_STRANDED] = "stranded work",
    [TL_FAULT_PROMISE] = "broken promise",
    [TL_FAULT_CRASH] = "crash",
    [TL_FAULT_TIMEOUT] = "endless loop",
};

static const tl_scenario *find_scenario(const char *name)
{
    for (const tl_scenario *const *scenario = tl_scenarios; *scenario != NULL; scenario++) {
        if (strcmp((*scenario)->name, name) == 0) {
            return *scenario;
        }
    }
    fprintf(stderr, "unknown scenario \"%s\"; the scenarios are ", name);
    for (const tl_scenario *const *scenario = tl_scenarios; *scenario != NULL; scenario++) {
        fprintf(stderr, "%s%s", (*scenario)->name, scenario[1] != NULL ? ", " : "\n");
    }
    return NULL;
}

static json_t *describe_search(const tl_search *search)
{
    json_t *scenarios = json_array();
    for (size_t index = 0; tl_scenarios[index] != NULL; index++) {
        if (search->distinct_in[index] > 0) {
            json_array_append_new(
                scenarios, json_pack("{s:s, s:s, s:I}", "name", tl_scenarios[index]->name,
                                     "summary", tl_scenarios[index]->summary, "interleavings",
                                     (json_int_t)search->distinct_in[index]));
        }
    }
    return json_pack("{s:s, s:I, s:I, s:I, s:o}", "verdict", "pass", "interleavings",
                     (json_int_t)search->distinct, "runs", (json_int_t)search->runs, "steps_taken",
                     (json_int_t)search->steps, "scenarios", scenarios);
}

static void add_fault(json_t *reply, const tl_search *search, const tl_finding *finding,
                      unsigned last_steps)
{
    json_t *threads = json_array();
    for (unsigned number = 0; number < finding->thread_count; number++) {
        json_array_append_new(threads, json_string(finding->thread_names[number]));
    }
    const char *verdict = finding->kind == TL_FAULT_TIMEOUT ? "timeout" : "fault";
    json_object_update_new(
        reply, json_pack("{s:s, s:s, s:s, s:s, s:I, s:i, s:o, s:o}", "verdict",
                         finding->kind == TL_FAULT_CRASH ? "crash" : verdict, "fault",
                         fault_names[finding->kind], "message", finding->message, "scenario",
                         search->failed_scenario->name, "run", (json_int_t)search->failed_seed,
                         "length", (int)finding->step_count - 1, "threads", threads, "steps",
                         tl_explain(finding, last_steps)));
}

static int serve(json_t *request)
{
    json_int_t interleavings = TL_DEFAULT_INTERLEAVINGS;
    json_int_t seed = 1;
    json_int_t replay = -1;
    int last_steps = 0;
    int is_hasty = false;
    const char *scenario = NULL;
    static tl_search search = {.settings = ""};
    if (json_unpack(request, "{s?I, s?I, s?I, s?i, s?s, s?s, s?b !}", "interleavings",
                    &interleavings, "seed", &seed, "replay", &replay, "steps", &last_steps,
                    "scenario", &scenario, "settings", &search.settings, "hasty", &is_hasty) != 0 ||
        interleavings < 1 || interleavings > TL_MOST_INTERLEAVINGS || last_steps < 0 ||
        (replay >= 0 && scenario == NULL)) {
        fputs("the request is not understood\n", stderr);
        return 2;
    }
    search.only = scenario != NULL ? find_scenario(scenario) : NULL;
    if (scenario != NULL && search.only == NULL) {
        return 2;
    }
    search.is_hasty = is_hasty;
    search.wanted = replay >= 0 ? 1 : (uint64_t)interleavings;
    if (!tl_check_open() || !tl_search_open(&search)) {
        perror("cannot set up the search");
        return EXIT_FAILURE;
    }
    const tl_finding *finding = replay >= 0 ? tl_search_try(&search, search.only, (uint64_t)replay)
                                            : tl_search_run(&search, (uint64_t)seed);
    json_auto_t *reply = describe_search(&search);
    if (search.failed_scenario != NULL) {
        add_fault(reply, &search, finding, (unsigned)last_steps);
    }
    putchar('\n'); /* A strategy may have printed half a line. */
    json_dumpf(reply, stdout, JSON_COMPACT);
    putchar('\n');
    return finding != NULL;
}

int main(void)
{
    unsetenv("TASKLAB_TRACE");
    json_auto_t *request = json_loadf(stdin, 0, NULL);
    return serve(request);
}
