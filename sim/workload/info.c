/* Sizes a workload by making the same draws as the player, without running anything. */
#include "sim/workload/info.h"

#include <math.h>

#include "sim/workload/stream.h"
#include "sim/workload/table.h"

/* About what a runtime and the player spend on a task, which matters when tasks are empty. */
#define OVERHEAD_NS 100

static int64_t add_times(int64_t first_ns, int64_t second_ns)
{
    return MIN(first_ns + second_ns, TL_MAX_TIME_NS);
}

static void add_table(const tl_table *table, tl_info *info)
{
    g_autofree int64_t *path_ns = table->edges > 0 ? g_new(int64_t, table->count) : NULL;
    for (uint32_t place = 0; place < table->count; place++) {
        uint32_t task = tl_table_in_order(table, place);
        int64_t longest_ns = table->compute_ns[task] + tl_table_block_ns(table, task);
        if (path_ns != NULL) {
            const uint32_t *parents = NULL;
            uint32_t count = tl_table_parents(table, task, &parents);
            int64_t before_ns = 0;
            for (uint32_t index = 0; index < count; index++) {
                before_ns = MAX(before_ns, path_ns[parents[index]]);
            }
            longest_ns += before_ns;
            path_ns[task] = longest_ns;
        }
        info->work_ns += table->compute_ns[task];
        info->blocked_ns += tl_table_block_ns(table, task);
        info->critical_path_ns = MAX(info->critical_path_ns, longest_ns);
        info->last_arrival_ns = MAX(info->last_arrival_ns, tl_table_arrival_ns(table, task));
    }
    info->tasks += table->count;
    info->edges += table->edges;
}

/* Adds a task and its descendants, and returns the longest path through them. */
static int64_t add_tree(const tl_workload *workload, const tl_class *class,
                        const tl_children *children, tl_branch branch, tl_info *info)
{
    int64_t compute_ns = tl_draw_ns(branch.key, TL_DRAW_COMPUTE, &class->compute);
    int64_t block_ns = tl_draw_ns(branch.key, TL_DRAW_BLOCK, &class->block);
    uint32_t count = tl_branch_count(children, branch);
    info->tasks++;
    info->edges += count;
    info->work_ns = add_times(info->work_ns, compute_ns);
    info->blocked_ns = add_times(info->blocked_ns, block_ns);
    int64_t longest_ns = 0;
    for (uint32_t child = 0; child < count; child++) {
        int64_t path_ns = add_tree(workload, tl_workload_class(workload, children->class_index),
                                   children, tl_branch_child(children, branch, child), info);
        longest_ns = MAX(longest_ns, path_ns);
    }
    return add_times(add_times(compute_ns, block_ns), longest_ns);
}

static void add_drawn(const tl_workload *workload, uint32_t source, uint64_t seed, tl_info *info)
{
    tl_stream stream = tl_stream_open(workload, source, seed);
    const tl_class *class = tl_workload_class(workload, stream.source->class_index);
    while (tl_stream_next(&stream)) {
        tl_branch root = {stream.key, class->children.depth};
        int64_t path_ns = add_tree(workload, class, &class->children, root, info);
        info->critical_path_ns = MAX(info->critical_path_ns, path_ns);
        info->last_arrival_ns = MAX(info->last_arrival_ns, stream.arrival_ns);
    }
}

static void add_expected(const tl_workload *workload, const tl_source *source, tl_info *info)
{
    double requests = tl_source_expected_requests(source);
    tl_expectation each = tl_class_expectation(workload, source->class_index);
    info->tasks += (uint64_t)llround(requests * each.tasks);
    info->edges += (uint64_t)llround(requests * (each.tasks - 1));
    info->work_ns += llround(requests * each.work_ns);
    info->blocked_ns += llround(requests * each.blocked_ns);
    info->critical_path_ns =
        MAX(info->critical_path_ns, llround(fmin(each.path_ns, (double)TL_MAX_TIME_NS)));
    info->last_arrival_ns = MAX(info->last_arrival_ns, llround(tl_source_expected_end_ns(source)));
}

tl_info tl_workload_info(const tl_workload *workload, uint64_t seed)
{
    tl_info info = {.has_graph = tl_workload_has_graph(workload)};
    for (uint32_t index = 0; index < workload->classes->len; index++) {
        info.has_registered |= tl_workload_class(workload, index)->registration.instances > 0;
    }
    add_table(&workload->table, &info);

    tl_info expected = info;
    for (uint32_t index = 0; index < workload->sources->len; index++) {
        add_expected(workload, tl_workload_source(workload, index), &expected);
    }
    if ((double)(expected.tasks - info.tasks) > TL_INFO_EXACT_TASKS) {
        return expected;
    }
    for (uint32_t index = 0; index < workload->sources->len; index++) {
        add_drawn(workload, index, seed, &info);
    }
    info.exact = true;
    return info;
}

int64_t tl_info_estimate_ns(const tl_info *info, unsigned threads, unsigned cores)
{
    threads = MAX(threads, 1);
    int64_t busy_ns = info->work_ns + (int64_t)info->tasks * OVERHEAD_NS;
    int64_t on_cores_ns = busy_ns / CLAMP(cores, 1, threads);
    int64_t on_threads_ns = (busy_ns + info->blocked_ns) / threads;
    return MAX(MAX(on_cores_ns, on_threads_ns), MAX(info->critical_path_ns, info->last_arrival_ns));
}
