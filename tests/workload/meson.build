test(
  'model',
  executable(
    'test_model',
    'test_draws.c',
    'test_generators.c',
    'test_model.c',
    'test_table.c',
    'test_times.c',
    dependencies: loading_dep,
  ),
  suite: 'workload',
  timeout: 120,
)

# With the default strategies. Tests of other combinations go through the command.
default_runners = []
foreach host : ['simulated', 'native']
  linked = [core_libs[host]]
  foreach slot, names : strategies
    linked += strategy_libs[host / slot / names[0]]
  endforeach
  default_runners += executable(
    'runner-' + host,
    link_whole: runner_libs[host],
    link_with: linked,
    dependencies: [protocol_dep, threads_dep, context_dep, host == 'native' ? [] : machine_dep],
  )
endforeach

test_playing = executable(
  'test_playing',
  'playing.c',
  'test_features.c',
  'test_runner.c',
  'test_theory.c',
  c_args: [
    '-DPUBLIC_WORKLOADS="@0@"'.format(public_workloads),
    '-DQUEUES="@0@"'.format('","'.join(strategies['queue'])),
  ],
  dependencies: loading_dep,
)

test('runner', test_playing, args: ['runner', default_runners], suite: 'workload', timeout: 120)
test('features', test_playing, args: ['features', default_runners], suite: 'workload', timeout: 120)
test(
  'theory',
  test_playing,
  args: ['theory', default_runners, tasklab_command],
  env: {'XDG_CACHE_HOME': meson.project_build_root() / 'tests' / 'cli' / 'cache'},
  suite: ['workload', 'slow'],
  timeout: 900,
)
