/* Taskflow: task groups for recursion, asynchronous tasks, and task graphs. It is built twice, with
 * and without its pool of nodes. It has no priorities. */
#include <array>
#include <utility>
#include <vector>

#include <taskflow/taskflow.hpp>

#include "bench/peers/recursion.hpp"
#include "bench/peers/submit.hpp"

static tf::Executor *recursing;

struct fork_group {
    tf::TaskGroup tasks = recursing->task_group();

    template <typename Task> void fork(Task &&task)
    {
        tasks.silent_async(std::forward<Task>(task));
    }

    void join()
    {
        tasks.corun();
    }
};

template <uint64_t (*function)(uint64_t)> static void recurse(bench_run *run)
{
    tf::Executor executor(run->workers);
    recursing = &executor;
    while (bench_next(run)) {
        run->answer = executor.async([run] { return function(run->question); }).get();
    }
    recursing = nullptr;
}

template <bench_driver drive> static void flat(bench_run *run)
{
    tf::Executor executor(run->workers);
    while (bench_next(run)) {
        submit_each(run, drive,
                    [&](uint32_t index) { executor.silent_async([index] { bench_task(index); }); });
        executor.wait_for_all();
    }
}

/* Each task follows the last one of its key. A tf::Semaphore would wake all its waiters at every
 * release, which takes quadratic time. */
static void exclusive(bench_run *run)
{
    tf::Executor executor(run->workers);
    while (bench_next(run)) {
        std::array<tf::AsyncTask, BENCH_KEYS> latest;
        submit_each(run, bench_submit, [&](uint32_t index) {
            tf::AsyncTask &last = latest[bench_key_of(index)];
            last = executor.silent_dependent_async([index] { bench_task(index); }, &last,
                                                   &last + !last.empty());
        });
        executor.wait_for_all();
        bench_stop(run);
    }
}

/* One piece goes to the other workers, and the worker that runs the rounds does the second. */
static void loop(bench_run *run)
{
    tf::Executor executor(run->workers);
    auto piece = [](uint32_t index) {
        bench_meet();
        bench_task(index);
    };
    auto rounds = [&] {
        for (uint32_t round = 0; round < run->size; round++) {
            tf::TaskGroup group = executor.task_group();
            group.silent_async([piece, round] { piece(2 * round + 1); });
            piece(2 * round);
            group.corun();
        }
    };
    while (bench_next(run)) {
        executor.async(rounds).get();
    }
}

static void build(const bench_run *run, tf::Taskflow &taskflow, std::vector<tf::Task> &tasks)
{
    for (uint32_t index = 0; index < run->max_size; index++) {
        const bench_node &node = run->nodes[index];
        tasks[index] = taskflow.emplace([index] { bench_task(index); });
        for (uint32_t parent = 0; parent < node.parent_count; parent++) {
            tasks[node.parents[parent]].precede(tasks[index]);
        }
    }
}

static void graph(bench_run *run)
{
    tf::Executor executor(run->workers);
    tf::Taskflow taskflow;
    std::vector<tf::Task> tasks(run->max_size);
    while (bench_next(run)) {
        build(run, taskflow, tasks);
        executor.run(taskflow).wait();
        bench_stop(run);
        executor.wait_for_all();
        taskflow.clear();
    }
}

static void rerun(bench_run *run)
{
    tf::Executor executor(run->workers);
    tf::Taskflow taskflow;
    std::vector<tf::Task> tasks(run->max_size);
    build(run, taskflow, tasks);
    while (bench_next(run)) {
        executor.run(taskflow).wait();
    }
    executor.wait_for_all();
}

int main(int argument_count, char **arguments)
{
    static const bench_offer offers[] = {
        {"fib", recurse<fib<fork_group>>},
        {"tree", recurse<count_leaves<fork_group>>},
        {"flat", flat<bench_submit>},
        {"submitters", flat<bench_submit>},
        {"wake", flat<bench_submit_after_idling>},
        {"exclusive", exclusive},
        {"loop", loop},
        {"graph", graph},
        {"kept-graph", graph},
        {"rerun", rerun},
        {},
    };
    return bench_main(argument_count, arguments, offers);
}
