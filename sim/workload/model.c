/* A workload's life, and its notes and errors. */
#include "sim/workload/model.h"

#include "sim/input/text.h"

const char *const tl_distribution_names[] = {"constant", "exp",     "bimodal", "lognormal",
                                             "pareto",   "uniform", NULL};
const char *const tl_shape_names[] = {"none", "regular", "fibonacci", "unbalanced", NULL};
const char *const tl_arrivals_names[] = {"at-once", "poisson", "even", "bursty", "periodic", NULL};
const char *const tl_play_names[] = {"nodes", "futures", "permits", NULL};

bool tl_workload_fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tl_input_vfail(error, NULL, 0, format, arguments);
    va_end(arguments);
    return false;
}

void tl_workload_note(tl_workload *workload, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* A note may quote the file too, so it is made as safe to print as an error. */
    g_autoptr(GError) line = NULL;
    tl_input_vfail(&line, NULL, 0, format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(workload->notes, line->message, g_str_equal, NULL)) {
        g_ptr_array_add(workload->notes, g_strdup(line->message));
    }
}

tl_workload *tl_workload_new(void)
{
    tl_workload *workload = g_new0(tl_workload, 1);
    workload->classes = g_array_new(FALSE, TRUE, sizeof(tl_class));
    workload->sources = g_array_new(FALSE, TRUE, sizeof(tl_source));
    workload->notes = g_ptr_array_new_with_free_func(g_free);
    workload->strings = g_string_chunk_new(4096);
    return workload;
}

void tl_workload_free(tl_workload *workload)
{
    if (workload == NULL) {
        return;
    }
    g_free(workload->table.compute_ns);
    g_free(workload->table.block_ns);
    g_free(workload->table.arrival_ns);
    g_free(workload->table.class_index);
    g_free(workload->table.first_parent);
    g_free(workload->table.parents);
    g_free(workload->table.order);
    g_free(workload->table.names);
    g_array_unref(workload->classes);
    g_array_unref(workload->sources);
    g_ptr_array_unref(workload->notes);
    g_string_chunk_free(workload->strings);
    g_free(workload);
}

uint32_t tl_workload_add_class(tl_workload *workload, const tl_class *class)
{
    /* The name goes into JSON, which must be UTF-8. */
    g_autofree char *name = g_utf8_make_valid(class->name != NULL ? class->name : "tasks", -1);
    tl_class copy = *class;
    copy.name = g_string_chunk_insert(workload->strings, name);
    g_array_append_val(workload->classes, copy);
    return workload->classes->len - 1;
}

uint32_t tl_workload_add_source(tl_workload *workload, const tl_source *source)
{
    g_array_append_vals(workload->sources, source, 1);
    return workload->sources->len - 1;
}

bool tl_workload_has_ranks(const tl_workload *workload)
{
    for (uint32_t index = 0; index < workload->classes->len; index++) {
        const tl_class *class = tl_workload_class(workload, index);
        if (class->priority != 0 || class->deadline_ns > 0) {
            return true;
        }
    }
    return false;
}
