/* Links between registered tasks: dependencies and companions.
 *
 * One reader-writer lock guards them all, and only a task that has a link ever takes it. A link
 * lasts until a companion or the dependant is removed, and holds a reference to a dependency.
 *
 * All of a task's requests have the same dependencies, so they park at one obstacle, `unmet`. A
 * request looks at the dependencies under that obstacle's lock, and a dependency publishes its
 * success before it takes the same lock. So the request sees the success, or is woken by it.
 */
#include "links.h"

#include "keys.h"
#include "period.h"
#include "waiting.h"

/* One side's view of a link. */
typedef struct tl__link_end {
    LIST_ENTRY(tl__link_end) listed;
    tl__registered *other;
    struct tl__link *link;
} tl__link_end;

struct tl__link {
    tl__link_end ends[2];
    int64_t amount; /* A dependency's greatest age in nanoseconds, or a companion's boost. */
    tl_tally traced_success; /* The trace's mark for the dependency's last success. */
};

#define FOR_EACH_LINK(end, task, role) LIST_FOREACH(end, &(task)->links[role], listed)

/* ---- While requests run ---- */

static bool is_met(const tl__link_end *dependency)
{
    tl_host_touch(dependency, TL_READ);
    /* Acquires the results of that run, from the release in history.c. */
    int64_t success_ns = tl_load(&dependency->other->last_success_ns, TL_ACQUIRE);
    int64_t max_age_ns = dependency->link->amount;
    if (success_ns == 0 || max_age_ns == 0) {
        return success_ns != 0;
    }
    return tl_host_now_ns() - success_ns <= max_age_ns;
}

bool tl__dependencies_are_met(const tl__registered *task)
{
    const tl__link_end *end = NULL;
    FOR_EACH_LINK(end, task, TL__DEPENDENCIES)
    {
        if (!is_met(end)) {
            return false;
        }
        TL__TRACE_IN(task->runtime, tl__trace_require(tl_tally_read(&end->link->traced_success)));
    }
    return true;
}

void tl__boost_companions(tl__worker *worker, const tl__registered *task)
{
    const tl__link_end *end = NULL;
    FOR_EACH_LINK(end, task, TL__COMPANIONS)
    {
        tl_host_touch(end, TL_READ);
        tl_mutex_lock(&end->other->lock);
        end->other->background.relative_ran_ns = tl_host_now_ns();
        tl__boost_tracked_locked(worker, end->other, (int32_t)end->link->amount);
        tl_mutex_unlock(&end->other->lock);
    }
}

void tl__wake_dependants(tl__worker *worker, const tl__registered *task, tl__woken *woken)
{
    const tl__link_end *end = NULL;
    FOR_EACH_LINK(end, task, TL__DEPENDANTS)
    {
        tl_host_touch(end, TL_READ);
        TL__TRACE(worker, tl_tally_set(&end->link->traced_success, tl__trace_mark()));
        tl_mutex_lock(&end->other->lock);
        end->other->background.relative_ran_ns = tl_load(&task->last_success_ns, TL_RELAXED);
        tl_mutex_unlock(&end->other->lock);
        tl__wake_first(worker, &end->other->unmet, woken);
    }
}

/* ---- When the runtime is quiet or stops ---- */

/* A dependency with parked requests of its own is judged in its turn. As there is no cycle, every
 * chain of such ends at one that will tick, or at one that never runs. */
static bool is_hopeless(const tl__registered *task)
{
    const tl__link_end *end = NULL;
    FOR_EACH_LINK(end, task, TL__DEPENDENCIES)
    {
        if (!is_met(end) && !tl__will_tick(end->other) && !tl__has_parked(&end->other->unmet)) {
            return true;
        }
    }
    return false;
}

enum tl__outlook tl__judge_dependencies(tl_runtime *runtime)
{
    enum tl__outlook outlook = TL__NONE_UNMET;
    tl__registered *task = NULL;
    tl_rwlock_read_lock(&runtime->requests->links_lock);
    LIST_FOREACH(task, &runtime->requests->dependants, among_dependants)
    {
        if (outlook != TL__HOPELESS && tl__has_parked(&task->unmet)) {
            outlook = is_hopeless(task) ? TL__HOPELESS : TL__AWAITS_TICK;
        }
    }
    tl_rwlock_read_unlock(&runtime->requests->links_lock);
    return outlook;
}

void tl__close_dependencies(tl__worker *seat, tl__woken *woken)
{
    struct tl__requests *requests = seat->runtime->requests;
    tl__registered *task = NULL;
    tl_rwlock_read_lock(&requests->links_lock);
    LIST_FOREACH(task, &requests->dependants, among_dependants)
    {
        tl__close_obstacle(seat, &task->unmet, woken);
    }
    tl_rwlock_read_unlock(&requests->links_lock);
}

/* ---- Making and breaking links ---- */

static void free_links(tl__registered *task, enum tl__role role)
{
    tl__link_end *end = LIST_FIRST(&task->links[role]);
    while (end != NULL) {
        tl__link_end *next = LIST_NEXT(end, listed);
        tl__registered *other = end->other;
        struct tl__link *link = end->link;
        tl_host_touch(link, TL_WRITE);
        LIST_REMOVE(&link->ends[0], listed);
        LIST_REMOVE(&link->ends[1], listed);
        tl_host_free(link);
        if (role == TL__DEPENDENCIES) {
            tl__drop_task(other);
        }
        end = next;
    }
}

void tl__unlink_task(tl__registered *task)
{
    tl_rwlock *lock = &task->runtime->requests->links_lock;
    tl_rwlock_write_lock(lock);
    if (!LIST_EMPTY(&task->links[TL__DEPENDENCIES])) {
        LIST_REMOVE(task, among_dependants);
    }
    free_links(task, TL__DEPENDENCIES);
    free_links(task, TL__COMPANIONS);
    tl_rwlock_write_unlock(lock);
}

/* Whether `from` is `goal` or depends on it. The search links its stack through the tasks. */
static bool leads_to(tl__registered *from, const tl__registered *goal)
{
    if (LIST_EMPTY(&goal->links[TL__DEPENDANTS])) {
        return from == goal;
    }
    uint64_t search = ++from->runtime->requests->searches;
    tl__registered *stack = from;
    from->next_in_search = NULL;
    while (stack != NULL && stack != goal) {
        const tl__registered *task = stack;
        stack = task->next_in_search;
        const tl__link_end *end = NULL;
        FOR_EACH_LINK(end, task, TL__DEPENDENCIES)
        {
            tl_host_touch(&end->other->last_search, TL_WRITE);
            if (end->other->last_search != search) {
                end->other->last_search = search;
                end->other->next_in_search = stack;
                stack = end->other;
            }
        }
    }
    return stack != NULL;
}

/* False if the task is being removed. If not, its removal will see the mark, and unlink it. */
static bool mark_as_linked(tl__registered *task, uint32_t marks)
{
    tl_mutex_lock(&task->lock);
    bool is_registered = (tl__marks(task) & TL__REMOVED) == 0;
    tl__mark_locked(task, marks);
    tl_mutex_unlock(&task->lock);
    return is_registered;
}

/* Looks from both sides at once, so that it takes as long as the shorter list. */
static struct tl__link *find_link(const tl__registered *task, enum tl__role role,
                                  const tl__registered *other, enum tl__role other_role)
{
    const tl__link_end *here = LIST_FIRST(&task->links[role]);
    const tl__link_end *there = LIST_FIRST(&other->links[other_role]);
    while (here != NULL && there != NULL) {
        tl_host_touch(here, TL_READ);
        tl_host_touch(there, TL_READ);
        if (here->other == other || there->other == task) {
            return here->other == other ? here->link : there->link;
        }
        here = LIST_NEXT(here, listed);
        there = LIST_NEXT(there, listed);
    }
    return NULL;
}

static int add_link(tl__registered *task, enum tl__role role, tl__registered *other, int64_t amount)
{
    enum tl__role other_role = role == TL__DEPENDENCIES ? TL__DEPENDANTS : TL__COMPANIONS;
    struct tl__link *link = find_link(task, role, other, other_role);
    if (link != NULL) {
        link->amount = amount;
        return 0;
    }
    if (role == TL__DEPENDENCIES && leads_to(other, task)) {
        return TL_ECYCLE;
    }
    link = tl_host_alloc(sizeof *link);
    if (link == NULL) {
        return TL_ENOMEM;
    }
    uint32_t marks = TL__LINKED | (role == TL__COMPANIONS ? TL__ACCOMPANIED : 0);
    if (!mark_as_linked(task, marks) || !mark_as_linked(other, marks)) {
        tl_host_free(link);
        return TL_ESTALE;
    }
    if (role == TL__DEPENDENCIES) {
        tl__keep_task(other);
        if (LIST_EMPTY(&task->links[role])) {
            LIST_INSERT_HEAD(&task->runtime->requests->dependants, task, among_dependants);
        }
    }
    *link = (struct tl__link){
        .ends = {{.other = other, .link = link}, {.other = task, .link = link}}, .amount = amount};
    LIST_INSERT_HEAD(&task->links[role], &link->ends[0], listed);
    LIST_INSERT_HEAD(&other->links[other_role], &link->ends[1], listed);
    return 0;
}

enum link_kind {
    DEPENDENCY,
    COMPANIONSHIP,
    EXCLUSION,
};

static int link_found_tasks(tl__registered *task, tl__registered *other, enum link_kind kind,
                            int64_t amount)
{
    tl_rwlock *lock = &task->runtime->requests->links_lock;
    tl__worker *seat = tl__enter(task->runtime);
    tl_rwlock_write_lock(lock);
    enum tl__role role = kind == DEPENDENCY ? TL__DEPENDENCIES : TL__COMPANIONS;
    int error =
        kind == EXCLUSION ? tl__pair_tasks(task, other) : add_link(task, role, other, amount);
    tl_rwlock_write_unlock(lock);
    if (error == 0 && kind == DEPENDENCY) {
        /* A greater age than before may let parked requests run. */
        tl__woken woken = {0};
        tl__wake_first(seat, &task->unmet, &woken);
        tl__push_woken(seat, &woken);
    }
    tl__leave(seat);
    return error;
}

static int link_tasks(tl_runtime *runtime, tl_task_id id, tl_task_id other_id, enum link_kind kind,
                      int64_t amount)
{
    tl__registered *task = NULL;
    tl__registered *other = NULL;
    int error = tl__find_task(runtime, id, &task);
    if (error != 0) {
        return error;
    }
    error = tl__find_task(runtime, other_id, &other);
    if (error == 0) {
        error = link_found_tasks(task, other, kind, amount);
        tl__drop_task(other);
    }
    tl__drop_task(task);
    return error;
}

int tl_task_depend(tl_runtime *runtime, tl_task_id task, tl_task_id dependency, int64_t max_age_ns)
{
    if (max_age_ns < 0) {
        return TL_EINVAL;
    }
    return link_tasks(runtime, task, dependency, DEPENDENCY, max_age_ns);
}

int tl_task_exclude(tl_runtime *runtime, tl_task_id task, tl_task_id other)
{
    return link_tasks(runtime, task, other, EXCLUSION, 0);
}

int tl_task_accompany(tl_runtime *runtime, tl_task_id task, tl_task_id other, int32_t boost)
{
    if (boost <= 0 || task == other) {
        return TL_EINVAL;
    }
    return link_tasks(runtime, task, other, COMPANIONSHIP, boost);
}
