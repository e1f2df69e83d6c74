subdir('readers')

workload_sources = files(
  'builder.c',
  'check.c',
  'draw.c',
  'generators/arguments.c',
  'generators/graphs.c',
  'generators/open_loop.c',
  'generators/registered.c',
  'generators/table.c',
  'generators/trees.c',
  'group.c',
  'histogram.c',
  'info.c',
  'load.c',
  'model.c',
  'packed.c',
  'scale.c',
  'stream.c',
  'table.c',
  'units.c',
)

workload_deps = [input_dep, cc.find_library('m')] + reader_deps

# The same for both hosts, and free of the runtime, so that the command can link it too.
workload_lib = static_library(
  'tasklab-workload',
  workload_sources,
  reader_sources,
  c_args: strict_args,
  include_directories: [root_include, runtime_include],
  dependencies: workload_deps,
)

workload_dep = declare_dependency(
  link_with: workload_lib,
  include_directories: [root_include, runtime_include],
  dependencies: workload_deps,
)

# Compiled once for each host, into the runners.
player_sources = files(
  'player/fan_out.c',
  'player/graph.c',
  'player/graph_arrivals.c',
  'player/graph_futures.c',
  'player/graph_permits.c',
  'player/job.c',
  'player/play.c',
  'player/record.c',
  'player/registered.c',
  'player/request.c',
  'player/submitter.c',
  'player/withdrawals.c',
)
