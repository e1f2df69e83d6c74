/* The simulated machine's own rules. */
#include "sim/machine/machine.h"
#include "tests/support/hosted.h"

typedef struct team {
    unsigned size;
    void (*body)(void *);
    _Atomic uint32_t word;
} team;

static void run_team(void *argument)
{
    team *self = argument;
    tl_atomic_init(&self->word, 0);
    join_crew(start_crew(self->size, self->body, self, false));
}

static tl_machine_report simulate(tl_machine machine, unsigned threads, void (*body)(void *))
{
    return tl_machine_run(&machine, run_team, &(team){.size = threads, .body = body});
}

static tl_machine costless(unsigned cores)
{
    return (tl_machine){.cores = cores, .time_slice_ns = TL_MILLISECOND};
}

static void compute_and_check_fairness(void *unused)
{
    (void)unused;
    tl_host_compute(100 * TL_MILLISECOND);
    CHECK_EQUAL(tl_host_thread_cpu_ns(), 100 * TL_MILLISECOND);
    CHECK_THAT(tl_host_now_ns(), >, 290 * TL_MILLISECOND);
}

static void threads_share_the_cores_in_slices(void **state)
{
    (void)state;
    tl_machine_report report = simulate(costless(2), 6, compute_and_check_fairness);
    assert_in_range(report.elapsed_ns, 300 * TL_MILLISECOND, 302 * TL_MILLISECOND);
    assert_int_equal(report.cpu_ns, 600 * TL_MILLISECOND);
}

static void sleep_an_hour(void *unused)
{
    (void)unused;
    sleep_for(3600 * TL_SECOND);
}

static void a_blocked_thread_uses_no_core(void **state)
{
    (void)state;
    tl_machine_report report = simulate(costless(1), 8, sleep_an_hour);
    assert_int_equal(report.elapsed_ns, 3600 * TL_SECOND);
    assert_int_equal(report.cpu_ns, 0);
}

static void add_a_thousand(void *argument)
{
    for (int round = 0; round < 1000; round++) {
        tl_fetch_add(&((team *)argument)->word, 1, TL_RELAXED);
    }
}

static void a_line_serves_one_taker_at_a_time(void **state)
{
    (void)state;
    tl_machine machine = {.cores = 4, .owned_line_ns = 1, .near_line_ns = 50, .far_line_ns = 200};
    assert_in_range(simulate(machine, 1, add_a_thousand).elapsed_ns, 1000, 1050);
    assert_in_range(simulate(machine, 4, add_a_thousand).elapsed_ns, 199000, 201000);
    machine.cores_per_socket = 1;
    assert_in_range(simulate(machine, 4, add_a_thousand).elapsed_ns, 799000, 801000);
}

static void siblings_pass_a_line_quickly(void **state)
{
    (void)state;
    tl_machine machine = {
        .cores = 2, .smt = 2, .owned_line_ns = 1, .sibling_line_ns = 10, .near_line_ns = 50};
    assert_in_range(simulate(machine, 2, add_a_thousand).elapsed_ns, 19900, 20100);
}

/* The first thread computes for 10 ms, the second for 20 ms, and so on. */
static void compute_by_number(void *unused)
{
    (void)unused;
    tl_host_compute(tl_host_thread_number() * (10 * TL_MILLISECOND));
}

static void siblings_slow_each_other_only_while_both_run(void **state)
{
    (void)state;
    tl_machine machine = {.cores = 2, .smt = 2, .smt_speed_percent = 50};
    assert_int_equal(simulate(machine, 1, compute_by_number).elapsed_ns, 10 * TL_MILLISECOND);
    assert_int_equal(simulate(machine, 2, compute_by_number).elapsed_ns, 30 * TL_MILLISECOND);
    machine.cores = 4; /* Now each finds a physical core of its own. */
    assert_int_equal(simulate(machine, 2, compute_by_number).elapsed_ns, 20 * TL_MILLISECOND);
}

static void compute_a_tenth_of_a_second(void *unused)
{
    (void)unused;
    tl_host_compute(100 * TL_MILLISECOND);
}

static void fast_cores_are_taken_first(void **state)
{
    (void)state;
    tl_machine machine = {.cores = 4, .core_speed_count = 2, .core_speeds_percent = {25, 200}};
    assert_int_equal(simulate(machine, 2, compute_a_tenth_of_a_second).elapsed_ns,
                     50 * TL_MILLISECOND);
    assert_int_equal(simulate(machine, 3, compute_a_tenth_of_a_second).elapsed_ns,
                     400 * TL_MILLISECOND);
}

static void work_is_kept_when_a_thread_changes_cores(void **state)
{
    (void)state;
    tl_machine machine = costless(2);
    machine.core_speed_count = 2;
    machine.core_speeds_percent[0] = 150;
    machine.core_speeds_percent[1] = 50;
    tl_machine_report report = simulate(machine, 7, compute_a_tenth_of_a_second);
    assert_in_range(report.elapsed_ns, 350 * TL_MILLISECOND, 353 * TL_MILLISECOND);
}

static bool word_is_set(void *argument)
{
    return tl_load(&((team *)argument)->word, TL_RELAXED) != 0;
}

static void poll_or_set(void *argument)
{
    if (tl_host_thread_number() == 1) {
        CHECK(!tl_host_poll(word_is_set, argument, tl_host_deadline_ns(TL_MILLISECOND / 2)));
        CHECK(tl_host_poll(word_is_set, argument, TL_FOREVER));
    } else {
        tl_host_compute(10 * TL_MILLISECOND);
        tl_store(&((team *)argument)->word, 1, TL_RELAXED);
    }
}

static void a_poll_burns_its_core_until_the_write(void **state)
{
    (void)state;
    tl_machine_report report = simulate(costless(2), 2, poll_or_set);
    assert_int_equal(report.elapsed_ns, 10 * TL_MILLISECOND);
    assert_int_equal(report.cpu_ns, 20 * TL_MILLISECOND);
    report = simulate(costless(1), 2, poll_or_set);
    assert_in_range(report.elapsed_ns, 18 * TL_MILLISECOND, 22 * TL_MILLISECOND);
}

static void leak_and_hang(void *argument)
{
    CHECK(tl_host_alloc(100) != NULL);
    tl_host_futex_wait(&((team *)argument)->word, 0, TL_FOREVER);
}

static void deadlocks_and_leaks_are_reported(void **state)
{
    (void)state;
    tl_machine_report report = simulate(costless(2), 2, leak_and_hang);
    assert_int_equal(report.verdict, TL_MACHINE_DEADLOCK);
    assert_int_equal(report.leaked_bytes, 256);
    assert_int_equal(simulate(costless(2), 2, add_a_thousand).verdict, TL_MACHINE_FINISHED);
}

static void oversleep_by_depth(void *unused)
{
    (void)unused;
    /* Its core idles for the sleep less the call. */
    const int64_t sleeps_ns[] = {1100, 5100, 50000};
    const int64_t late_ns[] = {200 + 100, 200 + 500, 200 + 1000};
    for (size_t index = 0; index < TL_LENGTH(sleeps_ns); index++) {
        int64_t due_ns = tl_host_deadline_ns(sleeps_ns[index]);
        tl_host_sleep_until(due_ns);
        CHECK_EQUAL(tl_host_now_ns() - due_ns, late_ns[index]);
    }
}

static void a_sleep_ends_later_on_a_core_that_has_idled_longer(void **state)
{
    (void)state;
    tl_machine machine = costless(1);
    machine.sleep_call_ns = 100;
    machine.timer_latency_ns = 200;
    machine.deep_wake_ns = 1000;
    machine.deep_idle_ns = 10000;
    assert_int_equal(simulate(machine, 1, oversleep_by_depth).verdict, TL_MACHINE_FINISHED);
}

static struct {
    int64_t work_ns; /* After each sleep. */
    int64_t first_delay_ns;
    int64_t worst_delay_ns; /* Of the rest. */
    int64_t busy_end_ns;
} napper;

/* The first thread naps a hundred times, while the second computes for 100 ms. */
static void nap_or_compute(void *argument)
{
    team *self = argument;
    if (tl_fetch_add(&self->word, 1, TL_RELAXED) > 0) {
        tl_host_compute(100 * TL_MILLISECOND);
        napper.busy_end_ns = tl_host_now_ns();
        return;
    }
    napper.worst_delay_ns = 0;
    for (int nap = 0; nap < 100; nap++) {
        int64_t due_ns = tl_host_deadline_ns(100 * TL_MICROSECOND);
        tl_host_sleep_until(due_ns);
        int64_t delay_ns = tl_host_now_ns() - due_ns;
        if (nap == 0) {
            napper.first_delay_ns = delay_ns;
        } else if (delay_ns > napper.worst_delay_ns) {
            napper.worst_delay_ns = delay_ns;
        }
        tl_host_compute(napper.work_ns);
    }
}

static void a_thread_that_wakes_preempts_within_its_share(void **state)
{
    (void)state;
    tl_machine machine = costless(1);
    machine.sleep_call_ns = 3000;
    machine.timer_interrupt_ns = 2000;
    napper.work_ns = 0;
    simulate(machine, 2, nap_or_compute);
    assert_true(napper.worst_delay_ns > machine.time_slice_ns / 2);

    machine.wake_preemption = 1;
    simulate(machine, 2, nap_or_compute);
    assert_true(napper.first_delay_ns > machine.time_slice_ns / 4); /* The other had just begun. */
    assert_int_equal(napper.worst_delay_ns, 2000);
    assert_in_range(napper.busy_end_ns - 100 * TL_MILLISECOND, 100 * 5000, 100 * 5000 + 10);

    napper.work_ns = 500 * TL_MICROSECOND;
    simulate(machine, 2, nap_or_compute);
    assert_true(napper.worst_delay_ns > machine.time_slice_ns / 2);
}

static int64_t third_started_ns;

/* Three threads on two cores. The third is in line for the core of the one that computes long. */
static void compute_long_short_or_not(void *argument)
{
    team *self = argument;
    uint32_t number = tl_fetch_add(&self->word, 1, TL_RELAXED);
    if (number < 2) {
        tl_host_compute(number == 0 ? 100 * TL_MILLISECOND : 10 * TL_MICROSECOND);
    } else {
        third_started_ns = tl_host_now_ns();
    }
}

static void a_fair_scheduler_is_slow_to_move_a_thread_to_an_idle_core(void **state)
{
    (void)state;
    tl_machine machine = costless(2);
    simulate(machine, 3, compute_long_short_or_not);
    assert_in_range(third_started_ns, 10 * TL_MICROSECOND, 11 * TL_MICROSECOND);
    machine.wake_preemption = 1;
    simulate(machine, 3, compute_long_short_or_not);
    assert_in_range(third_started_ns, machine.time_slice_ns / 8, machine.time_slice_ns / 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_the_cores_in_slices),
        cmocka_unit_test(a_blocked_thread_uses_no_core),
        cmocka_unit_test(a_line_serves_one_taker_at_a_time),
        cmocka_unit_test(siblings_pass_a_line_quickly),
        cmocka_unit_test(siblings_slow_each_other_only_while_both_run),
        cmocka_unit_test(fast_cores_are_taken_first),
        cmocka_unit_test(work_is_kept_when_a_thread_changes_cores),
        cmocka_unit_test(a_poll_burns_its_core_until_the_write),
        cmocka_unit_test(a_sleep_ends_later_on_a_core_that_has_idled_longer),
        cmocka_unit_test(a_thread_that_wakes_preempts_within_its_share),
        cmocka_unit_test(a_fair_scheduler_is_slow_to_move_a_thread_to_an_idle_core),
        cmocka_unit_test(deadlocks_and_leaks_are_reported),
    };
    return cmocka_run_group_tests_name("machine", tests, NULL, NULL);
}
