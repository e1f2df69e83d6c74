/* The few posts that a scenario sets up, and the two actors that draw deeds to do to them. */
#ifndef TASKLAB_SIM_CHECK_CAST_H
#define TASKLAB_SIM_CHECK_CAST_H

#include "posts.h"

#define TL_CAST_SIZE 3U

extern tl_post *tl_cast[TL_CAST_SIZE];

/* Begins a scenario with so many posts, each with a random subset of `keys`. False if the runtime
 * refuses one. */
bool tl_cast_hire(unsigned count, unsigned keys);

/* A random one of a full cast, but not `post`. */
tl_post *tl_cast_another(const tl_post *post);

/* Checks the result of a call that links two posts, either of which may have been removed. */
void tl_expect_linked(const tl_post *post, const tl_post *other, int error);

/* The caller, and a thread or a task, each do up to `most_deeds` to the first `post_count`. */
void tl_cast_act(unsigned post_count, const tl_deed *deeds, unsigned deed_count,
                 unsigned most_deeds);

#endif
