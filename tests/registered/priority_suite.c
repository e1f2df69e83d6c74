/* What every formula must do, and what sets each one apart. The queue is `heap`. */
#include <string.h>

#include <tasklab/slot/priority.h>

#include "support.h"

static bool formula_is(const char *name)
{
    return strcmp(tl_priority_strategy.name, name) == 0;
}

/* One worker, which is held up until the scene is played. */
typedef struct scene {
    tl_runtime *runtime;
    plug stopper;
} scene;

static void set_scene(scene *self)
{
    self->runtime = start_runtime(1);
    plug_worker(self->runtime, &self->stopper);
    clear_diary();
}

static void enter(scene *self, char letter, tl_attributes attributes)
{
    request_times(self->runtime, register_letter(self->runtime, letter, attributes), 1);
}

/* Requests that leave no letter, for the formulas that act on arrivals. */
static void let_others_arrive(scene *self, int count)
{
    request_times(self->runtime, register_function(self->runtime, return_argument, NULL), count);
}

static bool plays_as(scene *self, const char *letters)
{
    gate_open(&self->stopper.release);
    CHECK_OK(tl_runtime_destroy(self->runtime));
    return diary_reads(letters);
}

static void equals_run_in_the_order_of_request(void)
{
    scene self;
    set_scene(&self);
    for (const char *letter = "abcdef"; *letter != '\0'; letter++) {
        enter(&self, *letter, (tl_attributes){.priority = 3, .cost_ns = MS});
    }
    CHECK(plays_as(&self, "abcdef"));
}

static void extreme_attributes_lose_no_request(void)
{
    scene self;
    set_scene(&self);
    for (int index = 0; index < 8; index++) {
        enter(&self, 'x',
              (tl_attributes){.priority = index % 2 == 0 ? INT32_MAX : INT32_MIN,
                              .importance = INT32_MAX,
                              .criticality = INT32_MAX,
                              .rules = TL_EVERY_RULE,
                              .time_limit_ns = TL_FOREVER,
                              .cost_ns = TL_FOREVER});
    }
    CHECK(plays_as(&self, "xxxxxxxx"));
}

/* A formula that subtracts from such a time overflows, which UndefinedBehaviorSanitizer reports. */
static void a_request_that_is_never_due_gets_a_key(void)
{
    tl_runtime *runtime = start_runtime(1);
    tl_request *request = request_handle(
        runtime, register_function(runtime, return_argument, NULL),
        (tl_request_options){.rank = &(tl_rank){.priority = -1}, .delay_ns = TL_FOREVER});
    CHECK_OK(tl_request_set_priority(request, INT32_MIN));
    CHECK_OK(tl_request_cancel(request));
    CHECK_EQUAL(finish_request(request), TL_ECANCELED);
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void each_formula_goes_by_its_own_fact(void)
{
    scene self;
    set_scene(&self);
    const int64_t minute_ns = 60 * TL_SECOND;
    enter(&self, 'a',
          (tl_attributes){.priority = 1000, .time_limit_ns = 2 * minute_ns, .cost_ns = 3});
    enter(&self, 'b',
          (tl_attributes){.priority = 3000, .time_limit_ns = 3 * minute_ns, .cost_ns = 1});
    enter(&self, 'c',
          (tl_attributes){.priority = 4000, .time_limit_ns = 4 * minute_ns, .cost_ns = 4});
    enter(&self, 'd',
          (tl_attributes){.priority = 2000, .time_limit_ns = 1 * minute_ns, .cost_ns = 2});
    const char *order = "cbda";
    order = formula_is("deadline") ? "dabc" : order;
    order = formula_is("shortest") ? "bdac" : order;
    CHECK(plays_as(&self, formula_is("critical-path") ? "cadb" : order));
}

static void only_aging_and_deadline_reward_a_long_wait(void)
{
    scene self;
    set_scene(&self);
    enter(&self, 'o', (tl_attributes){.priority = 1, .cost_ns = 2});
    sleep_for(2 * TL_SECOND);
    int64_t better_cost_ns = formula_is("shortest") ? 1 : 3;
    enter(&self, 'n',
          (tl_attributes){.priority = 20, .time_limit_ns = MS, .cost_ns = better_cost_ns});
    CHECK(plays_as(&self, formula_is("aging") || formula_is("deadline") ? "on" : "no"));
}

static void only_product_multiplies_by_weight(void)
{
    scene self;
    set_scene(&self);
    enter(&self, 'p', (tl_attributes){.priority = 1000});
    enter(&self, 'w', (tl_attributes){.priority = 1, .importance = 1, .criticality = 1});
    let_others_arrive(&self, 100); /* Far enough to saturate. */
    CHECK(plays_as(&self, formula_is("product") ? "wp" : "pw"));
}

static int compute_and_fail(void *work_ns)
{
    return compute_for(work_ns) + 1;
}

/* Lets each request of one task do something else. */
typedef struct part {
    tl_function function;
    void *argument;
} part;

static int play_part(void *argument)
{
    const part *self = argument;
    return self->function(self->argument);
}

/* Two tasks of one priority: 'b' has run badly and for long, and is requested before 'g'. */
static bool records_lead_to(tl_attributes attributes, part bad_run, const char *letters)
{
    scene self = {.runtime = start_runtime(1)};
    part parts[2] = {{write_letter, AS_POINTER('b')}, {write_letter, AS_POINTER('g')}};
    part past[2] = {bad_run, {compute_for, AS_POINTER(MS)}};
    tl_task_id tasks[2];
    for (int index = 0; index < 2; index++) {
        tasks[index] = register_spec(self.runtime, (tl_task_spec){.function = play_part,
                                                                  .argument = &parts[index],
                                                                  .attributes = attributes});
        request_options(self.runtime, tasks[index], (tl_request_options){.argument = &past[index]});
        settle(self.runtime);
    }
    plug_worker(self.runtime, &self.stopper);
    clear_diary();
    request_times(self.runtime, tasks[0], 1);
    request_times(self.runtime, tasks[1], 1);
    return plays_as(&self, letters);
}

static void formulas_read_the_history(void)
{
    part failure = {compute_and_fail, AS_POINTER(MS)};
    part slow = {compute_for, AS_POINTER(3 * MS)};
    tl_attributes plain = {.priority = 1, .time_limit_ns = 2 * MS};
    tl_attributes ruled = plain;
    ruled.rules = TL_RULE_HISTORY;
    CHECK(records_lead_to(plain, failure, formula_is("product") ? "gb" : "bg"));
    CHECK(records_lead_to(plain, slow, formula_is("shortest") ? "gb" : "bg"));
    if (formula_is("feedback")) {
        CHECK(records_lead_to(ruled, failure, "gb"));
        CHECK(records_lead_to(ruled, slow, "gb"));
    }
}

/* A task 'r' waits behind one of a higher priority, and its dependency has just run. */
static bool rule_leads_to(unsigned rules, int32_t importance, int64_t wait_ns, const char *letters)
{
    scene self = {.runtime = start_runtime(1)};
    tl_task_id ruled = register_letter(self.runtime, 'r',
                                       (tl_attributes){.importance = importance, .rules = rules});
    tl_task_id relative = register_function(self.runtime, return_argument, NULL);
    CHECK_OK(tl_task_depend(self.runtime, ruled, relative, 0));
    request_times(self.runtime, relative, 1);
    settle(self.runtime);
    plug_worker(self.runtime, &self.stopper);
    clear_diary();
    enter(&self, 'h', (tl_attributes){.priority = 1});
    request_times(self.runtime, ruled, 1);
    sleep_for(wait_ns);
    let_others_arrive(&self, 11);
    return plays_as(&self, letters);
}

static void each_rule_of_feedback_acts_only_when_on_and_due(void)
{
    if (!formula_is("feedback")) {
        return;
    }
    CHECK(rule_leads_to(TL_RULE_IMPORTANCE, 1, 0, "rh"));
    CHECK(rule_leads_to(TL_RULE_IMPORTANCE, 0, 0, "hr"));
    CHECK(rule_leads_to(TL_RULE_RELATIVES, 0, 0, "rh"));
    CHECK(rule_leads_to(TL_RULE_RELATIVES, 0, 2 * MS, "hr"));
    CHECK(rule_leads_to(TL_RULE_WAITING, 0, 11 * MS, "rh"));
    CHECK(rule_leads_to(TL_RULE_WAITING, 0, 9 * MS, "hr"));
    CHECK(rule_leads_to(0, 1, 0, "hr"));
    CHECK(rule_leads_to(0, 1, 11 * MS, "hr"));
}

typedef struct crowd {
    tl_runtime *runtime;
    tl_task_id tasks[4];
    ends counts;
} crowd;

static void request_and_meddle(void *argument)
{
    crowd *self = argument;
    for (int index = 0; index < 200; index++) {
        tl_request *request =
            request_handle(self->runtime, self->tasks[index % 4], (tl_request_options){0});
        int error =
            index % 3 == 0 ? tl_request_cancel(request) : tl_request_set_priority(request, index);
        CHECK(error == 0 || error == TL_EBUSY);
        tl_request_release(request);
        request_times(self->runtime, self->tasks[index % 3], 1);
    }
}

static void keys_change_while_requests_block_and_run(void)
{
    crowd self = {.runtime = start_runtime(3)};
    for (int index = 0; index < 4; index++) {
        tl_task_spec spec = counting_spec(&self.counts);
        spec.keys = (uint64_t[]){(uint64_t)index % 2, 2};
        spec.key_count = 1 + (size_t)index / 2;
        spec.attributes =
            (tl_attributes){.priority = index, .importance = 2, .rules = TL_EVERY_RULE};
        self.tasks[index] = register_spec(self.runtime, spec);
    }
    CHECK_OK(tl_task_accompany(self.runtime, self.tasks[0], self.tasks[1], 5));
    CHECK_OK(tl_task_depend(self.runtime, self.tasks[3], self.tasks[2], 0));
    join_crew(start_crew(2, request_and_meddle, &self, true));
    CHECK_OK(tl_runtime_drain(self.runtime, TL_FOREVER));
    CHECK_EQUAL(self.counts.runs + self.counts.cancellations, 800);
    CHECK_OK(tl_runtime_destroy(self.runtime));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(equals_run_in_the_order_of_request),
        ON_BOTH_HOSTS(extreme_attributes_lose_no_request),
        ON_BOTH_HOSTS(a_request_that_is_never_due_gets_a_key),
        ON_BOTH_HOSTS(each_formula_goes_by_its_own_fact),
        IN_VIRTUAL_TIME(only_aging_and_deadline_reward_a_long_wait, 1),
        ON_BOTH_HOSTS(only_product_multiplies_by_weight),
        IN_VIRTUAL_TIME(formulas_read_the_history, 1),
        IN_VIRTUAL_TIME(each_rule_of_feedback_acts_only_when_on_and_due, 1),
        ON_BOTH_HOSTS(keys_change_while_requests_block_and_run),
    };
    return cmocka_run_group_tests_name("priority", tests, NULL, NULL);
}
