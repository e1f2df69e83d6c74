machine_sources = context_sources + files(
  'agenda.c',
  'arena.c',
  'caches.c',
  'cores.c',
  'polls.c',
  'profiles.c',
  'strays.c',
  'threads.c',
  'topology.c',
)

machine_lib = static_library(
  'tasklab-machine',
  machine_sources,
  c_args: strict_args + simulated_args,
  include_directories: [root_include, runtime_include],
)

machine_dep = declare_dependency(
  link_with: machine_lib,
  include_directories: [root_include, runtime_include],
  dependencies: context_dep,
)

# Profiles that --machine knows by name.
example_profiles = files(
  'examples/cloud.yaml',
  'examples/laptop.yaml',
  'examples/small-vm.yaml',
  'examples/two-sockets.yaml',
)
