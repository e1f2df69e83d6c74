/* A command of tasklab.
 *
 * To add one: define a tl_command in a file of its own, declare it below, and add it to the table
 * in main.c and the file to bench/meson.build.
 */
#ifndef TASKLAB_BENCH_CLI_COMMAND_H
#define TASKLAB_BENCH_CLI_COMMAND_H

#include "bench/experiment/catalogue.h"
#include "bench/experiment/experiment.h"
#include "bench/experiment/failure.h"

/* Shared flags that are no part of an experiment. Every command takes --json and --help. */
enum tl_flag {
    TL_FLAG_JOBS = 1 << 0,
    TL_FLAG_TRACE = 1 << 1,
    TL_FLAG_OUT = 1 << 2,
};

typedef struct tl_invocation {
    char **operands; /* Ends with NULL. */
    unsigned operand_count;
    char **verbatim;    /* Those that follow "--", or NULL if there is none. */
    json_t *definition; /* The shared flags that were given; see definition.h. */
    json_t *own;        /* The same for the command's `own_keys`. */
    bool json;
    unsigned jobs; /* 0 if not given. */
    const char *trace;
    const char *out;
    const char *command_line; /* Quoted for a shell. */
    enum tl_exit status;      /* A command that finds a fault sets it, and returns true. */
} tl_invocation;

typedef struct tl_command {
    const char *name;
    const char *operands; /* For the help. */
    const char *summary;  /* NULL keeps it out of the help. */
    const char *details;  /* Ends its help. May be NULL. */
    unsigned fewest_operands;
    unsigned most_operands;
    unsigned keys;  /* A set of tl_key_group. */
    unsigned flags; /* A set of tl_flag. */
    /* Its own flags; either may be NULL. Counts and lists are keys, which are checked as the shared
     * ones are. An option takes text as G_OPTION_ARG_FILENAME, which no locale converts. */
    const tl_key *own_keys;
    const GOptionEntry *options;
    bool (*run)(tl_invocation *invocation, GError **error);
} tl_command;

extern const tl_command tl_list_command;
extern const tl_command tl_info_command;
extern const tl_command tl_sim_command;
extern const tl_command tl_run_command;
extern const tl_command tl_compare_command;
extern const tl_command tl_sweep_command;
extern const tl_command tl_report_command;
extern const tl_command tl_reproduce_command;
extern const tl_command tl_diff_command;
extern const tl_command tl_calibrate_command;
extern const tl_command tl_validate_command;
extern const tl_command tl_check_command;
extern const tl_command tl_tune_command;
extern const tl_command tl_new_command;
extern const tl_command tl_bench_command;
extern const tl_command tl_array_task_command;

/* Parses the arguments that follow the command's name, and runs it. */
enum tl_exit tl_command_run(const tl_command *command, char **arguments);

/* Adds the operands to the definition as its workloads. */
bool tl_take_workloads(tl_invocation *invocation, GError **error);

/* The value of one of the command's own integer keys, or the fallback if it was not given. */
unsigned tl_own_count(const tl_invocation *invocation, const char *name, unsigned fallback);

/* For a command that takes no list of cores. Leaves *cores alone if --cores was not given. */
bool tl_take_cores(const tl_invocation *invocation, unsigned *cores, GError **error);

/* Quoted for a shell if it needs that. The caller frees it. */
char *tl_shell_word(const char *text);

/* The command that searches these strategies for faults. The caller frees it. */
char *tl_check_command_line(const tl_combination *combination);

/* Writes an object to standard output, on one line. */
void tl_print_json(const json_t *object);

/* Prints a folder's ranked table, writes its report, and sets the status if any run failed. */
bool tl_present_folder(tl_invocation *invocation, const char *folder, GError **error);

#endif
