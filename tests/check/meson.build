test(
  'check-strategies',
  find_program('strategies.sh'),
  depends: tasklab_command,
  env: command_environment,
  suite: 'check',
  timeout: 900,
)
