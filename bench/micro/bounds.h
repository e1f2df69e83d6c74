/* The numbers that the benchmark programs and tasklab bench agree on. */
#ifndef TASKLAB_BENCH_MICRO_BOUNDS_H
#define TASKLAB_BENCH_MICRO_BOUNDS_H

#define BENCH_MAX_WORKERS 1024
#define BENCH_MAX_SCALE 100
#define BENCH_SHARES 4 /* The busiest threads, whose shares are the counters share1 and on. */

/* The pool that tasklab's simulator and SimGrid both simulate. */
#define BENCH_SIMULATED_CORES 16
#define BENCH_SIMULATED_TASKS 100000 /* At scale 1. */
#define BENCH_SIMULATED_MEAN_US 100
#define BENCH_SIMULATED_LOAD 0.8

#endif
