exercise_sources = files('exercise.c', 'futures.c', 'light.c', 'registered.c')

wrapped = []
foreach name : ['malloc', 'posix_memalign', 'free', 'mmap', 'mprotect', 'munmap', 'pthread_create']
  wrapped += '-Wl,--wrap=' + name
endforeach

hosted_suites += [
  {
    'name': 'torture',
    'slot': 'queue',
    'hosts': ['native'],
    'sources': exercise_sources + files('torture.c'),
    'crowded_args': ['30000', '64'],
  },
  {
    'name': 'scarcity',
    'slot': 'queue',
    'hosts': ['native'],
    'sources': exercise_sources + files('test_scarcity.c'),
    'link_args': wrapped,
  },
]
