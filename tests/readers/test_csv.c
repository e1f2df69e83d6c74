/* Request traces, as programs write them and as people save them. */
#include "tests/readers/groups.h"
#include "tests/support/loading.h"

static tl_workload *load_csv(const char *text, const char *columns)
{
    return load(write_text("trace.csv", text), columns);
}

static void assert_csv_refused(const char *text, const char *columns, const char *cause)
{
    assert_refused(write_text("trace.csv", text), columns, cause);
}

/* Two requests 1.5 s apart, of 0.25 s and then 1234.5 s. */
static void assert_is_the_sample(const char *text, const char *columns)
{
    g_autoptr(tl_workload) workload = load_csv(text, columns);
    const tl_table *table = &workload->table;
    if (table->count != 2 || table->arrival_ns == NULL || table->arrival_ns[1] != 1500 * MS ||
        table->compute_ns[0] != 250 * MS || table->compute_ns[1] != 1234500 * MS) {
        fail_msg("misread: %s", text);
    }
}

static void layouts_agree(void **state)
{
    (void)state;
    const char *const texts[] = {
        "arrival_s,duration_s\n10,0.25\n11.5,1234.5\n",
        "\uFEFFarrival_s,duration_s\r\n10,0.25\r\n11.5,1234.5",
        "arrival_s,duration_s\r10,0.25\r11.5,1234.5\r",
        "sep=;\nArrival (s);Duration [s]\n10;0,25\n11,5;1.234,5\n",
        "arrival_s\t\tduration_s\n10\t\t0,25\n11,5\t\t1\u202f234,5\n",
        "arrival_s|duration_s\n10|0.25\n11.5|1'234.5\n",
        " ARRIVAL , \"Service Time\" \n 10 s , 250ms \n11500ms,\"1,234.5 s\"\n",
        "Our \"run, 1\n\n,,\ndurationMs,id,arrivalInUs\n\n1234500,b,1.5e6\n,,\n250,a,0",
        "\"arrival\n(s)\",note,duration_s\n10,\"two\n\nlines\",0.25\n11.5,5\" disk,1234.5\n",
        "# arrival_s,duration_s\n10,0.25\n# a pause\narrival_s,duration_s\n11.5,1234.5\n",
        "arrival_s,duration_s\n10,0.25\n11.5,1234.5\nTotal,1234.75\n",
        "arrival,duration\ns,[ms]\n10,250\n11.5,1234500\n",
        "arrival,duration\n10s,PT0.25S\n11.5s,PT20M34.5S\n",
        "arrival_uS,Duration (milli-seconds)\n0,250\n1500000,1234500\n",
        "{\"run\": 5}\narrival_s,duration_s\n10,0.25\n11.5,1234.5\n",
        "start_s,end_s\n10,10.25\n11.5,1246\n",
        "arrival_s,start_s,end_s\n10,20,20.25\n11.5,21,1255.5\n",
        "app,func,end_timestamp,duration\na,f,1246,1234.5\na,g,10.25,0.25\n",
        "timestamp,arrival_s,latency,service_time_s\n1,10,9,0.25\n1,11.5,9,1234.5\n",
    };
    for (size_t index = 0; index < G_N_ELEMENTS(texts); index++) {
        assert_is_the_sample(texts[index], NULL);
    }
}

static void dates_agree(void **state)
{
    (void)state;
    const char *const pairs[][2] = {
        {"2024-02-29T23:59:59Z", "2024-03-01T00:00:00.5Z"},
        {"2024-02-29T23:59:59+00:00", "2024-03-01T05:30:00,500+05:30"},
        {"2024-12-31 23:59:59 UTC", "2024-12-31 16:00:00.5 -0800"},
        {"20240229T235959Z", "20240301T000000.5Z"},
        {"2024/01/05", "2024/01/05 00:00:01.5"},
        {"31.12.2024 23:59:59", "01.01.2025 00:00:00,5"},
        {"12/31/2024 11:59:59 PM", "1/1/2025 12:00:00.5 AM"},
        {"12/01/2024 23:59:59", "13/01/2024 00:00:00.5"},
        {"10/Oct/2024:13:55:36 +0200", "10/Oct/2024:13:55:37.5 +0200"},
        {"9:59:59", "10:00:00.5"},
        {"1700000000.000000001s", "1700000001.500000001s"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(pairs); index++) {
        g_autofree char *text = g_strdup_printf("time;duration\n%s;250ms\n%s;0:20:34,5\n",
                                                pairs[index][0], pairs[index][1]);
        assert_is_the_sample(text, NULL);
    }
    assert_is_the_sample("date,time,duration_s\n2024-01-31,23:59:59,0.25\n"
                         "2024-02-01,00:00:00.5,1234.5\n",
                         NULL);
}

static void columns_can_be_chosen(void **state)
{
    (void)state;
    assert_is_the_sample("When,duration,cost_ms\n10,7,250\n11.5,7,1234500\n",
                         "arrival=when:s,duration=cost");
    assert_is_the_sample("t_mS,costMilliSec\n0,250\n1500,1234500\n", "arrival=1,duration=2");
    assert_is_the_sample("t_s,cost_min_s\n0,0.25\n1.5,1234.5\n", "arrival=1,duration=2");
    assert_is_the_sample("x,10,0.25\ny,11.5,1234.5\n", "arrival=2:s,duration=3:s");
    assert_is_the_sample("a_s,b_s\n10,0.25\n11.5,1234.5\n", "arrival=1,duration=2");
    assert_is_the_sample("time,done,duration_s\n0,10.25,0.25\n0,1246,1234.5\n", "end=done:s");
    assert_is_the_sample("arrival_ms;duration_ms\n0;250\n1.500;1234500\n", "decimal=comma");
    assert_is_the_sample("time,duration_s\n1/2/2024 23:59:59,0.25\n2/2/2024 0:00:00.5,1234.5\n",
                         "dates=dmy");

    g_autoptr(tl_workload) workload =
        load_csv("duration,io,kind,rank\n1,5,web,2\n2,6,batch,-1\n3,0,WEB,2\n",
                 "arrival=none,block=io,class=kind,priority=rank");
    assert_null(workload->table.arrival_ns);
    assert_int_equal(workload->table.block_ns[1], 6 * US);
    assert_int_equal(workload->classes->len, 2);
    assert_int_equal(workload->table.class_index[2], 0);
    assert_int_equal(tl_workload_class(workload, workload->table.class_index[1])->priority, -1);
}

static void a_latency_is_divided_into_work_and_blocking(void **state)
{
    (void)state;
    const char *text = "end_ms,latency_ms,db_ms,on_core_ms\n10,10,6,1\n25,20,0,2\n";
    const struct {
        const char *columns;
        int64_t compute_ns;
        int64_t block_ns;
    } cases[] = {
        {"block=db_ms", 4 * MS, 6 * MS},
        {"elapsed=2,block=3", 4 * MS, 6 * MS},
        {"elapsed=latency,duration=on_core", 1 * MS, 9 * MS},
        {"duration=none,block=latency_ms", 0, 10 * MS},
        {"block=75%", 2500 * US, 7500 * US},
        {"duration=latency,block=50%", 5 * MS, 5 * MS},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autoptr(tl_workload) workload = load_csv(text, cases[index].columns);
        assert_int_equal(workload->table.compute_ns[0], cases[index].compute_ns);
        assert_int_equal(workload->table.block_ns[0], cases[index].block_ns);
        assert_int_equal(workload->table.arrival_ns[1], 5 * MS);
        assert_false(has_note(workload, "CPU time"));
    }
    g_autoptr(tl_workload) undivided = load_csv(text, NULL);
    assert_int_equal(undivided->table.compute_ns[0], 10 * MS);
    assert_true(has_note(undivided, "all of \"latency_ms\" is taken as CPU time"));

    g_autoptr(tl_workload) cut = load_csv("time,service,latency,db\n0,web,5,6\n", "block=db");
    assert_int_equal(cut->table.compute_ns[0], 0);
    assert_int_equal(cut->table.block_ns[0], 5 * US);
    assert_true(has_note(cut, "\"db\" exceeds \"latency\" in 1 of the rows"));

    assert_csv_refused(text, "block=latency", "duration=none");
    assert_csv_refused(text, "block=101%", "is not a share");
    assert_csv_refused(text, "elapsed=2,block=3,duration=4", "two of the three");
}

static void bare_numbers_take_the_unit(void **state)
{
    (void)state;
    const char *path = write_text("no-suffix", "arrival,duration_us\n0,1\n2,3\n");
    g_autoptr(tl_workload) standard = load(path, NULL);
    assert_int_equal(standard->table.arrival_ns[1], 2 * US);
    assert_true(has_note(standard, "--unit"));

    g_autoptr(tl_workload) given = tl_workload_load(path, &(tl_load_options){.unit = "ms"}, NULL);
    assert_non_null(given);
    assert_int_equal(given->table.arrival_ns[1], 2 * MS);
    assert_int_equal(given->table.compute_ns[1], 3 * US);

    g_autoptr(tl_workload) named = load_csv("arrival_ms,duration\n0,1ms\n", NULL);
    assert_int_equal(named->notes->len, 0);
}

static void a_date_that_is_not_used_is_noted(void **state)
{
    (void)state;
    g_autoptr(tl_workload) workload =
        load_csv("date,time_s,duration_s\n2025-01-01,100,1\n2025-01-02,50,1\n", NULL);
    assert_true(has_note(workload, "\"date\" is not used"));
}

static void other_cells_settle_a_doubtful_number(void **state)
{
    (void)state;
    const struct {
        const char *text;
        int64_t first_ns;
    } cases[] = {
        {"arrival;duration\n0;1.234\n1;0,5\n", 1234 * US},
        {"arrival;duration\n0;1.234\n1;0.5\n", 1234},
        {"arrival;duration\n0;1,234\n", 1234},
        {"arrival,duration\n0,1.234\n", 1234},
        {"arrival,duration\n0,\"1,234\"\n1,\"1,234,567\"\n", 1234 * US},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autoptr(tl_workload) workload = load_csv(cases[index].text, NULL);
        assert_int_equal(workload->table.compute_ns[0], cases[index].first_ns);
    }
}

static void ambiguity_is_an_error(void **state)
{
    (void)state;
    assert_csv_refused("arrival;duration\n0;1\n1;1.234\n", NULL,
                       "line 3: duration \"1.234\" could be a fraction or thousands");
    assert_csv_refused("arrival\tduration\n0\t1,234\n", NULL, "decimal=comma");
    assert_csv_refused("arrival;duration\n0;0,5\n1;0.5\n", NULL,
                       "line 3: duration \"0.5\" does not");
    assert_csv_refused("arrival,duration\n0,0,5\n", NULL, "line 2: the row has 3 cells");
    assert_csv_refused("time,duration\n01/02/2024 10:00,1\n", NULL, "the day or the month first");
    assert_csv_refused("time,duration\n2024-01-01T00:00:00Z,1\n2024-01-01T00:00:01,1\n", NULL,
                       "line 3: time \"2024-01-01T00:00:01\" is not a date with a zone");
    assert_csv_refused("time,duration\n23:59:59,1\n00:00:01,1\n", NULL, "the next day");
    assert_csv_refused("time,duration\n09:00:00,1\n23:59:00,1\n00:01:00,1\n", NULL,
                       "line 4: time \"00:01:00\" may be on the next day");
    assert_csv_refused("time,duration\n1700000000,0:00:01\n", NULL, "add --unit s");
    assert_csv_refused("start,end\n45720.41,45720.42\n", NULL, "add --unit days");
    assert_csv_refused("time,duration_ms\n1700000000,1\n", NULL, "add --unit s");
    assert_csv_refused("time,duration\n45720.41,1s\n", NULL, "add --unit days");
    assert_csv_refused("time,duration_ms\ns,us\n0,1\n", NULL, "line 2: the unit \"us\" is not");
    assert_csv_refused("time,duration\n0,12:30\n", NULL, "hours:minutes:seconds");
    assert_csv_refused("arrival,runtime,duration\n0,1,2\n", NULL,
                       "both \"runtime\" and \"duration\"");
}

static void faults_name_their_line(void **state)
{
    (void)state;
    assert_csv_refused("A title\nwhen,duration\n0,1\n", NULL, "line 2: no column for the arrival");
    assert_csv_refused("0,1\n2,3\n", NULL, "--columns duration=");
    assert_csv_refused("arrival,duration\n", NULL, "no rows");
    assert_csv_refused("arrival,x,duration\r\n0,\"a\r\nb\",1\r\n\r\n1,,N/A\r\n", NULL,
                       "line 5: duration \"N/A\" is not a number");
    assert_csv_refused("arrival,duration\n0\n", NULL, "line 2: duration \"\" is empty");
    assert_csv_refused("arrival,duration\n0,1\n#DIV/0!,1\n", NULL, "\"#DIV/0!\" is not a number");
    assert_csv_refused("arrival,duration\n0,-1\n", NULL, "is negative");
    assert_csv_refused("arrival,duration\n0,1e30\n", NULL, "too large");
    assert_csv_refused("arrival,duration\n0,1 23\n", NULL, "is not a number");
    assert_csv_refused("start,end\n5,4\n", NULL, "line 2: end \"4\" comes before");
    assert_csv_refused("time,duration\n2023-02-29T00:00:00,1\n", NULL, "not a valid date");
    assert_csv_refused("date,time,duration\n10:00:00,10:00:00,1\n", NULL,
                       "line 2: date \"10:00:00\" is not a date");
    assert_csv_refused("arrival,duration,x\n0,1,\"a\n1,1,b\n2,1,\"c\"\n", NULL, "line 2: a quote");
    assert_csv_refused("arrival,duration\n0,1\n", "duration=cost", "no column \"cost\"");
    assert_csv_refused("arrival,duration\n0,1\n", "duraton=x", "unknown key \"duraton\"");
    assert_csv_refused("arrival,duration\n0,1\n", "dates=ymd", "--columns: unknown order of dates");
}

static void limits_hold(void **state)
{
    (void)state;
    g_autoptr(GString) classes = g_string_new("arrival,duration,class\n");
    for (int index = 0; index <= TL_MAX_CLASSES; index++) {
        g_string_append_printf(classes, "0,1,c%d\n", index);
    }
    assert_csv_refused(classes->str, NULL, "line 1026: more than the limit of 1024 classes");

    g_autofree char *cell = g_strnfill(1 << 20, 'x');
    g_autofree char *long_row = g_strconcat("arrival,duration,x\n0,1,", cell, NULL);
    assert_csv_refused(long_row, NULL, "limit of 1 MiB");
}

int run_csv_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layouts_agree),
        cmocka_unit_test(dates_agree),
        cmocka_unit_test(columns_can_be_chosen),
        cmocka_unit_test(a_latency_is_divided_into_work_and_blocking),
        cmocka_unit_test(bare_numbers_take_the_unit),
        cmocka_unit_test(a_date_that_is_not_used_is_noted),
        cmocka_unit_test(other_cells_settle_a_doubtful_number),
        cmocka_unit_test(ambiguity_is_an_error),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(limits_hold),
    };
    return RUN_GROUP(tests);
}
