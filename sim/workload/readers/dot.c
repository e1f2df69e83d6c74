/* A task graph in Graphviz's DOT language, parsed by libcgraph.
 *
 * libcgraph's parser is global, so only one thread may read DOT at a time.
 */
#include "sim/input/quantity.h"
#include "sim/workload/builder.h"
#include "sim/workload/readers/dot_limits.h"
#include "sim/workload/readers/formats.h"

/* cgraph.h uses FILE without including this. */
#include <stdio.h>

#include <cgraph.h>
#include <stdlib.h>
#include <string.h>

static const char *const weight_names[] = {"weight", "size",    "duration", "time",
                                           "cost",   "runtime", NULL};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Agraph_t, agclose)

static int give_text(void *channel, char *buffer, int capacity)
{
    tl_span *rest = channel;
    size_t length = MIN(rest->length, (size_t)capacity);
    for (size_t index = 0; index < length; index++) {
        /* libcgraph ends comments and counts lines at LF alone. */
        bool is_lone_return = rest->start[index] == '\r' &&
                              (index + 1 == rest->length || rest->start[index + 1] != '\n');
        buffer[index] = rest->start[index];
        if (is_lone_return) {
            buffer[index] = '\n';
        }
    }
    *rest = (tl_span){rest->start + length, rest->length - length};
    return (int)length;
}

/* Warnings count too: after one, the graph is not what the text meant. */
static bool check_parser(GError **error)
{
    char *message = aglasterr();
    bool is_silent = message == NULL || message[0] == '\0';
    if (!is_silent) {
        bool is_number = strstr(message, "badly delimited number") != NULL;
        tl_workload_fail(error, "not valid DOT: %.*s%s", (int)MIN(strcspn(message, "\n"), 200),
                         message, is_number ? "; put it in quotes" : "");
    }
    free(message);
    return is_silent;
}

static Agraph_t *parse(tl_span text, GError **error)
{
    /* The graph keeps pointers to these. */
    static Agiodisc_t input = {.afread = give_text};
    static Agdisc_t discipline = {.mem = &AgMemDisc, .id = &AgIdDisc, .io = &input};

    /* Keep messages off standard error, and forget the last file's message and line. */
    agseterr(AGMAX);
    agerr(AGWARN, "%s", "");
    agreadline(1);

    g_autoptr(Agraph_t) graph = agread(&text, &discipline);
    /* Reading on to the end also leaves nothing of this file in the parser. */
    bool has_more = false;
    for (bool reading = graph != NULL; reading;) {
        g_autoptr(Agraph_t) another = agread(&text, &discipline);
        reading = another != NULL;
        has_more |= reading;
    }
    if (!check_parser(error)) {
        return NULL;
    }
    if (graph == NULL || has_more) {
        tl_workload_fail(error, "the file holds %s graph", has_more ? "more than one" : "no");
        return NULL;
    }
    return g_steal_pointer(&graph);
}

static bool is_weight(const Agsym_t *attribute, const char *chosen)
{
    g_autofree char *name = g_ascii_strdown(attribute->name, -1);
    return chosen != NULL ? g_ascii_strcasecmp(name, chosen) == 0
                          : g_strv_contains(weight_names, name);
}

/* There are several if the file spells the name in more than one letter case. */
static GPtrArray *find_weights(Agraph_t *graph, int kind, const char *chosen)
{
    GPtrArray *weights = g_ptr_array_new();
    for (Agsym_t *attribute = agnxtattr(graph, kind, NULL); attribute != NULL;
         attribute = agnxtattr(graph, kind, attribute)) {
        if (is_weight(attribute, chosen)) {
            g_ptr_array_add(weights, attribute);
        }
    }
    return weights;
}

/* Leaves *text alone for a node without a weight. */
static bool find_weight(Agnode_t *node, const GPtrArray *weights, const char **text, GError **error)
{
    const char *used = NULL;
    for (guint index = 0; index < weights->len; index++) {
        Agsym_t *attribute = g_ptr_array_index(weights, index);
        const char *value = agxget(node, attribute);
        if (value[0] == '\0') {
            continue;
        }
        if (used != NULL) {
            return tl_workload_fail(
                error, "node \"%.80s\" has both %s and %s; choose with --columns duration=%s",
                agnameof(node), used, attribute->name, used);
        }
        used = attribute->name;
        *text = value;
    }
    return true;
}

static bool add_nodes(Agraph_t *graph, const GPtrArray *weights, const tl_input *input,
                      tl_builder *builder, tl_workload *workload, GError **error)
{
    size_t unweighted = 0;
    bool has_bare_numbers = false;
    for (Agnode_t *node = agfstnode(graph); node != NULL; node = agnxtnode(graph, node)) {
        const char *text = NULL;
        if (!find_weight(node, weights, &text, error)) {
            return false;
        }
        tl_row row = {.name = agnameof(node)};
        if (text == NULL) {
            unweighted++;
        } else {
            tl_span weight = tl_span_of(text);
            tl_parse_status status = tl_parse_time(weight, input->unit_ns, &row.compute_ns);
            if (status != TL_PARSED) {
                return tl_workload_fail(error, "node \"%.80s\": the weight \"%.80s\" %s", row.name,
                                        text, tl_parse_problem(status));
            }
            has_bare_numbers |= tl_time_is_bare(weight);
        }
        if (!tl_builder_add(builder, &row, error)) {
            return false;
        }
    }
    if (unweighted == tl_builder_count(builder)) {
        return tl_workload_fail(
            error, "no node has a weight; give each one, as in a [weight=5], or name the "
                   "attribute with --columns duration=NAME");
    }
    if (has_bare_numbers) {
        tl_input_note_unit(input, workload);
    }
    if (unweighted > 0) {
        tl_workload_note(workload, "nodes without a weight take no time: %zu of them", unweighted);
    }
    return true;
}

/* libcgraph numbers nodes as it makes them, which is also the order in which it lists them. */
static bool add_edges(Agraph_t *graph, tl_builder *builder, GError **error)
{
    uint32_t first = AGSEQ(agfstnode(graph));
    for (Agnode_t *node = agfstnode(graph); node != NULL; node = agnxtnode(graph, node)) {
        for (Agedge_t *edge = agfstin(graph, node); edge != NULL; edge = agnxtin(graph, edge)) {
            if (!tl_builder_depend(builder, AGSEQ(node) - first, AGSEQ(agtail(edge)) - first,
                                   error)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_dot(const tl_input *input, tl_workload *workload, GError **error)
{
    if (!tl_dot_check_limits(tl_input_span(input), error)) {
        return false;
    }
    g_autoptr(Agraph_t) graph = parse(tl_input_span(input), error);
    if (graph == NULL) {
        return false;
    }
    if (!agisdirected(graph)) {
        return tl_workload_fail(error, "the graph is undirected; write \"digraph\" and \"->\"");
    }
    const char *chosen = NULL;
    if (input->columns != NULL) {
        if (!g_str_has_prefix(input->columns, "duration=")) {
            return tl_workload_fail(error, "for DOT, --columns takes duration=ATTRIBUTE alone");
        }
        chosen = input->columns + strlen("duration=");
    }
    g_autoptr(GPtrArray) edge_weights = find_weights(graph, AGEDGE, chosen);
    if (edge_weights->len > 0) {
        tl_workload_note(workload, "edge weights are communication, which is not modelled");
    }
    g_autoptr(GPtrArray) weights = find_weights(graph, AGNODE, chosen);
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    return add_nodes(graph, weights, input, builder, workload, error) &&
           add_edges(graph, builder, error) && tl_builder_finish(builder, error);
}

static bool is_dot(const tl_input *input)
{
    return strcmp(input->suffix, "dot") == 0 || strcmp(input->suffix, "gv") == 0 ||
           tl_input_has_line(input, "digraph") || tl_input_has_line(input, "strict digraph");
}

const tl_reader tl_dot_reader = {
    .name = "dot",
    .summary = "a Graphviz digraph with weights on its nodes (.dot, .gv)",
    .recognises = is_dot,
    .read = read_dot,
};
