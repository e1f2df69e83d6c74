core_sources = files(
  'core/batch.c',
  'core/counters.c',
  'core/delay.c',
  'core/error.c',
  'core/exclusion.c',
  'core/fork.c',
  'core/future.c',
  'core/future_wait.c',
  'core/graph_build.c',
  'core/graph_plan.c',
  'core/graph_run.c',
  'core/held.c',
  'core/history.c',
  'core/keys.c',
  'core/links.c',
  'core/lock.c',
  'core/loop.c',
  'core/obstacle.c',
  'core/parts.c',
  'core/period.c',
  'core/pool.c',
  'core/port.c',
  'core/promise.c',
  'core/race.c',
  'core/record.c',
  'core/registered.c',
  'core/request.c',
  'core/request_run.c',
  'core/resize.c',
  'core/rosters.c',
  'core/runtime.c',
  'core/settings.c',
  'core/spawn.c',
  'core/step.c',
  'core/stop.c',
  'core/threads.c',
  'core/timer.c',
  'core/tuning.c',
  'core/wait.c',
  'core/waiting.c',
  'core/when_all.c',
  'core/worker.c',
)
native_host_sources = files(
  'host/native.c',
  'host/topology.c',
  'trace/clocks.c',
  'trace/file.c',
  'trace/notes.c',
  'trace/outside.c',
  'trace/recorder.c',
  'trace/stretch.c',
)
context_sources = files('host/context.c')

threads_dep = dependency('threads')
context_link_args = ['-l:libboost_context.a']
context_dep = declare_dependency(link_args: context_link_args)

library_link_args = []
if with_coroutines
  core_sources += files('core/coroutine.c', 'core/generator.c', 'core/stacks.c')
  native_host_sources += context_sources
  library_link_args += context_link_args
endif

# The core without any strategy. The simulated one also needs a host: machine_dep.
core_libs = {}
foreach host, args : host_args
  core_libs += {
    host: static_library(
      host_prefixes[host] + 'core',
      core_sources + (host == 'native' ? native_host_sources : []),
      c_args: strict_args + args,
      include_directories: runtime_include,
      dependencies: threads_dep,
      build_by_default: installs,
      install: installs and host == 'native',
    ),
  }
endforeach

# libtasklab: the core and one strategy per slot.
library_sources = core_sources + native_host_sources
chosen_strategies = {}
foreach slot, names : strategies
  name = get_option(slot) != '' ? get_option(slot) : names[0]
  if name not in names
    error('unknown @0@ "@1@"; the choices are @2@'.format(slot, name, ', '.join(names)))
  endif
  chosen_strategies += {slot: name}
  library_sources += strategy_sources[slot / name]
endforeach

library_c_sources = library_sources
library_settings = {
  'c_args': strategy_args,
  'include_directories': [runtime_include, strategy_include],
}
if get_option('b_sanitize') == 'none' and get_option('optimization') != '0'
  # Optimised together, so that the queue's calls are inlined, but into one ordinary object, which
  # any compiler can link.
  lto_args = ['-flto', '-fno-semantic-interposition']
  prelink_command = [
    cc.cmd_array(),
    ['-r', '-nostdlib', '-O' + get_option('optimization').replace('plain', '2')],
    lto_args,
    cc.get_id() == 'gcc' ? ['-flinker-output=nolto-rel', '-flto-partition=one'] : [],
    ['-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive', '-o', '@OUTPUT@'],
  ]
  library_pieces = static_library(
    'tasklab-pieces',
    library_sources,
    kwargs: library_settings + {'c_args': strategy_args + lto_args},
  )
  library_sources = custom_target(
    input: library_pieces,
    output: 'tasklab.o',
    command: prelink_command + '-fPIC',
  )
endif
tasklab_lib = static_library(
  'tasklab',
  library_sources,
  kwargs: library_settings,
  install: installs,
)

allocator_deps = get_option('allocator') == 'jemalloc' ? [dependency('jemalloc')] : []
tasklab_dep = declare_dependency(
  link_with: tasklab_lib,
  link_args: library_link_args,
  include_directories: runtime_include,
  dependencies: [threads_dep, allocator_deps],
)
meson.override_dependency('tasklab', tasklab_dep)

subdir('examples')

if installs
  subdir('install')
endif
