/* The runner's protocol, and the figures in its result. */
#include "tests/workload/playing.h"

#define IDEAL "'machine':'ideal',"

static const char *const kinds[] = {"requests:tasks=2000", "fib:n=12", "chain:tasks=50",
                                    "wavefront:n=12"};

static void a_seed_gives_the_same_result_and_another_seed_another_digest(void **state)
{
    (void)state;
    for (size_t index = 0; index < G_N_ELEMENTS(kinds); index++) {
        json_t *first = play(SIMULATED, "'workload':'%s','cores':4,'seed':1", kinds[index]);
        json_t *again = play(SIMULATED, "'workload':'%s','cores':4,'seed':1", kinds[index]);
        json_t *other = play(SIMULATED, "'workload':'%s','cores':4,'seed':2", kinds[index]);
        assert_true(json_equal(first, again));
        assert_string_not_equal(text_at(first, "digest"), text_at(other, "digest"));
    }
}

static void the_schedule_digest_follows_the_schedule_alone(void **state)
{
    (void)state;
    json_t *first = play(SIMULATED, IDEAL "'workload':'fib:n=8','cores':1,'seed':1");
    json_t *same = play(SIMULATED, IDEAL "'workload':'fib:n=8','cores':1,'seed':2,'timeline':9");
    json_t *wider = play(SIMULATED, IDEAL "'workload':'fib:n=8','cores':2,'seed':1");
    assert_string_equal(text_at(first, "schedule_digest"), text_at(same, "schedule_digest"));
    assert_string_not_equal(text_at(first, "schedule_digest"), text_at(wider, "schedule_digest"));
}

/* Task i arrives at i ms and starts at 2i ms. */
static void latencies_count_from_the_arrival(void **state)
{
    (void)state;
    const char *spec =
        IDEAL "'workload':'requests:rate=1000,arrivals=even,mean=2ms,service=constant,"
              "tasks=101,deadline=52ms','cores':1";
    json_t *result = play(SIMULATED, "%s", spec);
    assert_string_equal(text_at(result, "mode"), "simulated");
    assert_int_equal(integer_at(result, "tasks"), 101);
    assert_int_equal(integer_at(result, "makespan_ns"), 202 * MS);
    assert_true(number_at(result, "throughput_per_s") == 500);
    assert_true(number_at(result, "wait_ns.mean") == 50e6);
    assert_true(number_at(result, "response_ns.mean") == 52e6);
    assert_in_range(integer_at(result, "wait_ns.p50"), 49800 * US, 50200 * US);
    assert_int_equal(integer_at(result, "wait_ns.max"), 100 * MS);
    assert_int_equal(integer_at(result, "missed_deadlines"), 50);
    assert_int_equal(integer_at(result, "arrival_lag_ns.max"), 0);
    assert_int_equal(integer_at(result, "cpu_ns"), 202 * MS);
    assert_int_equal(integer_at(result, "time_ns.work"), 202 * MS);
    assert_true(json_is_true(at(result, "saturated")));

    json_t *warmed = play(SIMULATED, "%s,'warm_up':0.5", spec);
    assert_int_equal(integer_at(warmed, "tasks"), 101);
    assert_true(number_at(warmed, "wait_ns.mean") == 75e6);
}

static void the_warm_up_spares_a_later_phase(void **state)
{
    (void)state;
    const char *format = IDEAL "'workload':'phases:phases=2,length=20ms','warm_up':%s";
    json_t *whole = play(SIMULATED, format, "0");
    json_t *warmed = play(SIMULATED, format, "0.25");
    assert_false(json_equal(at(whole, "classes.0"), at(warmed, "classes.0")));
    assert_true(json_equal(at(whole, "classes.1"), at(warmed, "classes.1")));
}

static void a_late_submitter_is_reported_and_hides_no_wait(void **state)
{
    (void)state;
    json_t *result = play(SIMULATED, "'workload':'requests:rate=1e9,mean=0,tasks=2000','cores':4");
    assert_true(integer_at(result, "arrival_lag_ns.max") > 10 * US);
    assert_true(integer_at(result, "wait_ns.max") >= integer_at(result, "arrival_lag_ns.max"));
}

static void only_overload_is_saturation(void **state)
{
    (void)state;
    for (int seed = 0; seed < 4; seed++) {
        const char *format = IDEAL "'workload':'%s,tasks=20000','cores':2,'seed':%d";
        assert_true(
            json_is_false(at(play(SIMULATED, format, "requests:load=0.9", seed), "saturated")));
        assert_true(
            json_is_false(at(play(SIMULATED, format, "bursty:load=0.5", seed), "saturated")));
        assert_true(
            json_is_true(at(play(SIMULATED, format, "requests:load=1.1", seed), "saturated")));
    }
}

static bool saturates(const char *workload, int cores, int seed)
{
    const char *format = IDEAL "'workload':'%s','cores':%d,'seed':%d";
    return json_is_true(at(play(SIMULATED, format, workload, cores, seed), "saturated"));
}

static void saturation_shows_in_short_runs_and_through_phases(void **state)
{
    (void)state;
    for (int seed = 0; seed < 8; seed++) {
        assert_false(saturates("requests:load=0.8,tasks=100", 64, seed));
        assert_false(saturates("requests:load=0.8,tasks=100", 1, seed));
        assert_true(saturates("requests:load=3,tasks=100", 1, seed));
    }
    assert_true(saturates("phases:length=100ms", 4, 1));
    assert_false(saturates("phases:length=100ms,load=0.15", 4, 1));
}

/* As a recorded server: a request of 10 us every 5 us, and a last stretch that waits for them. */
static void saturation_shows_in_a_graph_with_arrivals(void **state)
{
    (void)state;
    g_autoptr(GString) recording = g_string_new("# tasklab trace v1\n");
    for (int request = 1; request <= 200; request++) {
        g_string_append_printf(recording, "%d %d %d 10000 0\n", request, request, request * 5000);
    }
    g_string_append(recording, "201 201 5000 1 0 199 200\n");
    const char *path = write_text("server.trace", recording->str);
    assert_true(saturates(path, 1, 1));
    assert_false(saturates(path, 3, 1));
}

static void both_hosts_play_the_workload_that_info_describes(void **state)
{
    (void)state;
    const char *const workloads[] = {"requests:tasks=500,service=pareto,block=9us,submitters=3",
                                     "uts:roots=30,service=exp", "layered:layers=9"};
    for (size_t index = 0; index < G_N_ELEMENTS(workloads); index++) {
        tl_load_options options = {.seed = 5, .cores = 2, .time_scale = 0.1};
        g_autoptr(tl_workload) workload = tl_workload_load(workloads[index], &options, NULL);
        tl_info info = tl_workload_info(workload, 5);
        for (host where = SIMULATED; where <= NATIVE; where++) {
            json_t *result =
                play(where, "'workload':'%s','seed':5,'cores':2,'threads':3,'time_scale':0.1",
                     workloads[index]);
            assert_int_equal(integer_at(result, "completed"), info.tasks);
            assert_int_equal(integer_at(result, "work.requested_ns"), info.work_ns);
            assert_true(integer_at(result, "work.achieved_ns") > 0);
        }
    }
}

static void the_timeline_is_bounded_and_the_trace_keeps_names(void **state)
{
    (void)state;
    const char *path =
        write_text("two.yaml", "version: 1\ntasks:\n"
                               "  - {name: \"a\\\"\\n<b>\", compute: 1500ns}\n"
                               "  - {name: c, compute: 2us, after: [\"a\\\"\\n<b>\"]}\n");
    const char *trace_path = write_text("trace.json", "");
    json_t *result = play(SIMULATED, IDEAL "'workload':'%s','cores':1,'timeline':1,'trace':'%s'",
                          path, trace_path);
    json_auto_t *expected = json_pack("{sb s[[iiiiiiis]]}", "truncated", 1, "spans", 0, 0, 0, 1500,
                                      0, 0, 1500, "a\"\n<b>");
    assert_true(json_equal(at(result, "timeline"), expected));

    json_auto_t *trace = json_load_file(trace_path, 0, NULL);
    assert_string_equal(text_at(trace, "traceEvents.1.args.name"), "worker 0");
    assert_string_equal(text_at(trace, "traceEvents.2.name"), "a\"\n<b>");
    assert_true(number_at(trace, "traceEvents.3.ts") == 1.5);
    assert_true(number_at(trace, "traceEvents.3.dur") == 2);
}

static void settings_and_costs_reach_the_run(void **state)
{
    (void)state;
    json_t *plain = play(SIMULATED, "'workload':'chain:tasks=100','cores':1");
    json_t *slow =
        play(SIMULATED, "'workload':'chain:tasks=100','cores':1,'profile':{'task_ns':9000}");
    assert_true(integer_at(slow, "makespan_ns") > integer_at(plain, "makespan_ns"));

    json_t *parameters = at(plain, "strategies.queue.parameters");
    const char *name = json_object_iter_key(json_object_iter(parameters));
    int64_t value = integer_at(parameters, name) - 1;
    json_t *set = play(SIMULATED, "'workload':'fib:n=1','settings':'queue.%s=%ld'", name, value);
    assert_int_equal(integer_at(at(set, "strategies.queue.parameters"), name), value);
}

static void a_mirrored_submitter_needs_a_core(void **state)
{
    (void)state;
    const char *spec = "'workload':'requests:tasks=300','cores':1";
    json_t *apart = play(SIMULATED, "%s", spec);
    json_t *shared = play(SIMULATED, "%s,'mirror':true", spec);
    assert_true(integer_at(shared, "context_switches") > integer_at(apart, "context_switches"));
}

static void bad_input_is_one_line_and_status_two(void **state)
{
    (void)state;
    assert_play_fails("'workload'", 2, "not JSON");
    assert_play_fails("", 2, "names no workload");
    assert_play_fails("'workload':'fib','version':2", 2, "version 1");
    assert_play_fails("'workload':'fib','coers':2", 2, "unknown key \"coers\"");
    assert_play_fails("'workload':'fib','cores':1025", 2, "cores must be a whole number");
    assert_play_fails("'workload':'fib','threads':4,'max_threads':2", 2, "4 threads");
    assert_play_fails("'workload':'fib','machine':'cray'", 2, "unknown machine \"cray\"");
    assert_play_fails("'workload':'fib','profile':{'speed':1}", 2, "unknown key \"speed\"");
    assert_play_fails("'workload':'fib','profile':{'time_slice_ns':0}", 2, "time_slice_ns must");
    assert_play_fails("'workload':'fib','settings':'queue.nothing=1'", 2, "\"queue.nothing=1\"");
    assert_play_fails("'workload':'fib','play':'loudly'", 2, "nodes, futures, permits");
    assert_play_fails("'workload':'fib','trace':'absent/t.json'", 2, "cannot write the trace");
    assert_play_fails("'workload':'absent.json'", 2, "absent.json: No such file");
}

int run_runner_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_gives_the_same_result_and_another_seed_another_digest),
        cmocka_unit_test(the_schedule_digest_follows_the_schedule_alone),
        cmocka_unit_test(latencies_count_from_the_arrival),
        cmocka_unit_test(the_warm_up_spares_a_later_phase),
        cmocka_unit_test(a_late_submitter_is_reported_and_hides_no_wait),
        cmocka_unit_test(only_overload_is_saturation),
        cmocka_unit_test(saturation_shows_in_short_runs_and_through_phases),
        cmocka_unit_test(saturation_shows_in_a_graph_with_arrivals),
        cmocka_unit_test(both_hosts_play_the_workload_that_info_describes),
        cmocka_unit_test(the_timeline_is_bounded_and_the_trace_keeps_names),
        cmocka_unit_test(settings_and_costs_reach_the_run),
        cmocka_unit_test(a_mirrored_submitter_needs_a_core),
        cmocka_unit_test(bad_input_is_one_line_and_status_two),
    };
    return RUN_GROUP(tests);
}
