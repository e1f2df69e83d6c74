/* The rival: a thread that stops, resizes or watches the runtime at some point of a scenario. */
#ifndef TASKLAB_SIM_CHECK_RIVAL_H
#define TASKLAB_SIM_CHECK_RIVAL_H

typedef enum tl_rival_part {
    TL_RIVAL_ABSENT,
    TL_RIVAL_RESIZES,
    TL_RIVAL_DRAINS,
    TL_RIVAL_DISCARDS,
    TL_RIVAL_STOPS_TWICE, /* A drain and a discard at once. */
    TL_RIVAL_WATCHES,
    TL_RIVAL_HOARDS, /* It needs no thread: memory and threads are simply short. */
} tl_rival_part;

void tl_rival_reset(void);
tl_rival_part tl_rival_choose(void);

/* Calls `play` while the rival plays its part, and returns when both are done. */
void tl_rival_play_beside(tl_rival_part part, void (*play)(void));

#endif
