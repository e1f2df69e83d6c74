command_environment = {
  'TASKLAB': tasklab_command.full_path(),
  'SOURCE_ROOT': meson.project_source_root(),
  'PUBLIC_WORKLOADS': public_workloads,
  'BUILD_ROOT': meson.project_build_root(),
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
}

# All that `meson install` wants to find built.
installed_targets = [tasklab_command, manual_page, tasklab_lib, tsan_libs, core_libs['native']]
installed_targets += peer_programs
foreach key, library : strategy_libs
  installed_targets += key.startswith('native/') ? library : []
endforeach

foreach name, suites : {
  'usage': ['cli'],
  'single': ['cli'],
  'timeline': ['cli'],
  'custom': ['cli'],
  'check': ['cli'],
  'compare': ['cli'],
  'resume': ['cli'],
  'reproduce': ['cli'],
  'install': ['cli'],
  'completion': ['cli'],
  'check-broken': ['cli', 'slow'],
  'check-shipped': ['cli', 'slow'],
  'theory': ['cli'],
  'queueing': ['cli', 'slow'],
  'workflows': ['cli', 'slow'],
  'generators': ['cli'],
  'pairs': ['cli', 'slow'],
  'queues': ['cli', 'slow'],
  'endurance': ['cli', 'slow'],
}
  test(
    'command-' + name,
    find_program(name + '.sh'),
    depends: name == 'install' ? installed_targets : tasklab_command,
    env: command_environment,
    suite: suites,
    timeout: 900,
  )
endforeach

test(
  'command-slurm',
  find_program('with-slurm'),
  args: files('slurm.sh'),
  depends: tasklab_command,
  env: command_environment,
  suite: ['cli', 'slow'],
  timeout: 900,
)
