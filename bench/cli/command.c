/* Parses a command's flags: the shared ones that it asks for, and its own. */
#include "bench/cli/command.h"

#include <stdio.h>
#include <string.h>

#include "bench/experiment/catalogue.h"
#include "bench/experiment/kit.h"

static const tl_key jobs_key = {"jobs", 0,   TL_KEY_INTEGER,
                                false,  "N", "Processes at once (default: one for each core)",
                                1,      4096};

/* NULL if the table, which may itself be NULL, has no such key. */
static const tl_key *find_key(const tl_key *keys, const char *name)
{
    for (const tl_key *key = keys; key != NULL && key->name != NULL; key++) {
        if (strcmp(key->name, name) == 0) {
            return key;
        }
    }
    return NULL;
}

bool tl_take_workloads(tl_invocation *invocation, GError **error)
{
    for (char **operand = invocation->operands; *operand != NULL; operand++) {
        if (!tl_definition_add(invocation->definition, find_key(tl_keys, "workloads"), *operand,
                               error)) {
            g_prefix_error(error, "workload: ");
            return false;
        }
    }
    return true;
}

unsigned tl_own_count(const tl_invocation *invocation, const char *name, unsigned fallback)
{
    const json_t *count = json_object_get(invocation->own, name);
    return count != NULL ? (unsigned)json_integer_value(count) : fallback;
}

bool tl_take_cores(const tl_invocation *invocation, unsigned *cores, GError **error)
{
    const json_t *list = json_object_get(invocation->definition, "cores");
    if (list != NULL) {
        *cores = (unsigned)json_integer_value(json_array_get(list, 0));
    }
    return json_array_size(list) <= 1 ||
           tl_refuse(error, "--cores takes one number here, and no list");
}

void tl_print_json(const json_t *object)
{
    json_dumpf(object, stdout, TL_JSON_FLAGS);
    putchar('\n');
}

typedef struct parser {
    const tl_command *command;
    tl_invocation *invocation;
    GArray *entries; /* Of GOptionEntry, with a cleared one at the end. */
    GStringChunk *names;
    gboolean json;
    char *trace;
    char *out;
} parser;

static gboolean take_flag(const char *flag, const char *value, void *argument, GError **error)
{
    const parser *flags = argument;
    g_autofree char *name = g_strdelimit(g_strdup(flag + strlen("--")), "-", '_');
    const tl_key *own =
        strcmp(name, jobs_key.name) == 0 ? &jobs_key : find_key(flags->command->own_keys, name);
    json_t *values = own != NULL ? flags->invocation->own : flags->invocation->definition;
    const tl_key *key = own != NULL ? own : find_key(tl_keys, name);
    if (!tl_definition_add(values, key, value != NULL ? value : "", error)) {
        g_prefix_error(error, "%s: ", flag);
        return FALSE;
    }
    return TRUE;
}

static void add_entry(parser *flags, const char *name, int options, GOptionArg type, void *target,
                      const char *help, const char *placeholder)
{
    char *flag = g_strdelimit(g_string_chunk_insert(flags->names, name), "_", '-');
    GOptionEntry entry = {flag, 0, options, type, target, help, placeholder};
    g_array_append_val(flags->entries, entry);
}

static void add_key(parser *flags, const tl_key *key)
{
    add_entry(flags, key->name,
              key->type == TL_KEY_SWITCH ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME,
              G_OPTION_ARG_CALLBACK, take_flag, key->help, key->placeholder);
}

static void add_entries(parser *flags)
{
    const tl_command *command = flags->command;
    for (const GOptionEntry *own = command->options; own != NULL && own->long_name != NULL; own++) {
        g_array_append_vals(flags->entries, own, 1);
    }
    for (const tl_key *key = command->own_keys; key != NULL && key->name != NULL; key++) {
        add_key(flags, key);
    }
    if (command->flags & TL_FLAG_OUT) {
        add_entry(flags, "out", 0, G_OPTION_ARG_FILENAME, &flags->out,
                  "The folder to write the results to", "DIR");
    }
    for (const tl_key *key = tl_keys; key->name != NULL; key++) {
        if (command->keys & key->group) {
            add_key(flags, key);
        }
    }
    if (command->flags & TL_FLAG_JOBS) {
        add_key(flags, &jobs_key);
    }
    if (command->flags & TL_FLAG_TRACE) {
        add_entry(flags, "trace", 0, G_OPTION_ARG_FILENAME, &flags->trace,
                  "Write the first run's schedule, for Perfetto", "FILE");
    }
    add_entry(flags, "json", 0, G_OPTION_ARG_NONE, &flags->json, "Print one JSON object", NULL);
}

/* GLib's own message names no likely flag. `arguments` start with the command's name. */
static void explain_unknown_flag(const parser *flags, char **arguments, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(flags->entries->len, NULL, TRUE);
    for (unsigned index = 0; index < flags->entries->len; index++) {
        g_ptr_array_add(known,
                        (char *)g_array_index(flags->entries, GOptionEntry, index).long_name);
    }
    const char *const *names = (const char *const *)known->pdata;
    for (char **argument = arguments; *argument != NULL; argument++) {
        const char *word = *argument + strspn(*argument, "-");
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        if (word != *argument && g_str_has_suffix((*error)->message, *argument) &&
            !g_strv_contains(names, name)) {
            g_clear_error(error);
            tl_refuse(error, "%s has no flag %.*s; the nearest is --%s", arguments[0],
                      (int)strcspn(*argument, "="), *argument, tl_nearest_name(name, names));
            return;
        }
    }
}

/* The "--" that ends the flags, or else the NULL that ends the arguments. */
static char **end_of_flags(char **arguments)
{
    while (*arguments != NULL && strcmp(*arguments, "--") != 0) {
        arguments++;
    }
    return arguments;
}

static bool asks_for_help(char **arguments)
{
    for (; *arguments != NULL; arguments++) {
        if (g_strv_contains(TL_NAMES("--help", "-h"), *arguments)) {
            return true;
        }
    }
    return false;
}

static bool parse(parser *flags, char ***arguments, GError **error)
{
    const tl_command *command = flags->command;
    g_autofree char *program = g_strconcat("tasklab ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    GOptionGroup *group = g_option_group_new(command->name, "", "", flags, NULL);
    add_entries(flags);
    g_option_group_add_entries(group, &g_array_index(flags->entries, GOptionEntry, 0));
    g_option_context_set_main_group(context, group);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    /* GLib would print its help in the locale's encoding, and exit with memory in use. */
    g_option_context_set_help_enabled(context, FALSE);
    if (asks_for_help(*arguments)) {
        g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
        fputs(help, stdout);
        return false;
    }
    g_auto(GStrv) original = g_strdupv(*arguments);
    if (g_option_context_parse_strv(context, arguments, error)) {
        return true;
    }
    if (g_error_matches(*error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION)) {
        explain_unknown_flag(flags, original, error);
    }
    return false;
}

char *tl_shell_word(const char *text)
{
    bool is_plain = g_regex_match_simple("^[A-Za-z0-9_./:=,+-]+\\z", text, G_REGEX_RAW, 0);
    return is_plain ? g_strdup(text) : g_shell_quote(text);
}

static char *quote_command_line(char **arguments)
{
    GString *line = g_string_new("tasklab");
    for (char **argument = arguments; *argument != NULL; argument++) {
        g_autofree char *word = tl_shell_word(*argument);
        g_string_append_printf(line, " %s", word);
    }
    return g_string_free(line, FALSE);
}

static char **join_operands(char **plain, char **verbatim)
{
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    g_strv_builder_addv(operands, (const char **)plain);
    if (verbatim != NULL) {
        g_strv_builder_addv(operands, (const char **)verbatim);
    }
    return g_strv_builder_end(operands);
}

static bool check_operands(const tl_command *command, const tl_invocation *invocation,
                           GError **error)
{
    if (invocation->operand_count < command->fewest_operands) {
        return tl_refuse(error, "too few arguments; usage: tasklab %s %s", command->name,
                         command->operands);
    }
    if (invocation->operand_count > command->most_operands) {
        const char *extra = invocation->operands[command->most_operands];
        if ((command->keys & TL_KEYS_STRATEGIES) && g_str_has_suffix(extra, ".c")) {
            g_autofree char *word = tl_shell_word(extra);
            return tl_refuse(error, "a strategy comes after its slot's flag, as in --queue %s",
                             word);
        }
        return tl_refuse(error, "unexpected argument \"%s\"; usage: tasklab %s %s", extra,
                         command->name, command->operands);
    }
    return invocation->out == NULL || invocation->out[0] != '\0' ||
           tl_refuse(error, "--out: a value is missing");
}

enum tl_exit tl_command_run(const tl_command *command, char **arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_autoptr(GStringChunk) names = g_string_chunk_new(512);
    g_autofree char *command_line = quote_command_line(arguments);
    /* GLib is given only what comes before a "--", since it would leave that among the operands. */
    char **separator = end_of_flags(arguments);
    char **verbatim = *separator != NULL ? separator + 1 : NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **argument = arguments; argument < separator; argument++) {
        g_strv_builder_add(builder, *argument);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    json_auto_t *definition = json_object();
    json_auto_t *own = json_object();
    tl_invocation invocation = {
        .verbatim = verbatim, .definition = definition, .own = own, .command_line = command_line};
    parser flags = {
        .command = command, .invocation = &invocation, .entries = entries, .names = names};

    if (parse(&flags, &words, &error)) {
        g_auto(GStrv) operands = join_operands(words + 1, verbatim);
        invocation.operands = operands;
        invocation.operand_count = g_strv_length(operands);
        invocation.json = flags.json;
        invocation.trace = flags.trace;
        invocation.out = flags.out;
        invocation.jobs = tl_own_count(&invocation, jobs_key.name, 0);
        if (check_operands(command, &invocation, &error) && tl_kit_open(&error)) {
            command->run(&invocation, &error);
        }
    }
    tl_catalogue_close();
    tl_kit_close();
    g_free(flags.trace);
    g_free(flags.out);
    return error != NULL ? tl_complain(error) : invocation.status;
}
