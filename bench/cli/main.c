/* The tasklab command: finds the command that is asked for. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "bench/cli/command.h"

static const tl_command *const commands[] = {
    &tl_list_command,       &tl_info_command,      &tl_sim_command,
    &tl_run_command,        &tl_compare_command,   &tl_sweep_command,
    &tl_report_command,     &tl_reproduce_command, &tl_diff_command,
    &tl_calibrate_command,  &tl_validate_command,  &tl_tune_command,
    &tl_check_command,      &tl_new_command,       &tl_bench_command,
    &tl_array_task_command, /* Last, and in no list. */
};

static void print_help(void)
{
    puts("Which scheduling strategy, and how many threads, for this workload on that machine?\n");
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        const tl_command *command = commands[index];
        if (command->summary != NULL) {
            g_autofree char *usage = g_strconcat(command->name, " ", command->operands, NULL);
            printf("  tasklab %-26s %s\n", usage, command->summary);
        }
    }
    puts("\nA WORKLOAD is a file, a Ninja build folder, or a generator such as fib:n=25.\n"
         "Start with: tasklab compare --out first\n"
         "For a command's flags: tasklab COMMAND --help");
}

static enum tl_exit dispatch(char **arguments)
{
    const char *name = arguments[0] != NULL ? arguments[0] : "";
    bool wants_help = g_strv_contains(TL_NAMES("help", "--help", "-h"), name);
    if (strcmp(name, "--version") == 0) {
        puts("tasklab " TL_COMMAND_VERSION);
        return TL_EXIT_DONE;
    }
    if (arguments[0] == NULL || (wants_help && arguments[1] == NULL)) {
        print_help();
        return wants_help ? TL_EXIT_DONE : TL_EXIT_USAGE;
    }
    char *help[] = {arguments[1], (char *)"--help", NULL};
    if (wants_help) {
        name = arguments[1];
    }
    const char *known[G_N_ELEMENTS(commands) + 1] = {NULL};
    size_t shown = 0;
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        if (strcmp(commands[index]->name, name) == 0) {
            return tl_command_run(commands[index], wants_help ? help : arguments);
        }
        if (commands[index]->summary != NULL) {
            known[shown++] = commands[index]->name;
        }
    }
    g_autoptr(GError) error = NULL;
    tl_refuse_unknown(&error, "command", name, "commands", known);
    return tl_complain(error);
}

int main(int argument_count, char **arguments)
{
    /* Past a limit on file size, a write is to fail as it does on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    /* If a parent ignores this, the children's exit statuses would be lost. */
    signal(SIGCHLD, SIG_DFL);
    enum tl_exit status = dispatch(arguments + (argument_count > 0));
    if (fflush(stdout) != 0 || ferror(stdout)) {
        tl_note("cannot write to standard output");
        return TL_EXIT_FAILED;
    }
    return (int)status;
}
