/* oneTBB: task groups, flow graphs, and for priorities the pattern of its guide, in which each task
 * takes the best item from a concurrent priority queue. */
#include <utility>
#include <vector>

#include <oneapi/tbb/concurrent_priority_queue.h>
#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include "bench/peers/recursion.hpp"
#include "bench/peers/submit.hpp"

namespace flow = tbb::flow;

/* Runs `body(arena)` in an arena that has a place for each worker and each submitter. */
template <typename Body> static void in_arena(const bench_run *run, Body body)
{
    unsigned outsiders = std::max(run->submitters, 1U);
    tbb::global_control limit(tbb::global_control::max_allowed_parallelism, run->team);
    tbb::task_arena arena(static_cast<int>(run->team - 1 + outsiders), outsiders);
    arena.execute([&] { body(arena); });
}

struct fork_group {
    tbb::task_group tasks;

    template <typename Task> void fork(Task &&task)
    {
        tasks.run(std::forward<Task>(task));
    }

    void join()
    {
        tasks.wait();
    }
};

template <uint64_t (*function)(uint64_t)> static void recurse(bench_run *run)
{
    in_arena(run, [&](tbb::task_arena &) {
        while (bench_next(run)) {
            run->answer = function(run->question);
        }
    });
}

template <bench_driver drive> static void flat(bench_run *run)
{
    in_arena(run, [&](tbb::task_arena &arena) {
        tbb::task_group group;
        while (bench_next(run)) {
            submit_ranges(run, drive, [&](uint32_t begin, uint32_t end) {
                arena.execute([&] {
                    for (uint32_t index = begin; index < end; index++) {
                        group.run([index] { bench_task(index); });
                    }
                });
            });
            group.wait();
        }
    });
}

static void priority(bench_run *run)
{
    in_arena(run, [&](tbb::task_arena &) {
        tbb::task_group group;
        /* An item is its priority above its number. */
        tbb::concurrent_priority_queue<uint64_t> items(run->max_size);
        while (bench_next(run)) {
            submit_each(run, bench_submit, [&](uint32_t index) {
                items.push(static_cast<uint64_t>(bench_priority_of(index)) << 32 | index);
                group.run([&items] {
                    uint64_t item = 0;
                    if (items.try_pop(item)) {
                        bench_task(static_cast<uint32_t>(item));
                    }
                });
            });
            group.wait();
        }
    });
}

static void exclusive(bench_run *run)
{
    in_arena(run, [&](tbb::task_arena &) {
        flow::graph graph;
        std::vector<flow::function_node<uint32_t>> keys;
        keys.reserve(BENCH_KEYS);
        for (int key = 0; key < BENCH_KEYS; key++) {
            keys.emplace_back(graph, flow::serial, [](uint32_t index) { bench_task(index); });
        }
        while (bench_next(run)) {
            submit_each(run, bench_submit,
                        [&](uint32_t index) { keys[bench_key_of(index)].try_put(index); });
            graph.wait_for_all();
        }
    });
}

/* The static partitioner is the one meant for small, even loops. Its pieces can still be stolen. */
static void loop(bench_run *run)
{
    in_arena(run, [&](tbb::task_arena &) {
        auto piece = [](uint32_t index) {
            bench_meet();
            bench_task(index);
        };
        while (bench_next(run)) {
            for (uint32_t round = 0; round < run->size; round++) {
                tbb::parallel_for(2 * round, 2 * round + 2, piece, tbb::static_partitioner());
            }
        }
    });
}

/* The nodes' storage is kept from pass to pass. */
class dependency_graph
{
  public:
    void build(const bench_run *run)
    {
        nodes.reserve(run->max_size);
        for (uint32_t index = 0; index < run->max_size; index++) {
            const bench_node &node = run->nodes[index];
            nodes.emplace_back(graph, [index](flow::continue_msg) { bench_task(index); });
            for (uint32_t parent = 0; parent < node.parent_count; parent++) {
                flow::make_edge(nodes[node.parents[parent]], nodes[index]);
            }
            if (node.parent_count == 0) {
                roots.push_back(index);
            }
        }
    }

    void run()
    {
        uint64_t tasks_before = bench_this_thread()->tasks;
        for (uint32_t root : roots) {
            nodes[root].try_put(flow::continue_msg());
        }
        bench_note_submitted(tasks_before);
        graph.wait_for_all();
    }

    void clear()
    {
        nodes.clear();
        roots.clear();
    }

  private:
    flow::graph graph;
    std::vector<flow::continue_node<flow::continue_msg>> nodes;
    std::vector<uint32_t> roots;
};

static void graph(bench_run *run)
{
    in_arena(run, [&](tbb::task_arena &) {
        dependency_graph built;
        while (bench_next(run)) {
            built.build(run);
            built.run();
            bench_stop(run);
            built.clear();
        }
    });
}

static void rerun(bench_run *run)
{
    in_arena(run, [&](tbb::task_arena &) {
        dependency_graph built;
        built.build(run);
        while (bench_next(run)) {
            built.run();
        }
    });
}

int main(int argument_count, char **arguments)
{
    static const bench_offer offers[] = {
        {"fib", recurse<fib<fork_group>>},
        {"tree", recurse<count_leaves<fork_group>>},
        {"flat", flat<bench_submit>},
        {"submitters", flat<bench_submit>},
        {"wake", flat<bench_submit_after_idling>},
        {"priority", priority},
        {"exclusive", exclusive},
        {"loop", loop},
        {"graph", graph},
        {"kept-graph", graph},
        {"rerun", rerun},
        {},
    };
    return bench_main(argument_count, arguments, offers);
}
