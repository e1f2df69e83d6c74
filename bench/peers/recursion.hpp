/* The recursions of the C++ peers. A `Group` has fork(task), and join() to wait for that task. */
#ifndef TASKLAB_BENCH_PEERS_RECURSION_HPP
#define TASKLAB_BENCH_PEERS_RECURSION_HPP

#include "bench/micro/harness.h"

template <typename Group> static uint64_t fib(uint64_t n)
{
    if (n < 2) {
        return n;
    }
    uint64_t first = 0;
    Group group;
    group.fork([&first, n] {
        bench_count();
        first = fib<Group>(n - 1);
    });
    uint64_t second = fib<Group>(n - 2);
    group.join();
    return first + second;
}

template <typename Group> static uint64_t count_leaves(uint64_t tree)
{
    if (bench_leaves_of(tree) == 1) {
        return 1;
    }
    bench_branches branches = bench_split(tree);
    uint64_t first = 0;
    Group group;
    group.fork([&first, forked = branches.forked] {
        bench_count();
        first = count_leaves<Group>(forked);
    });
    uint64_t second = count_leaves<Group>(branches.kept);
    group.join();
    return first + second;
}

#endif
