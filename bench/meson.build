# The kinds of runner that the command can link. A strategy's source is compiled with
# `compile_flags`, and linked with `link_flags` to `libraries`, one of which holds main().

sanitizer = get_option('b_sanitize')
optimisation = get_option('optimization') == 'plain' ? [] : ['-O' + get_option('optimization')]
language_flags = ['-std=' + get_option('c_std')] + common_args
build_flags = optimisation + (get_option('debug') ? ['-g'] : [])
if sanitizer != 'none'
  build_flags += ['-fsanitize=' + sanitizer, '-fno-omit-frame-pointer']
endif
strategy_flags = language_flags + build_flags + get_option('c_args')

system_libraries = run_command(
  find_program('pkg-config'),
  ['--libs', 'glib-2.0', 'jansson', 'yaml-0.1', 'libcgraph'],
  check: true,
).stdout().split() + ['-lcsv', '-lm', '-pthread'] + context_link_args
runner_link_flags = build_flags + get_option('c_link_args') + ['-Wl,--as-needed'] + system_libraries
if get_option('b_coverage')
  runner_link_flags += ['--coverage']
endif
quick_link_flags = runner_link_flags + [get_option('b_lto') ? '-flto=auto' : '-fno-lto']

# Wherever libtasklab is optimised as a whole, so is a measured runner, and from the same objects.
whole_program = []
measured_libs = [runner_libs['native'], core_libs['native']]
if is_variable('library_pieces')
  whole_program = ['-flto=auto']
  measured_libs = static_library(
    'tasklab-measured',
    runner_sources,
    native_runner_sources,
    objects: library_pieces.extract_objects(core_sources + native_host_sources),
    c_args: strict_args + ['-flto'],
    dependencies: workload_dep.partial_dependency(compile_args: true, includes: true),
  )
endif

workload_libs = [protocol_lib, workload_lib, input_lib]
runner_kinds = {
  'check': check_runner_kind,
  'simulated': {
    'compile_flags': strategy_flags + simulated_args,
    'libraries': workload_libs + simulator_libs,
    'link_flags': quick_link_flags,
  },
  'measured': {
    'compile_flags': strategy_flags + whole_program,
    'libraries': workload_libs + measured_libs,
    'link_flags': runner_link_flags + whole_program,
  },
}

benchmark_programs = []
peer_programs = []
peer_versions = {}
google_benchmark_dep = dependency('benchmark', required: get_option('benchmarks'))
if (
  google_benchmark_dep.found()
  and add_languages('cpp', required: get_option('benchmarks'), native: false)
)
  subdir('micro')
  subdir('peers')
  # Only the core and the strategies are optimised together, as they are in libtasklab.
  measured_kind = runner_kinds['measured']
  runner_kinds += {
    'benchmark': {
      'compile_flags': measured_kind['compile_flags'],
      'libraries': [patterns_lib, harness_lib] + measured_libs,
      'link_flags': measured_kind['link_flags'] + ['-lbenchmark', '-lstdc++', '-lgsl', '-lgslcblas'],
      'peers': peer_names,
    },
  }
endif

subdir('experiment')
subdir('report')
subdir('speed')
subdir('tune')
subdir('calibrate')
subdir('validate')

command_sources = speed_sources + files(
  'cli/bench.c',
  'cli/calibrate.c',
  'cli/check.c',
  'cli/command.c',
  'cli/compare.c',
  'cli/folders.c',
  'cli/info.c',
  'cli/list.c',
  'cli/main.c',
  'cli/new.c',
  'cli/schedule.c',
  'cli/single.c',
  'cli/steps.c',
  'cli/summary.c',
  'cli/tune.c',
  'cli/validate.c',
)

# The kit: all that linking a runner takes, in one folder that is the same here and when installed.

compiler_command = []
foreach word : cc.cmd_array()
  if not word.endswith('ccache')
    compiler_command += word
  endif
endforeach

allocators = ['system']
# A sanitizer has to be the allocator itself.
if sanitizer == 'none' and dependency('jemalloc').found()
  allocators = ['jemalloc', 'system']
endif

describe_flags = language_flags + simulated_args + ['-ffunction-sections', '-fdata-sections']
manifest_groups = {
  'build': {
    'version': [meson.project_version()],
    'compiler': [cc.get_id() + ' ' + cc.version()],
    'command': compiler_command,
    'sanitizer': [sanitizer],
    'allocators': allocators,
    'describe_flags': describe_flags,
    'warning_flags': ['-Wall', '-Werror=implicit-function-declaration'],
    # The instrumentation turns each atomic operation into a call, which the command can look for.
    'vet_flags': ['-w', '-gdwarf-4', '-fsanitize=thread'],
  },
  # No optimised object need name malloc yet, so the linker must not drop the library as unused.
  'allocators': {'jemalloc': ['-Wl,--no-as-needed', '-ljemalloc']},
  'strategies': strategies,
  'peers': peer_versions,
}

kit_files = []
foreach name, kind : runner_kinds
  archives = []
  foreach library : kind['libraries']
    archives += 'lib' + library.name() + '.a'
    kit_files += library
  endforeach
  manifest_groups += {name: kind + {'libraries': archives}}
endforeach

manifest_lines = []
foreach group, entries : manifest_groups
  manifest_lines += '[' + group + ']'
  foreach key, words : entries
    manifest_lines += key + '=' + ';'.join(words)
  endforeach
endforeach
manifest = configure_file(
  input: 'experiment/manifest.ini.in',
  output: 'manifest.ini',
  configuration: {'GROUPS': '\n'.join(manifest_lines)},
)

foreach slot, names : strategies
  foreach name : names
    kit_files += custom_target(
      input: ['experiment/describe.c', strategy_sources[slot / name]],
      output: 'describe-@0@-@1@'.format(slot, name),
      depfile: 'describe-@0@-@1@.d'.format(slot, name),
      command: [
        compiler_command,
        describe_flags,
        '-I' + meson.project_source_root() / 'runtime/include',
        '-I' + meson.project_source_root() / 'strategies',
        ['-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@', '-Wl,--gc-sections'],
        '-Wl,--defsym=tl_described_strategy=tl_@0@_strategy'.format(slot),
      ],
    )
  endforeach
endforeach

kit = custom_target(
  output: 'kit',
  command: [
    find_program('experiment/stage-kit'),
    ['@OUTPUT@', meson.project_source_root(), find_program('ar'), manifest],
    kit_files,
    example_profiles,
  ],
  install: true,
  install_dir: get_option('libdir') / 'tasklab',
)

tasklab_command = executable(
  'tasklab',
  command_sources,
  c_args: strict_args + ['-DTL_COMMAND_VERSION="@0@"'.format(meson.project_version())],
  dependencies: [experiment_dep, report_dep, tune_dep, validate_dep],
  link_depends: [kit, benchmark_programs],
  install: true,
)
