/* The version of a results folder, and the names of its files. docs/results.md describes them. */
#ifndef TASKLAB_BENCH_LAYOUT_H
#define TASKLAB_BENCH_LAYOUT_H

#define TL_RESULTS_FORMAT 1

#define TL_RECORD_FILE "experiment.json"
#define TL_RESULTS_FILE "results.jsonl"
#define TL_SPREADSHEET_FILE "results.csv"

#endif
