/* Where the core tells the trace what happens. The recorder is trace/recorder.c; docs/trace.md says
 * what it writes. A *stretch* is a part of a task between two of these points. */
#ifndef TASKLAB_CORE_TRACE_H
#define TASKLAB_CORE_TRACE_H

#include "core.h"

#ifdef TL_SIMULATED
#define TL__TRACING(condition) (false && (condition))
#else
#define TL__TRACING(condition) TL_UNLIKELY(condition)
#endif

#define TL__IS_TRACED(seat) TL__TRACING((seat)->is_traced)
#define TL__TRACE_IF(condition, call) (TL__TRACING(condition) ? (void)(call) : (void)0)
#define TL__TRACE(seat, call) TL__TRACE_IF((seat)->is_traced, call)
#define TL__TRACE_IN(runtime, call) TL__TRACE_IF((runtime)->trace != NULL, call)

#define TL__TRACE_POINT __attribute__((cold, noinline))

extern const tl__part tl__trace_part;

/* In place of a kind's `run`, of the call of a task's function, and of that of a retracted fork. */
TL__TRACE_POINT tl_task *tl__trace_run(tl__worker *worker, tl_task *task);
TL__TRACE_POINT int tl__trace_call(tl_function function, void *argument);
TL__TRACE_POINT int tl__trace_join(tl_task *child);

/* What the caller has done so far comes before these tasks, or before this one. */
TL__TRACE_POINT void tl__trace_push(tl_runtime *runtime, tl_task *const *tasks, uint32_t count,
                                    tl_push_reason reason);
TL__TRACE_POINT void tl__trace_precede(tl_runtime *runtime, const tl_task *task);

/* A stretch that has been written comes before these tasks. A cause of 0 is none. */
TL__TRACE_POINT void tl__trace_order(tl_runtime *runtime, uint64_t cause, tl_task *const *tasks,
                                     uint32_t count);

/* Around a wait. What the caller does next comes after the latch's tasks, or after a mark. */
TL__TRACE_POINT void tl__trace_pause(void);
TL__TRACE_POINT void tl__trace_resume(tl_runtime *runtime, const tl__latch *latch);
TL__TRACE_POINT void tl__trace_resume_after(tl_runtime *runtime, uint64_t cause);

/* For the last of a latch's tasks to end: returns a stretch that comes after them all. */
TL__TRACE_POINT uint64_t tl__trace_gather(tl_runtime *runtime, const tl__latch *latch);

/* A latch that may never have been waited for is gone. */
TL__TRACE_POINT void tl__trace_forget(tl_runtime *runtime, const tl__latch *latch);

/* Names what the calling task has done so far, or returns 0 outside one; and has what the calling
 * task does next come after that. */
TL__TRACE_POINT uint64_t tl__trace_mark(void);
TL__TRACE_POINT void tl__trace_follow(uint64_t cause);

/* The same for a future, which an outside thread may end too: its end comes after an input's, and
 * the mark names its end. */
TL__TRACE_POINT void tl__trace_input(tl_runtime *runtime, const tl_future *future, uint64_t cause);
TL__TRACE_POINT uint64_t tl__trace_mark_end(tl_runtime *runtime, const tl_future *future);

/* As tl__trace_follow(), for the request that the caller is about to start, should it start. */
TL__TRACE_POINT void tl__trace_require(uint64_t cause);

#endif
