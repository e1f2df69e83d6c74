/* tasklab new: a built-in strategy's source under a new name, as the start of the user's own. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <glib/gstdio.h>

#include "bench/cli/command.h"
#include "bench/experiment/catalogue.h"

static char *ancestor;

static const GOptionEntry options[] = {
    {"from", 0, 0, G_OPTION_ARG_FILENAME, &ancestor,
     "The strategy to start from (default: the slot's simplest)", "STRATEGY"},
    G_OPTION_ENTRY_NULL,
};

/* One that leaves its slot's functions to a container is short, but shows nothing to change. */
static const tl_module *find_shortest(enum tl_slot slot, GError **error)
{
    const tl_module *shortest = NULL;
    size_t fewest_bytes = SIZE_MAX;
    for (const char *const *names = tl_slot_strategies(slot); *names != NULL; names++) {
        const tl_module *module = tl_module_get(slot, *names, error);
        g_autofree char *source = NULL;
        size_t bytes = 0;
        if (module == NULL || !g_file_get_contents(module->source, &source, &bytes, error)) {
            return NULL;
        }
        if (bytes < fewest_bytes && strstr(source, "_create(") != NULL) {
            shortest = module;
            fewest_bytes = bytes;
        }
    }
    if (shortest == NULL) {
        tl_refuse(error, "this build has no strategy for the slot %s", tl_slot_names[slot]);
    }
    return shortest;
}

static char *renamed_source(const tl_module *module, const char *name, GError **error)
{
    g_autofree char *source = NULL;
    if (!g_file_get_contents(module->source, &source, NULL, error)) {
        return NULL;
    }
    g_autoptr(GRegex) old_name = g_regex_new(
        "_strategy\\s*=\\s*\\{\\s*(?:\\.name\\s*=\\s*)?\"\\K[^\"]*", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(old_name, source, -1, 0, name, 0, error);
}

static bool create_file(const char *path, const char *text, GError **error)
{
    FILE *file = fopen(path, "wxe");
    if (file == NULL) {
        return tl_refuse(error, "cannot create %s: %s", path, g_strerror(errno));
    }
    bool is_written = fputs(text, file) >= 0;
    if (fclose(file) != 0 || !is_written) {
        tl_give_up_on_file(error, "write", path);
        g_unlink(path);
        return false;
    }
    return true;
}

static bool create(tl_invocation *invocation, GError **error)
{
    enum tl_slot slot = 0;
    if (!tl_slot_find(invocation->operands[0], &slot, error)) {
        return false;
    }
    const char *given = invocation->operands[1];
    g_autofree char *path = g_strconcat(given, g_str_has_suffix(given, ".c") ? "" : ".c", NULL);
    g_autofree char *name = g_path_get_basename(path);
    name[strlen(name) - strlen(".c")] = '\0';
    if (!g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9_-]*\\z", name, G_REGEX_RAW, 0)) {
        return tl_refuse(error, "\"%s\" will not do as a name; use letters, digits, - and _", name);
    }
    if (ancestor != NULL && tl_choice_is_file(ancestor)) {
        return tl_refuse(error, "--from takes a built-in strategy; to start from a file, copy it");
    }
    const tl_module *module =
        ancestor != NULL ? tl_module_get(slot, ancestor, error) : find_shortest(slot, error);
    g_autofree char *source = module != NULL ? renamed_source(module, name, error) : NULL;
    if (source == NULL || !create_file(path, source, error)) {
        return false;
    }
    g_autofree char *shown = g_utf8_make_valid(path, -1);
    if (invocation->json) {
        json_auto_t *object = json_pack("{s:s, s:s, s:s}", "file", shown, "slot",
                                        tl_slot_names[slot], "from", module->name);
        tl_print_json(object);
    } else {
        g_autofree char *rivals =
            g_strconcat(module->name, strchr(path, '/') ? "," : ",./", shown, NULL);
        g_autofree char *word = tl_shell_word(rivals);
        printf("Wrote %s, a copy of %s. Change it, then:\n  tasklab compare --%s %s\n", shown,
               module->name, tl_slot_names[slot], word);
    }
    return true;
}

const tl_command tl_new_command = {
    .name = "new",
    .operands = "SLOT NAME",
    .summary = "Write NAME.c, a working strategy to start from",
    .details = "Example: tasklab new queue mine --from steal",
    .fewest_operands = 2,
    .most_operands = 2,
    .options = options,
    .run = create,
};
