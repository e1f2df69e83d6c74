/* Pieces that the public interface shows only indirectly: the deque, the locks and the timer. */
#include "containers/deque.h"
#include "runtime/core/timer.h"
#include "tests/support/hosted.h"

enum {
    TASKS = 30000,
    HELPERS = 3
};

static void with_helpers(void (*helper)(void *), void (*meanwhile)(void *), void *argument)
{
    crew helpers = start_crew(HELPERS, helper, argument, false);
    meanwhile(argument);
    join_crew(helpers);
}

typedef struct contest {
    tl_deque deque;
    atomic_bool is_over;
    tl_task tasks[TASKS]; /* `detail` counts how often each was taken. */
} contest;

static void steal_blocks(void *argument)
{
    contest *self = argument;
    while (!self->is_over) {
        tl_task *block[TL_DEQUE_BLOCK];
        uint32_t count = tl_deque_steal(&self->deque, block, TL_DEQUE_BLOCK);
        for (uint32_t index = 0; index < count; index++) {
            block[index]->detail++;
        }
        tl_host_compute(300);
    }
}

static void push_and_pop(void *argument)
{
    contest *self = argument;
    tl_random random = {3};
    for (tl_task *task = self->tasks; task < self->tasks + TASKS; task++) {
        CHECK(tl_deque_reserve(&self->deque, 1));
        tl_deque_push(&self->deque, &task, 1, tl_random_below(&random, 8) == 0);
        tl_host_compute(10);
        uint32_t choice = tl_random_below(&random, 24);
        if (choice == 0 && task > self->tasks + 2 && tl_deque_dig(&self->deque, task - 2)) {
            task[-2].detail++;
        }
        bool empties = choice == 1 || task == self->tasks + TASKS - 1;
        for (tl_task *own = NULL; empties && (own = tl_deque_pop(&self->deque)) != NULL;) {
            own->detail++;
        }
    }
    self->is_over = true;
}

/* The ring starts with two entries, and the positions wrap on the way. */
static void hold_contest(uint32_t calm)
{
    contest *self = tl_host_alloc_lines(sizeof *self);
    uint32_t start = UINT32_MAX - 1000;
    tl_deque_init(&self->deque, calm);
    tl_store(&self->deque.top, start, TL_RELAXED);
    self->deque.peak = start;
    self->deque.room_until = start;
    tl_deque_set_bottom(&self->deque, start);
    with_helpers(steal_blocks, push_and_pop, self);
    for (int index = 0; index < TASKS; index++) {
        CHECK_EQUAL(self->tasks[index].detail, 1);
    }
    tl_deque_free(&self->deque);
    tl_host_free(self);
}

static void a_deque_gives_each_task_to_one_taker(void)
{
    hold_contest(0);
    hold_contest(tl_host_prepare_heavy_fence() ? 1 : 0); /* The bias comes and goes all the time. */
}

typedef struct ledger {
    tl_rwlock lock;
    int first;
    int second;
} ledger;

static void read_and_write(void *argument)
{
    ledger *self = argument;
    for (int round = 0; round < 500; round++) {
        tl_rwlock_write_lock(&self->lock);
        self->first++;
        tl_host_compute(round % 50 == 0 ? 50000 : 100);
        self->second++;
        tl_rwlock_write_unlock(&self->lock);

        tl_rwlock_read_lock(&self->lock);
        int first = self->first;
        tl_host_compute(round % 70 == 0 ? 50000 : 100);
        CHECK_EQUAL(self->second, first);
        tl_rwlock_read_unlock(&self->lock);
    }
}

static void a_writer_excludes_readers_and_writers(void)
{
    ledger self = {0};
    tl_rwlock_init(&self.lock);
    with_helpers(read_and_write, read_and_write, &self);
    CHECK_EQUAL(self.second, (HELPERS + 1) * 500);
}

typedef struct alarm {
    tl__timer timer;
    int64_t due_ns;
    int64_t fired_ns;
    int cancellations;
} alarm;

static void ring(tl_runtime *runtime, tl__timer *timer, bool cancelled)
{
    (void)runtime;
    alarm *self = (alarm *)timer;
    CHECK_EQUAL(self->fired_ns, 0);
    self->fired_ns = cancelled ? 0 : tl_now_ns();
    self->cancellations += cancelled;
}

static void set_alarm(tl_runtime *runtime, alarm *self, tl__timer_purpose purpose, int64_t delay_ns)
{
    *self = (alarm){.timer = {.fire = ring, .purpose = purpose}, .due_ns = tl_now_ns() + delay_ns};
    CHECK_OK(tl__timer_start(runtime, &self->timer, self->due_ns));
}

static void each_timer_fires_on_time_unless_it_is_cancelled(void)
{
    enum {
        ALARMS = 500
    };
    tl_runtime *runtime = start_runtime(1);
    alarm alarms[ALARMS];
    bool is_cancelled[ALARMS] = {false};
    tl_random random = {5};
    for (uint32_t index = 0; index < ALARMS; index++) {
        set_alarm(runtime, &alarms[index], TL__TIMER_DELAY, tl_random_below(&random, 1000000));
        tl_host_compute(1000);
        uint32_t earlier = tl_random_below(&random, index + 1);
        bool is_pending = !is_cancelled[earlier] && alarms[earlier].fired_ns == 0;
        CHECK_EQUAL(tl__timer_cancel(runtime, &alarms[earlier].timer), is_pending);
        is_cancelled[earlier] |= is_pending;
    }
    CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
    for (int index = 0; index < ALARMS; index++) {
        CHECK_EQUAL(alarms[index].fired_ns, is_cancelled[index] ? 0 : alarms[index].due_ns);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void a_drain_cancels_periods_and_waits_for_delays(void)
{
    tl_runtime *runtime = start_runtime(1);
    alarm period;
    alarm soon;
    alarm late;
    set_alarm(runtime, &period, TL__TIMER_PERIOD, TL_MILLISECOND);
    set_alarm(runtime, &soon, TL__TIMER_DELAY, 2 * TL_MILLISECOND);
    set_alarm(runtime, &late, TL__TIMER_DELAY, TL_SECOND);
    CHECK_EQUAL(tl_runtime_drain(runtime, 3 * TL_MILLISECOND), TL_ETIMEDOUT);
    CHECK(period.cancellations == 1 && period.fired_ns == 0);
    CHECK(soon.cancellations == 0 && soon.fired_ns == soon.due_ns);
    CHECK(late.cancellations == 1 && late.fired_ns == 0);
    CHECK_EQUAL(tl__timer_start(runtime, &late.timer, 0), TL_ESHUTDOWN);
    CHECK_OK(tl_runtime_destroy(runtime));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(a_deque_gives_each_task_to_one_taker),
        ON_BOTH_HOSTS(a_writer_excludes_readers_and_writers),
        IN_VIRTUAL_TIME(each_timer_fires_on_time_unless_it_is_cancelled, 1),
        IN_VIRTUAL_TIME(a_drain_cancels_periods_and_waits_for_delays, 1),
    };
    return cmocka_run_group_tests_name("parts", tests, NULL, NULL);
}
