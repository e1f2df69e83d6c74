/* What the combinators with many inputs share. */
#ifndef TASKLAB_CORE_INPUTS_H
#define TASKLAB_CORE_INPUTS_H

#include "future.h"

/* Fails with TL_EINVAL, TL_ELIMIT or TL_EFORKED. */
static inline int tl__check_inputs(const tl_runtime *runtime, tl_future *const *inputs,
                                   size_t count)
{
    int error = inputs != NULL || count == 0 ? tl__check_runtime(runtime) : TL_EINVAL;
    if (error == 0 && count > TL_INPUT_LIMIT) {
        error = TL_ELIMIT;
    }
    for (size_t index = 0; index < count && error == 0; index++) {
        error = inputs[index] != NULL && inputs[index]->runtime == runtime ? 0 : TL_EINVAL;
    }
    return error;
}

/* The consumer must hold back its end until this has returned. */
static inline void tl__attach_inputs(tl_future *consumer, tl_future *const *inputs, uint32_t count,
                                     tl__agenda *agenda)
{
    for (uint32_t index = 0; index < count; index++) {
        if (!tl__future_attach(inputs[index], consumer)) {
            consumer->type->notify(consumer, inputs[index], agenda);
        }
    }
}

/* As tl__future_take(), for a consumer that is about to end. */
static inline int tl__take_input(const tl_future *consumer, tl_future *input, tl_value *value)
{
    TL__TRACE_IN(consumer->runtime, tl__trace_input(consumer->runtime, consumer, input->ended_by));
    return tl__future_take(input, value);
}

/* Gives up the consumer's references. They are cancelled in order, from the first. */
static inline void tl__cancel_inputs(tl_future *const *inputs, uint32_t count,
                                     const tl_future *except, tl__agenda *agenda)
{
    while (count-- > 0) {
        if (inputs[count] != except) {
            tl__agenda_cancel(agenda, inputs[count]);
        }
    }
}

#endif
