foreach name, suites : {
  'links': ['docs'],
  'includes': ['docs'],
  'flags': ['docs'],
  'claims': ['docs', 'slow'],
  'comparisons': ['docs', 'slow'],
  'demo': ['docs', 'slow'],
}
  test(
    'docs-' + name,
    find_program(name + '.sh'),
    depends: [tasklab_command, manual_page],
    env: command_environment,
    suite: suites,
    timeout: 900,
  )
endforeach

test(
  'docs-commands',
  find_program('../../scripts/redraw'),
  args: '--check',
  depends: tasklab_command,
  env: command_environment,
  suite: ['docs', 'slow'],
  timeout: 900,
)

# So that the lesson's queue is held to the same warnings as ours.
static_library(
  'lesson-stack',
  '../../docs/lessons/stack.c',
  c_args: strategy_args,
  include_directories: runtime_include,
)
