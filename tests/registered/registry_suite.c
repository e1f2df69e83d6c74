/* What every registry must do. */
#include "support.h"

static tl_task_id register_numbered(tl_runtime *runtime, int32_t number)
{
    return register_spec(
        runtime, (tl_task_spec){.function = return_argument, .attributes.importance = number});
}

static int32_t number_of(tl_runtime *runtime, tl_task_id task)
{
    tl_attributes attributes;
    CHECK_OK(tl_task_attributes(runtime, task, &attributes));
    return attributes.importance;
}

static void check_is_stale(tl_runtime *runtime, tl_task_id stale, tl_task_id living)
{
    tl_attributes attributes = {0};
    tl_history history;
    CHECK_EQUAL(tl_task_attributes(runtime, stale, &attributes), TL_ESTALE);
    CHECK_EQUAL(tl_task_set_attributes(runtime, stale, &attributes), TL_ESTALE);
    CHECK_EQUAL(tl_task_history(runtime, stale, &history), TL_ESTALE);
    CHECK_EQUAL(tl_task_request(runtime, stale), TL_ESTALE);
    CHECK_EQUAL(tl_task_wait(runtime, stale), TL_ESTALE);
    CHECK_EQUAL(tl_task_set_period(runtime, stale, NULL), TL_ESTALE);
    CHECK_EQUAL(tl_task_depend(runtime, living, stale, 0), TL_ESTALE);
    CHECK_EQUAL(tl_task_exclude(runtime, stale, living), TL_ESTALE);
    CHECK_EQUAL(tl_task_remove(runtime, stale), TL_ESTALE);
}

enum {
    TASKS = 1000
};

static void the_table_grows_and_keeps_every_task(void)
{
    tl_runtime *runtime =
        start_runtime_with((tl_options){.threads = 1, .settings = "registry.capacity=2"});
    tl_task_id tasks[TASKS];
    for (int32_t index = 0; index < TASKS; index++) {
        tasks[index] = register_numbered(runtime, index);
    }
    CHECK_OK(tl_task_set_attributes(runtime, tasks[7], &(tl_attributes){.importance = TASKS}));
    for (int32_t index = 0; index < TASKS; index++) {
        CHECK_EQUAL(number_of(runtime, tasks[index]), index == 7 ? TASKS : index);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void an_id_stays_stale_when_its_slot_is_reused(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_task_id removed[TASKS];
    for (int32_t index = 0; index < TASKS; index++) {
        removed[index] = register_numbered(runtime, index);
        request_times(runtime, removed[index], index % 4);
        CHECK_OK(tl_task_remove(runtime, removed[index]));
    }
    tl_task_id living = register_numbered(runtime, TASKS);
    for (int32_t index = TASKS - 1; index >= 0; index--) {
        check_is_stale(runtime, removed[index], living);
    }
    tl_random random = {0};
    for (int index = 0; index < 100; index++) {
        check_is_stale(runtime, tl_random_next(&random), living);
    }
    check_is_stale(runtime, 0, living);
    check_is_stale(runtime, UINT64_MAX, living);
    CHECK_EQUAL(number_of(runtime, living), TASKS);
    CHECK_OK(tl_runtime_destroy(runtime));
}

enum {
    SHARED = 8,
    ROUNDS = 1500
};

typedef struct churn {
    tl_runtime *runtime;
    _Atomic tl_task_id tasks[SHARED];
    atomic_uint seeds;
    atomic_int accepted;
    ends counts;
} churn;

static void replace_and_request(void *argument)
{
    churn *self = argument;
    tl_random random = {self->seeds++};
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t place = tl_random_below(&random, SHARED);
        tl_task_id task = self->tasks[place];
        tl_attributes attributes = {.importance = (int32_t)place};
        if (round % 8 == 0) {
            tl_task_spec spec = counting_spec(&self->counts);
            spec.attributes = attributes;
            task = atomic_exchange(&self->tasks[place], register_spec(self->runtime, spec));
            CHECK_EQUAL(tl_task_remove(self->runtime, task), task != 0 ? 0 : TL_ESTALE);
            continue;
        }
        int error = tl_task_request(self->runtime, task);
        self->accepted += error == 0;
        error = error != 0 ? error : tl_task_attributes(self->runtime, task, &attributes);
        CHECK(error == 0 || error == TL_ESTALE);
        CHECK_EQUAL(attributes.importance, place);
    }
}

static int churn_in_a_task(void *self)
{
    replace_and_request(self);
    return 0;
}

static void many_threads_register_request_and_remove(void)
{
    churn self = {.runtime = start_runtime_with(
                      (tl_options){.threads = 3, .settings = "registry.capacity=1"})};
    CHECK_OK(tl_spawn(self.runtime, churn_in_a_task, &self));
    join_crew(start_crew(3, replace_and_request, &self, true));
    settle(self.runtime);
    CHECK_THAT(self.accepted, >, ROUNDS);
    CHECK_EQUAL(self.counts.runs + self.counts.cancellations, self.accepted);
    CHECK_OK(tl_runtime_destroy(self.runtime));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(the_table_grows_and_keeps_every_task),
        ON_BOTH_HOSTS(an_id_stays_stale_when_its_slot_is_reused),
        ON_BOTH_HOSTS(many_threads_register_request_and_remove),
    };
    return cmocka_run_group_tests_name("registry", tests, NULL, NULL);
}
