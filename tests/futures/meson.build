hosted_suites += {
  'name': 'futures',
  'slot': 'queue',
  'sources': files(
    'futures_suite.c',
    'support.c',
    'test_combinators.c',
    'test_coroutines.c',
    'test_generators.c',
    'test_port.c',
    'test_steps.c',
    'test_waits.c',
  ),
}
hosted_suites += {'name': 'scale', 'slow': true, 'sources': files('scale_suite.c', 'support.c')}

test(
  'trace',
  executable('test_trace', 'test_trace.c', dependencies: [loading_dep, tasklab_dep]),
  suite: 'trace',
)
