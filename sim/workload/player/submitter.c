/* The submitters, which bring each request at its time.
 *
 * The loop is open: a submitter never waits for a request, and one that it brings late still counts
 * from the time at which it was due. Several submitters each unfold every source and take turns, so
 * they share nothing.
 */
#include "sim/workload/player/withdrawals.h"

typedef struct feed {
    tl_stream stream;
    uint64_t warm_up; /* Requests. */
} feed;

/* The next thing that a source, or after the sources the table, has for this submitter. */
typedef struct event {
    int64_t due_ns;
    uint32_t feed;
} event;

typedef struct submitter {
    tl_player *player;
    unsigned index;
    const uint32_t *by_arrival; /* The table's tasks, or NULL if they are in that order. */
    uint64_t next_listed;
    feed *feeds;
    event *agenda; /* A binary heap. */
    uint32_t events;
    GSequence *withdrawals;
    tl_record *record;
    tl_host_thread *thread;
} submitter;

static bool is_before(event first, event second)
{
    return first.due_ns != second.due_ns ? first.due_ns < second.due_ns : first.feed < second.feed;
}

static void sift_down(submitter *self, uint32_t place, event moved)
{
    for (uint32_t child = 2 * place + 1; child < self->events; child = 2 * place + 1) {
        if (child + 1 < self->events && is_before(self->agenda[child + 1], self->agenda[child])) {
            child++;
        }
        if (!is_before(self->agenda[child], moved)) {
            break;
        }
        self->agenda[place] = self->agenda[child];
        place = child;
    }
    self->agenda[place] = moved;
}

static uint32_t listed_task(const submitter *self)
{
    return self->by_arrival != NULL ? self->by_arrival[self->next_listed]
                                    : (uint32_t)self->next_listed;
}

/* Moves a feed to this submitter's next turn, and returns its time, or TL_FOREVER after the last.
 */
static int64_t advance(submitter *self, uint32_t source, bool is_first)
{
    const tl_workload *workload = self->player->workload;
    unsigned turns = workload->submitters;
    if (source == workload->sources->len) {
        self->next_listed = is_first ? self->index : self->next_listed + turns;
        bool is_left =
            workload->table.arrival_ns != NULL && self->next_listed < workload->table.count;
        return is_left ? workload->table.arrival_ns[listed_task(self)] : TL_FOREVER;
    }
    tl_stream *stream = &self->feeds[source].stream;
    /* Each source starts with another submitter, so that many short ones are spread too. */
    unsigned steps = is_first ? (self->index + turns - source % turns) % turns + 1 : turns;
    for (; steps > 0; steps--) {
        if (!tl_stream_next(stream)) {
            return TL_FOREVER;
        }
    }
    return stream->arrival_ns;
}

static void open_feeds(submitter *self)
{
    const tl_workload *workload = self->player->workload;
    const tl_play_options *options = self->player->options;
    uint32_t sources = workload->sources->len;
    self->feeds = g_new0(feed, sources);
    for (uint32_t source = 0; source < sources; source++) {
        feed *opened = &self->feeds[source];
        opened->stream = tl_stream_open(workload, source, options->runtime.seed);
        if (opened->stream.source->arrivals != TL_AT_ONCE) {
            double requests = tl_source_expected_requests(opened->stream.source);
            opened->warm_up = (uint64_t)(options->warm_up * requests);
        }
    }
    self->events = sources + 1;
    self->agenda = g_new(event, self->events);
    for (uint32_t place = self->events; place > 0; place--) {
        sift_down(self, place - 1, (event){advance(self, place - 1, true), place - 1});
    }
    self->record = tl_record_new(workload->classes->len);
    self->record->lag = g_new0(tl_histogram, 1);
}

static void wait_until(submitter *self, int64_t due_ns)
{
    tl_player *player = self->player;
    if (player->quarters_ns[TL_QUARTERS - 1] == 0 && due_ns == 0) {
        return;
    }
    int64_t now_ns = tl_player_now_ns(player);
    if (now_ns < due_ns) {
        tl_host_sleep_until(player->origin_ns + due_ns);
        now_ns = tl_player_now_ns(player);
    }
    tl_histogram_add(self->record->lag, MAX(now_ns - due_ns, 0));
    self->record->last_arrival_ns = due_ns;
}

static void bring(submitter *self, const tl_job *job)
{
    self->record->submitted++;
    if (tl_job_class(job)->registration.instances == 0) {
        tl_job_spawn(job);
        return;
    }
    tl_request *impatient = tl_job_request(job);
    if (impatient != NULL) {
        tl_withdrawals_add(&self->withdrawals, impatient, job->ready_ns + tl_job_patience_ns(job));
    }
}

static void submit(submitter *self, uint32_t source)
{
    tl_player *player = self->player;
    if (source < player->workload->sources->len) {
        const feed *from = &self->feeds[source];
        tl_job job = tl_job_arrived(player, &from->stream, source);
        /* A source that starts later is a shift in the load, and its first requests must count. */
        double early_ns = player->options->warm_up * (double)player->quarters_ns[TL_QUARTERS - 1];
        job.is_warm_up = job.number < from->warm_up && (double)job.ready_ns < early_ns;
        bring(self, &job);
    } else if (player->graph != NULL) {
        tl_graph_player_arrive(player, listed_task(self));
    } else {
        tl_job job = tl_job_listed(player, listed_task(self));
        bring(self, &job);
    }
}

static void run_submitter(void *argument)
{
    submitter *self = argument;
    while (self->agenda[0].due_ns != TL_FOREVER &&
           !atomic_load_explicit(&self->player->has_failed, memory_order_relaxed)) {
        event next = self->agenda[0];
        if (self->withdrawals != NULL) {
            tl_withdrawals_make(self->player, self->withdrawals, next.due_ns);
        }
        wait_until(self, next.due_ns);
        submit(self, next.feed);
        next.due_ns = advance(self, next.feed, false);
        sift_down(self, 0, next);
    }
    if (self->withdrawals != NULL) {
        tl_withdrawals_finish(self->player, self->withdrawals);
    }
}

struct tl_submitters {
    unsigned count;
    uint32_t *by_arrival;
    submitter each[];
};

tl_submitters *tl_submitters_new(tl_player *player)
{
    const tl_table *table = &player->workload->table;
    unsigned count = player->workload->submitters;
    tl_submitters *all = g_malloc0(sizeof *all + count * sizeof(submitter));
    all->count = count;
    if (table->arrival_ns != NULL && table->edges > 0) {
        all->by_arrival = tl_table_by_arrival(table);
    }
    for (unsigned index = 0; index < count; index++) {
        all->each[index] =
            (submitter){.player = player, .index = index, .by_arrival = all->by_arrival};
        open_feeds(&all->each[index]);
    }
    return all;
}

void tl_submitters_run(tl_submitters *all)
{
    tl_player *player = all->each[0].player;
    tl_host_thread_options options = {.name = "submitter",
                                      .own_core = !player->options->submitters_share};
    unsigned started = 1;
    for (; started < all->count; started++) {
        submitter *other = &all->each[started];
        int error = tl_host_thread_start(&other->thread, &options, run_submitter, other);
        if (!tl_player_check(player, error, "start a submitter")) {
            break;
        }
    }
    run_submitter(&all->each[0]);
    for (unsigned index = 1; index < started; index++) {
        tl_host_thread_join(all->each[index].thread);
    }
}

void tl_submitters_finish(tl_submitters *all, tl_record *sum)
{
    for (unsigned index = 0; index < all->count; index++) {
        submitter *each = &all->each[index];
        tl_record_merge(sum, each->record);
        tl_record_free(each->record);
        g_free(each->feeds);
        g_free(each->agenda);
    }
    g_free(all->by_arrival);
    g_free(all);
}
