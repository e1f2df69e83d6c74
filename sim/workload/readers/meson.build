reader_sources = files(
  'csv.c',
  'csv_choices.c',
  'csv_columns.c',
  'csv_dates.c',
  'csv_numbers.c',
  'csv_rows.c',
  'csv_times.c',
  'dot.c',
  'dot_limits.c',
  'ninja.c',
  'ninja_deps.c',
  'ninja_graph.c',
  'ninja_log.c',
  'recording.c',
  'scenario.c',
  'scenario_classes.c',
  'scenario_values.c',
  'stg.c',
  'table.c',
  'wfformat.c',
)

# libcsv has no pkg-config file.
reader_deps = [dependency('libcgraph', include_type: 'system'), cc.find_library('csv')]
