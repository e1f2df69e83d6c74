/* Works out when a request came and how long it took, from whichever columns a trace has. */
#include "sim/input/quantity.h"
#include "sim/workload/readers/csv_trace.h"

static bool read_time(tl_csv_trace *file, tl_role role, tl_cell_time *time, GError **error)
{
    tl_span cell = tl_csv_cell_of(file, role);
    int64_t named_unit_ns = file->columns.of[role].unit_ns;
    double unit_ns = named_unit_ns != 0 ? (double)named_unit_ns : file->bare_unit_ns;
    const char *problem = tl_cell_parse(&file->notation, cell, unit_ns, time);
    if (problem != NULL) {
        return tl_csv_refuse(file, role, problem, error);
    }
    if (!file->has_bare_numbers && named_unit_ns == 0 && time->form == TL_FORM_NUMBER) {
        file->has_bare_numbers = tl_time_is_bare(cell);
    }
    return true;
}

static bool read_length(tl_csv_trace *file, tl_role role, int64_t *length_ns, GError **error)
{
    tl_cell_time time;
    if (!read_time(file, role, &time, error)) {
        return false;
    }
    if (time.form > TL_FORM_CLOCK) {
        return tl_csv_refuse(file, role, "is a date, not a length of time", error);
    }
    if (time.ns < 0 || time.ns > TL_MAX_TIME_NS) {
        return tl_csv_refuse(file, role, time.ns < 0 ? "is negative" : "is too long", error);
    }
    *length_ns = time.ns;
    return true;
}

/* Whether the durations are bare numbers, which may share an unknown unit with the instants. */
static bool has_bare_durations(const tl_csv_trace *file)
{
    tl_role role = tl_csv_has(file, TL_ROLE_DURATION) ? TL_ROLE_DURATION : TL_ROLE_ELAPSED;
    tl_span cell = tl_csv_cell_of(file, role);
    return tl_csv_has(file, role) && file->columns.of[role].unit_ns == 0 && tl_time_is_bare(cell) &&
           !tl_cell_is_calendar(cell);
}

/* Programs count from 1970 and spreadsheets from 1900, in units that they do not write down. The
 * default unit would squeeze such instants together. */
static bool check_origin(tl_csv_trace *file, tl_role role, int64_t origin_ns, GError **error)
{
    static const struct {
        double lowest; /* These span the years from about 2000 to 2040. */
        double highest;
        const char *unit;
    } calendars[] = {{1e9, 2.2e9, "s"}, {1e12, 2.2e12, "ms"}, {36526, 51136, "days"}};
    tl_span cell = tl_csv_cell_of(file, role);
    if (!file->has_bare_numbers || file->input->unit_is_given || file->columns.is_azure ||
        has_bare_durations(file)) {
        return true;
    }
    double number = (double)origin_ns / file->bare_unit_ns;
    for (size_t index = 0; index < G_N_ELEMENTS(calendars); index++) {
        if (number >= calendars[index].lowest && number <= calendars[index].highest) {
            return TL_FAIL_AT(error, file->rows->line,
                              "%s \"%.*s\" has no unit, and looks like a date counted in %s; if it "
                              "is, add --unit %s, or else name its own unit",
                              file->columns.of[role].name, TL_SPAN_SHOWN(cell),
                              calendars[index].unit, calendars[index].unit);
        }
    }
    return true;
}

/* Counts from the file's first instant, so that sums and differences cannot overflow. */
static bool read_instant(tl_csv_trace *file, tl_role role, int64_t *instant_ns, GError **error)
{
    tl_cell_time time;
    if (!read_time(file, role, &time, error)) {
        return false;
    }
    if (time.form == TL_FORM_CLOCK && tl_csv_has(file, TL_ROLE_DATE)) {
        tl_cell_time date;
        const char *problem =
            tl_cell_parse_calendar(&file->notation, tl_csv_cell_of(file, TL_ROLE_DATE), &date);
        if (problem != NULL || date.form == TL_FORM_CLOCK) {
            return tl_csv_refuse(file, TL_ROLE_DATE, problem != NULL ? problem : "is not a date",
                                 error);
        }
        time = (tl_cell_time){date.ns + time.ns, TL_FORM_LOCAL_DATE};
    }
    if (!file->has_origin) {
        if (!check_origin(file, role, time.ns, error)) {
            return false;
        }
        file->has_origin = true;
        file->origin = time;
    }
    if (time.form != file->origin.form) {
        static const char *const problems[] = {
            [TL_FORM_NUMBER] = "is not a number, as the times before it are",
            [TL_FORM_CLOCK] = "is not a time of day, as the times before it are",
            [TL_FORM_LOCAL_DATE] = "is not a date without a zone, as the times before it are",
            [TL_FORM_ZONED_DATE] = "is not a date with a zone, as the times before it are",
        };
        return tl_csv_refuse(file, role, problems[file->origin.form], error);
    }
    if (__builtin_sub_overflow(time.ns, file->origin.ns, instant_ns) ||
        *instant_ns > TL_MAX_TIME_NS || *instant_ns < -TL_MAX_TIME_NS) {
        return tl_csv_refuse(file, role, "is more than 73 years from the first row", error);
    }
    if (time.form == TL_FORM_CLOCK && *instant_ns < file->latest_ns[role] - TL_DAY_NS / 2) {
        return tl_csv_refuse(file, role,
                             "may be on the next day; add a date column, or sort the rows", error);
    }
    file->latest_ns[role] = MAX(file->latest_ns[role], *instant_ns);
    return true;
}

/* A part may exceed the whole where a log rounds, or adds up calls that overlapped. */
static void divide_elapsed(tl_csv_trace *file, int64_t elapsed_ns, tl_row *row)
{
    bool has_duration = tl_csv_has(file, TL_ROLE_DURATION);
    int64_t part_ns = has_duration ? row->compute_ns : row->block_ns;
    file->overlong_parts += part_ns > elapsed_ns ? 1 : 0;
    part_ns = MIN(part_ns, elapsed_ns);
    row->compute_ns = has_duration ? part_ns : elapsed_ns - part_ns;
    row->block_ns = elapsed_ns - row->compute_ns;
}

bool tl_csv_read_times(tl_csv_trace *file, tl_row *row, GError **error)
{
    int64_t times_ns[TL_ROLE_CLASS] = {0};
    for (tl_role role = TL_ROLE_ARRIVAL; role <= TL_ROLE_END; role++) {
        if (tl_csv_has(file, role) && !read_instant(file, role, &times_ns[role], error)) {
            return false;
        }
    }
    for (tl_role role = TL_ROLE_DURATION; role <= TL_ROLE_BLOCK; role++) {
        if (tl_csv_has(file, role) && !read_length(file, role, &times_ns[role], error)) {
            return false;
        }
    }
    row->block_ns = times_ns[TL_ROLE_BLOCK];
    row->compute_ns = times_ns[TL_ROLE_DURATION];
    if (tl_csv_has(file, TL_ROLE_ELAPSED)) {
        divide_elapsed(file, times_ns[TL_ROLE_ELAPSED], row);
    }
    int64_t start_ns = times_ns[TL_ROLE_END] - row->compute_ns - row->block_ns;
    if (tl_csv_has(file, TL_ROLE_START) || tl_csv_has(file, TL_ROLE_ARRIVAL)) {
        start_ns = times_ns[tl_csv_has(file, TL_ROLE_START) ? TL_ROLE_START : TL_ROLE_ARRIVAL];
    }
    if (tl_csv_has_span(file)) {
        row->compute_ns = times_ns[TL_ROLE_END] - start_ns - row->block_ns;
        if (row->compute_ns < 0) {
            return tl_csv_refuse(file, TL_ROLE_END, "comes before the work can have ended", error);
        }
    }
    int64_t shared_ns = (int64_t)((double)row->compute_ns * file->choices->block_share);
    shared_ns = MIN(shared_ns, row->compute_ns); /* A double may round a long time up. */
    row->compute_ns -= shared_ns;
    row->block_ns += shared_ns;
    if (!file->columns.all_at_once) {
        row->arrival_ns = tl_csv_has(file, TL_ROLE_ARRIVAL) ? times_ns[TL_ROLE_ARRIVAL] : start_ns;
    }
    return true;
}
