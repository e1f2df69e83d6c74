/* The rounds of a race, and its result.
 *
 * A library has up to eight variants, and running them all in every round would take most of the
 * time. So a small trial comes first, which is not counted, and a variant sits out while its median
 * is clearly behind that of the front runner. It comes back if that one turns out to have been
 * lucky. tasklab's variants are treated like any others.
 */
#include <math.h>
#include <string.h>

#include "bench/speed/speed.h"

#define TRIAL_SCALE 0.1
#define FAR_BEHIND 1.5       /* A library this far behind cannot decide the race, */
#define FAR_BEHIND_ROUNDS 2U /* and its best variant makes only so many rounds. */

/* What is clearly behind, by the rounds that a variant has made. The trial says little: at a tenth
 * of the size, the caches can favour one allocator by a factor of two. */
static const double margins[] = {3, 1.4, 1.15, 1.05};

tl_estimate tl_contender_score(const tl_contender *contender)
{
    if (contender->objection != NULL) {
        return tl_estimate_of(NAN);
    }
    return tl_estimate_median((const void *)contender->scores->data, contender->scores->len);
}

static bool has_result(const tl_contender *contender)
{
    return contender->objection == NULL && contender->scores->len > 0;
}

/* NaN before its first run, and once it is out. */
static double standing_of(const tl_contender *contender)
{
    return contender->objection == NULL && contender->scores->len == 0
               ? contender->trial_score
               : tl_contender_score(contender).value;
}

/* The best standing in one library, or with NULL among all the peers. */
static double front_of(const tl_race *race, const char *library)
{
    double front = INFINITY;
    for (unsigned index = 0; index < race->contenders->len; index++) {
        const tl_contender *contender = race->contenders->pdata[index];
        if (library != NULL ? strcmp(contender->library, library) == 0
                            : strcmp(contender->library, TL_OURS) != 0) {
            front = fmin(front, standing_of(contender));
        }
    }
    return front;
}

static bool sits_out(const tl_race *race, const tl_contender *contender)
{
    const char *library = contender->library;
    bool is_compared_anyway =
        strcmp(library, TL_OURS) == 0 || g_strcmp0(library, race->shape->rival) == 0;
    double front = front_of(race, is_compared_anyway ? library : NULL);
    double standing = standing_of(contender);
    unsigned rounds = contender->scores->len;
    if (standing == front_of(race, library)) {
        return rounds >= FAR_BEHIND_ROUNDS && standing > FAR_BEHIND * front;
    }
    return standing > margins[MIN(rounds, G_N_ELEMENTS(margins) - 1)] * front;
}

/* Round 0 is the trial. Each starts with another contender, so that none is always first. */
static bool run_round(const tl_bench *bench, tl_race *race, unsigned round, GError **error)
{
    double scale = bench->scale * (round == 0 ? TRIAL_SCALE : 1);
    unsigned count = race->contenders->len;
    for (unsigned turn = 0; turn < count; turn++) {
        tl_contender *contender = race->contenders->pdata[(turn + round) % count];
        if (contender->objection != NULL || (!bench->is_thorough && sits_out(race, contender))) {
            continue;
        }
        json_auto_t *report = NULL;
        if (!tl_contender_run(bench, race->shape, contender, scale, &report, error)) {
            return false;
        }
        if (report == NULL) {
            continue;
        }
        double score = tl_score_of(race->shape, report);
        if (round == 0) {
            contender->trial_score = score;
        } else {
            g_array_append_val(contender->scores, score);
            g_array_append_val(contender->rounds, round);
            json_array_append(contender->reports, report);
        }
    }
    return true;
}

/* A fault is never hidden behind a variant that worked. */
static bool is_better(const tl_contender *contender, const tl_contender *other)
{
    if (contender->has_failed || other->has_failed) {
        return !other->has_failed;
    }
    if (has_result(contender) && has_result(other)) {
        return tl_contender_score(contender).value < tl_contender_score(other).value;
    }
    return has_result(contender) || (!has_result(other) && other->objection == NULL);
}

static void choose_leaders(tl_race *race)
{
    for (unsigned index = 0; index < race->contenders->len; index++) {
        tl_contender *contender = race->contenders->pdata[index];
        unsigned count = race->leaders->len;
        const tl_contender *last = count > 0 ? race->leaders->pdata[count - 1] : NULL;
        /* A library's variants were entered together. */
        if (last == NULL || strcmp(last->library, contender->library) != 0) {
            g_ptr_array_add(race->leaders, contender);
        } else if (is_better(contender, last)) {
            race->leaders->pdata[count - 1] = contender;
        }
    }
}

static void choose_rival(tl_race *race)
{
    const char *named = race->shape->rival;
    for (unsigned index = 1; index < race->leaders->len; index++) {
        const tl_contender *peer = race->leaders->pdata[index];
        if (has_result(peer) && (named == NULL || strcmp(named, peer->library) == 0) &&
            (race->rival == NULL || is_better(peer, race->rival))) {
            race->rival = peer;
        }
    }
}

/* NaN if it sat that round out. */
static double score_in(const tl_contender *contender, unsigned round)
{
    for (unsigned index = 0; index < contender->rounds->len; index++) {
        if (g_array_index(contender->rounds, unsigned, index) == round) {
            return g_array_index(contender->scores, double, index);
        }
    }
    return NAN;
}

/* Round by round, which cancels whatever else the machine was doing at the time. */
static tl_estimate speedup_over(const tl_contender *ours, const tl_contender *rival,
                                unsigned rounds)
{
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    for (unsigned round = 1; round <= rounds; round++) {
        double ratio = score_in(rival, round) / score_in(ours, round);
        if (!isnan(ratio)) {
            g_array_append_val(ratios, ratio);
        }
    }
    if (ratios->len == 0) {
        return tl_estimate_of(tl_contender_score(rival).value / tl_contender_score(ours).value);
    }
    return tl_estimate_median((const void *)ratios->data, ratios->len);
}

bool tl_race_run(const tl_bench *bench, tl_race *race, GError **error)
{
    const tl_bench_shape *shape = race->shape;
    bool has_trial = shape->most_rounds == 0;
    unsigned rounds = has_trial ? bench->repeats : MIN(bench->repeats, shape->most_rounds);
    for (unsigned round = has_trial ? 0 : 1; round <= rounds; round++) {
        if (!run_round(bench, race, round, error)) {
            return false;
        }
    }
    choose_leaders(race);
    choose_rival(race);
    const tl_contender *ours = race->leaders->pdata[0];
    if (race->rival != NULL && has_result(ours)) {
        race->speedup = speedup_over(ours, race->rival, rounds);
    }
    if (shape->goal != NULL) {
        tl_estimate figure = shape->goal->speedup > 0 ? race->speedup : tl_contender_score(ours);
        race->verdict =
            tl_bench_goal_judge(shape->goal, figure, tl_contender_figure(ours, "idle_cpu"));
    }
    return true;
}
