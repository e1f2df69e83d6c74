/* Ninja build folders, made by the real Ninja, with logs of known times. */
#include "tests/readers/groups.h"
#include "tests/support/loading.h"

#include <glib/gstdio.h>
#include <string.h>

#define RULES                                                                                      \
    "rule make\n  command = touch $out\n"                                                          \
    "rule compile\n  command = touch $out && echo $out: made.h > $out.d\n"                         \
    "  depfile = $out.d\n  deps = gcc\n"

/* b.o needs made.h without saying so, and only the compiler reports it. */
#define PROJECT                                                                                    \
    RULES "build made.c made.h: make\n"                                                            \
          "build inner: phony made.c\n"                                                            \
          "build headers: phony inner\n"                                                           \
          "build a.o: make || headers\n"                                                           \
          "build b.o: compile\n"                                                                   \
          "build the$ \"app\": make a.o b.o\n"                                                     \
          "build extra: make a.o\n"                                                                \
          "build all: phony the$ \"app\"\n"                                                        \
          "default all\n"

#define PROJECT_LOG                                                                                \
    "# ninja log v5\n"                                                                             \
    "0\t999\t0\ta.o\t0\n"                                                                          \
    "170\t175\t0\tthe \"app\"\t4\n"                                                                \
    "0\t100\t0\tmade.c\t1\n"                                                                       \
    "120\t170\t0\tb.o\t3\n"                                                                        \
    "0\t100\t0\tmade.h\t1\n"                                                                       \
    "100\t120\t0\ta.o\t2\n"                                                                        \
    "0\t7\t0\textra\t5\n"                                                                          \
    "175\t18"

static void run_ninja(void)
{
    const char *arguments[] = {"ninja", "-j1", NULL};
    int status = -1;
    assert_true(g_spawn_sync(scratch_folder(), (char **)arguments, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                             NULL, &status, NULL));
    assert_int_equal(status, 0);
}

/* Every name, size and time of change in the folder. */
static char *describe_folder(void)
{
    GString *description = g_string_new(NULL);
    g_autoptr(GDir) folder = g_dir_open(scratch_folder(), 0, NULL);
    for (const char *name = "."; name != NULL; name = g_dir_read_name(folder)) {
        g_autofree char *path = g_build_filename(scratch_folder(), name, NULL);
        GStatBuf status;
        assert_int_equal(g_stat(path, &status), 0);
        g_string_append_printf(description, "%s %ld %ld.%ld\n", name, (long)status.st_size,
                               (long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    }
    return g_string_free(description, FALSE);
}

static void a_build_becomes_a_graph(void **state)
{
    (void)state;
    write_text("build.ninja", PROJECT);
    run_ninja();
    g_autoptr(tl_workload) as_logged = load(scratch_folder(), NULL);
    assert_int_equal(as_logged->table.count, 4);
    assert_int_equal(as_logged->table.edges, 4);

    write_text(".ninja_log", PROJECT_LOG);
    g_autofree char *before = describe_folder();
    g_autoptr(tl_workload) workload = load(scratch_folder(), NULL);
    g_autofree char *after = describe_folder();
    assert_string_equal(before, after);

    assert_figures(workload, 4, 4, 175 * MS, 155 * MS);
    const char *const order[] = {"made.c", "a.o", "b.o", "the \"app\""};
    for (size_t task = 0; task < G_N_ELEMENTS(order); task++) {
        assert_string_equal(workload->table.names[task], order[task]);
    }
    assert_true(has_note(workload, "no default target needs"));
}

/* Version 4 logs a command whole, where later ones log its hash. */
static void commands_that_start_alike_stay_apart(void **state)
{
    (void)state;
    write_text("build.ninja", RULES "build a: make\nbuild b: make\ndefault a\n");
    g_autofree char *flags = g_strnfill(100, 'f');
    g_autofree char *log =
        g_strdup_printf("# ninja log v4\n0\t9\t0\ta\t%s a\n0\t9\t0\tb\t%s b\n", flags, flags);
    write_text(".ninja_log", log);
    g_autoptr(tl_workload) workload = load(scratch_folder(), NULL);
    assert_true(has_note(workload, "left out: 1 of them"));
}

static void commands_that_never_ran_pass_their_dependencies_on(void **state)
{
    (void)state;
    write_text("build.ninja",
               "builddir = records\n" RULES "build a: make\nbuild b: make a\nbuild c: make b\n");
    run_ninja();
    write_text("records/.ninja_log", "# ninja log v7\n0\t1\t0\ta\t1\n1\t3\t0\tc\t2\n");
    g_autoptr(tl_workload) workload = load(scratch_folder(), NULL);
    assert_figures(workload, 2, 1, 3 * MS, 3 * MS);
    assert_true(has_note(workload, "1 of its 3 commands"));
}

static void a_wide_phony_target_costs_few_edges(void **state)
{
    (void)state;
    g_autoptr(GString) manifest = g_string_new(RULES);
    g_autoptr(GString) barrier = g_string_new("build barrier: phony");
    g_autoptr(GString) log = g_string_new("# ninja log v5\n");
    for (int index = 0; index < 100; index++) {
        g_string_append_printf(manifest, "build h%d: make\nbuild o%d: make || barrier\n", index,
                               index);
        g_string_append_printf(barrier, " h%d", index);
        g_string_append_printf(log, "0\t1\t0\th%d\th%d\n1\t3\t0\to%d\to%d\n", index, index, index,
                               index);
    }
    g_string_append_printf(manifest, "%s\n", barrier->str);
    write_text("build.ninja", manifest->str);
    write_text(".ninja_log", log->str);
    g_autoptr(tl_workload) workload = load(scratch_folder(), NULL);
    assert_figures(workload, 201, 200, 300 * MS, 3 * MS);
}

static void faults_are_named(void **state)
{
    (void)state;
    const char *folder = scratch_folder();
    assert_refused(folder, NULL, "no build.ninja");
    const char *manifest = write_text("build.ninja", RULES "build a: make\n");
    assert_refused(manifest, NULL, "give the build folder");
    assert_refused(folder, NULL, "no .ninja_log");
    write_text(".ninja_log", "# ninja log v5\n");
    assert_refused(folder, NULL, "run ninja first");
    write_text(".ninja_log", "# ninja log v8\n");
    assert_refused(folder, NULL, "version 8");
    write_text(".ninja_log", "# ninja log v5\n5\t4\t0\ta\t1\n");
    assert_refused(folder, NULL, ".ninja_log: line 2");
    write_text(".ninja_log", "# ninja log v5\n0\t4\t0\ta\t1\n");
    write_text("build.ninja", "build a: nothing\n");
    assert_refused(folder, NULL, "unknown build rule");
    write_text("build.ninja", RULES "build a: make p\nbuild p: phony q\nbuild q: phony p\n");
    assert_refused(folder, NULL, "cycle through \"p\"");
}

#define IN_OWN_FOLDER(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, make_scratch_folder, remove_scratch_folder)

int run_ninja_tests(void)
{
    const struct CMUnitTest tests[] = {
        IN_OWN_FOLDER(a_build_becomes_a_graph),
        IN_OWN_FOLDER(commands_that_start_alike_stay_apart),
        IN_OWN_FOLDER(commands_that_never_ran_pass_their_dependencies_on),
        IN_OWN_FOLDER(a_wide_phony_target_costs_few_edges),
        IN_OWN_FOLDER(faults_are_named),
    };
    return cmocka_run_group_tests_name("ninja", tests, NULL, NULL);
}
