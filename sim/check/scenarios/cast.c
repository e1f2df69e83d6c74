/* Hires a scenario's posts, and sets its actors to work on them. */
#include "cast.h"

tl_post *tl_cast[TL_CAST_SIZE];

bool tl_cast_hire(unsigned count, unsigned keys)
{
    tl_posts_reset();
    for (unsigned index = 0; index < count; index++) {
        tl_cast[index] = tl_post_new(tl_check_choose(keys + 1));
        if (tl_cast[index] == NULL) {
            return false;
        }
        tl_cast[index]->may_be_removed = tl_by_chance(3);
    }
    return true;
}

tl_post *tl_cast_another(const tl_post *post)
{
    unsigned index = tl_check_choose(TL_CAST_SIZE);
    return tl_cast[tl_cast[index] != post ? index : (index + 1) % TL_CAST_SIZE];
}

void tl_expect_linked(const tl_post *post, const tl_post *other, int error)
{
    tl_post_succeeds(post->may_be_removed ? post : other, error);
}

/* ---- Actors ---- */

static struct {
    unsigned post_count;
    const tl_deed *deeds;
    unsigned deed_count;
    unsigned most_deeds;
} script;

static void act(void *argument)
{
    (void)argument;
    for (unsigned left = 1 + tl_check_choose(script.most_deeds); left > 0; left--) {
        tl_deed deed = script.deeds[tl_check_choose(script.deed_count)];
        deed(tl_cast[tl_check_choose(script.post_count)]);
    }
}

static void act_in_task(tl_probe *probe)
{
    act(probe);
}

void tl_cast_act(unsigned post_count, const tl_deed *deeds, unsigned deed_count,
                 unsigned most_deeds)
{
    script.post_count = post_count;
    script.deeds = deeds;
    script.deed_count = deed_count;
    script.most_deeds = most_deeds;
    if (tl_by_chance(3)) {
        tl_probe_spawn(tl_probe_new(act_in_task, NULL), NULL);
        act(NULL);
    } else {
        tl_host_thread *client = tl_stage_thread("client", act, NULL);
        act(NULL);
        tl_host_thread_join(client);
    }
}
