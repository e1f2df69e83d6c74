/* The packed form: a workload's own arrays in a GVariant, so that many runs share one parse.
 *
 * It is read back through the builder and the checks, so a damaged file is refused like any other.
 */
#include "sim/workload/packed.h"

#include <string.h>

#include "sim/workload/builder.h"

#define MAGIC "tasklab packed\n"
#define VERSION 1

enum field {
    FIELD_MAGIC,
    FIELD_VERSION,
    FIELD_SUBMITTERS,
    FIELD_PLAY,
    FIELD_CLASSES,
    FIELD_SOURCES,
    FIELD_NAMES, /* The classes', then the tasks' if any, each ending with a NUL. */
    FIELD_COMPUTE,
    FIELD_BLOCK,
    FIELD_ARRIVAL,
    FIELD_CLASS_INDEX,
    FIELD_FIRST_PARENT,
    FIELD_PARENTS,
    FIELD_COUNT
};

/* The structures go as arrays of 64-bit words, for their alignment. */
#define TYPE "(ayuuuatatayaxaxaxaqauau)"

static GVariant *pack_array(const char *type, const void *cells, size_t count, size_t cell_bytes)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE(type), cells, cells != NULL ? count : 0,
                                     cell_bytes);
}

static GVariant *pack_structures(const void *structures, size_t count, size_t bytes)
{
    return pack_array("t", structures, count * bytes / sizeof(uint64_t), sizeof(uint64_t));
}

static void append_name(GString *names, const char *name)
{
    g_string_append(names, name != NULL ? name : "");
    g_string_append_c(names, '\0');
}

bool tl_workload_pack(const tl_workload *workload, const char *path, GError **error)
{
    const tl_table *table = &workload->table;
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GArray) classes = g_array_copy(workload->classes);
    for (guint index = 0; index < classes->len; index++) {
        append_name(names, g_steal_pointer(&g_array_index(classes, tl_class, index).name));
    }
    for (uint32_t task = 0; table->names != NULL && task < table->count; task++) {
        append_name(names, table->names[task]);
    }
    GVariant *fields[FIELD_COUNT] = {
        pack_array("y", MAGIC, sizeof MAGIC, 1),
        g_variant_new_uint32(VERSION),
        g_variant_new_uint32(workload->submitters),
        g_variant_new_uint32(workload->play),
        pack_structures(classes->data, classes->len, sizeof(tl_class)),
        pack_structures(workload->sources->data, workload->sources->len, sizeof(tl_source)),
        pack_array("y", names->str, names->len, 1),
        pack_array("x", table->compute_ns, table->count, sizeof(int64_t)),
        pack_array("x", table->block_ns, table->count, sizeof(int64_t)),
        pack_array("x", table->arrival_ns, table->count, sizeof(int64_t)),
        pack_array("q", table->class_index, table->count, sizeof(uint16_t)),
        pack_array("u", table->first_parent, (size_t)table->count + 1, sizeof(uint32_t)),
        pack_array("u", table->parents, table->edges, sizeof(uint32_t)),
    };
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new_tuple(fields, FIELD_COUNT));
    return g_file_set_contents_full(path, g_variant_get_data(packed),
                                    (gssize)g_variant_get_size(packed), G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}

typedef struct unpacking {
    GVariant *packed;
    const char *next_name;
    size_t name_bytes;
} unpacking;

/* The array lives as long as the whole. */
static const void *unpack_array(const unpacking *from, enum field field, size_t cell_bytes,
                                size_t *count)
{
    g_autoptr(GVariant) array = g_variant_get_child_value(from->packed, field);
    *count = g_variant_get_size(array) / cell_bytes;
    return *count > 0 ? g_variant_get_data(array) : NULL;
}

/* NULL unless it has exactly `count` cells. */
static const void *unpack_column(const unpacking *from, enum field field, size_t cell_bytes,
                                 size_t count)
{
    size_t found = 0;
    const void *cells = unpack_array(from, field, cell_bytes, &found);
    return found == count ? cells : NULL;
}

static const char *unpack_name(unpacking *from)
{
    const char *name = from->next_name;
    size_t length = from->name_bytes > 0 ? strnlen(name, from->name_bytes) : 0;
    if (length == from->name_bytes) {
        return NULL;
    }
    from->next_name += length + 1;
    from->name_bytes -= length + 1;
    return length > 0 ? name : NULL;
}

static bool unpack_tasks(unpacking *from, tl_builder *builder, GError **error)
{
    size_t count = 0;
    const int64_t *compute_ns = unpack_array(from, FIELD_COMPUTE, sizeof(int64_t), &count);
    const int64_t *block_ns = unpack_column(from, FIELD_BLOCK, sizeof(int64_t), count);
    const int64_t *arrival_ns = unpack_column(from, FIELD_ARRIVAL, sizeof(int64_t), count);
    const uint16_t *classes = unpack_column(from, FIELD_CLASS_INDEX, sizeof(uint16_t), count);
    for (size_t task = 0; task < count; task++) {
        tl_row row = {.name = unpack_name(from),
                      .compute_ns = compute_ns[task],
                      .block_ns = block_ns != NULL ? block_ns[task] : 0,
                      .arrival_ns = arrival_ns != NULL ? arrival_ns[task] : 0,
                      .class_index = classes != NULL ? classes[task] : 0};
        if (!tl_builder_add(builder, &row, error)) {
            return false;
        }
    }
    return true;
}

static bool unpack_edges(const unpacking *from, tl_builder *builder, GError **error)
{
    uint32_t count = tl_builder_count(builder);
    size_t edges = 0;
    const uint32_t *parents = unpack_array(from, FIELD_PARENTS, sizeof(uint32_t), &edges);
    const uint32_t *first =
        unpack_column(from, FIELD_FIRST_PARENT, sizeof(uint32_t), (size_t)count + 1);
    uint32_t task = 0;
    for (size_t edge = 0; edge < edges; edge++) {
        while (first != NULL && task < count && first[task + 1] <= edge) {
            task++;
        }
        if (!tl_builder_depend(builder, task, parents[edge], error)) {
            return false;
        }
    }
    return true;
}

bool tl_packed_read(GBytes *bytes, tl_workload *workload, GError **error)
{
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(TYPE), bytes, FALSE));
    uint32_t version = 0;
    g_variant_get_child(packed, FIELD_VERSION, "u", &version);
    if (version != VERSION) {
        return tl_workload_fail(error, "the packed workload is damaged, or of another version");
    }
    g_variant_get_child(packed, FIELD_SUBMITTERS, "u", &workload->submitters);
    g_variant_get_child(packed, FIELD_PLAY, "u", &workload->play);

    unpacking from = {.packed = packed};
    from.next_name = unpack_array(&from, FIELD_NAMES, 1, &from.name_bytes);
    size_t count = 0;
    const tl_class *classes = unpack_array(&from, FIELD_CLASSES, sizeof(tl_class), &count);
    for (size_t index = 0; index < count; index++) {
        tl_class class = classes[index];
        class.name = unpack_name(&from);
        tl_workload_add_class(workload, &class);
    }
    const tl_source *sources = unpack_array(&from, FIELD_SOURCES, sizeof(tl_source), &count);
    for (size_t index = 0; index < count; index++) {
        tl_workload_add_source(workload, &sources[index]);
    }
    g_autoptr(tl_builder) builder = tl_builder_new(workload);
    return unpack_tasks(&from, builder, error) && unpack_edges(&from, builder, error) &&
           tl_builder_finish(builder, error);
}

GBytes *tl_packed_open(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file == NULL || g_mapped_file_get_length(file) < sizeof MAGIC ||
        memcmp(g_mapped_file_get_contents(file), MAGIC, sizeof MAGIC) != 0) {
        return NULL;
    }
    return g_mapped_file_get_bytes(file);
}
