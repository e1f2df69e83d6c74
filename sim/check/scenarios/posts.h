/* Registered tasks that check how they are run, called posts here, and the deeds that any thread
 * may do to them. */
#ifndef TASKLAB_SIM_CHECK_POSTS_H
#define TASKLAB_SIM_CHECK_POSTS_H

#include "sim/check/stage.h"

/* A set of keys has a bit for each. A scenario registers the first two, and the third stands for
 * the one that tl_task_exclude() makes. */
#define TL_POST_KEYS 3
#define TL_LAST_KEY 2U
#define TL_PAIR_KEY 4U

typedef struct tl_post tl_post;

/* A request's argument. The plain requests and the ticks of a post share one without a probe. */
typedef struct tl_ticket {
    tl_post *post;
    tl_probe *probe;
} tl_ticket;

struct tl_post {
    /* For the scenario to set. */
    unsigned keys; /* A bit for each that its runs must hold. */
    const tl_post *dependency;
    void (*script)(tl_probe *probe); /* For its next request. The context is the post. */
    bool always_succeeds;
    bool is_depended_on; /* It then has a key, so that one success is the first. */
    bool may_be_removed;
    bool may_be_blocked; /* By something that is not listed here. */
    bool may_never_run;
    /* And no other. No parked request keeps that one, so it is free or in use. */
    bool has_last_key;

    tl_task_id id;
    tl_ticket plain;
    bool is_gone; /* Somebody has removed it and waited. */
    bool was_removed;
    unsigned requested; /* With those under way. */
    unsigned ticks;     /* At most. */
    unsigned ended;
    unsigned successes;
    int input;
    int first_result;
};

/* These begin and finish a scenario. The second checks that every request has ended. */
void tl_posts_reset(void);
void tl_posts_finish(void);

/* Registers one with the keys whose bits are set. NULL if the runtime refuses. */
tl_post *tl_post_new(unsigned keys);

/* As tl_succeeds(), but TL_ESTALE is no fault for a post that may be removed. */
bool tl_post_succeeds(const tl_post *post, int error);

/* Makes a request with a probe and random options. NULL if it is refused. `handle` may be NULL. */
tl_probe *tl_post_request(tl_post *post, tl_request **handle);

/* Waits for a request, checks its result, and releases the handle. */
void tl_post_await(tl_request *handle, tl_probe *probe);

typedef void (*tl_deed)(tl_post *post);

void tl_deed_request_plainly(tl_post *post);
void tl_deed_request(tl_post *post);
void tl_deed_use_handle(tl_post *post);
void tl_deed_wait(tl_post *post);
void tl_deed_inspect(tl_post *post);
void tl_deed_remove(tl_post *post);

#endif
