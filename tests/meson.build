# Each part adds its suites of hosted tests (support/hosted.h) here, as
#   {'name': ..., 'sources': ..., 'slot': ...}
# A suite is linked on both hosts against every strategy of its slot, with the defaults in the others.
# Without a slot it is linked against the defaults alone. 'hosts' and 'with' (slot -> strategy) narrow
# and change that, and 'c_args' and 'link_args' add flags. 'slow': true also puts it in the suite of
# that name. On real threads each that is not slow also runs on one CPU, and those of the queue slot
# with 64 workers on two, with 'crowded_args' as their arguments.
hosted_suites = []

# Tests on the public workload files are skipped where that folder is absent.
public_workloads = meson.project_source_root() / '..' / 'shared' / 'workloads'

# For tests that write files and load them as workloads.
loading_dep = declare_dependency(
  link_with: static_library(
    'loading',
    'support/loading.c',
    'support/scratch.c',
    dependencies: [workload_dep, cmocka_dep],
  ),
  dependencies: [workload_dep, cmocka_dep],
)

subdir('runtime')
subdir('registered')
subdir('futures')
subdir('examples')
subdir('torture')
subdir('readers')
subdir('workload')
subdir('report')
subdir('theory')
subdir('cli')
subdir('check')
subdir('accuracy')
subdir('tune')
subdir('package')
subdir('bench')
subdir('docs')
subdir('results')

hosted_deps = {}
foreach host, args : host_args
  hosted_deps += {
    host: declare_dependency(
      compile_args: args,
      include_directories: [root_include, runtime_include, strategy_include],
      link_with: static_library(
        'hosted-' + host,
        'support/hosted.c',
        host == 'native' ? files('../runtime/host/native_compute.c') : [],
        c_args: args,
        include_directories: [root_include, runtime_include],
        dependencies: cmocka_dep,
      ),
      dependencies: [cmocka_dep, threads_dep, context_dep, host == 'native' ? [] : machine_dep],
    ),
  }
endforeach

on_cpus = find_program('support/on-cpus')

foreach suite : hosted_suites
  slot = suite.get('slot', '')
  foreach host : suite.get('hosts', host_args.keys())
    compiled = static_library(
      '-'.join(suite['name'], host),
      suite['sources'],
      c_args: suite.get('c_args', []),
      dependencies: hosted_deps[host].partial_dependency(compile_args: true, includes: true),
    )
    foreach varied : slot != '' ? strategies[slot] : ['default']
      linked = [core_libs[host]]
      foreach other, names : strategies
        chosen = other == slot ? varied : suite.get('with', {}).get(other, names[0])
        linked += strategy_libs[host / other / chosen]
      endforeach
      name = '-'.join(suite['name'], varied, host)
      program = executable(
        name,
        link_whole: compiled,
        link_with: linked,
        link_args: suite.get('link_args', []),
        dependencies: hosted_deps[host],
      )
      labels = [suite['name']] + (suite.get('slow', false) ? ['slow'] : [])
      test(name, program, suite: labels, timeout: 120)
      if host == 'native' and 'slow' not in labels
        test(name + '-one-cpu', on_cpus, args: ['1', program], suite: ['one-cpu', 'slow'], timeout: 120)
      endif
      if host == 'native' and slot == 'queue'
        test(
          name + '-crowded',
          on_cpus,
          args: ['2', program, suite.get('crowded_args', [])],
          env: {'TASKLAB_TEST_CROWDED': '1'},
          suite: ['crowded', 'slow'],
          timeout: 120,
        )
      endif
    endforeach
  endforeach
endforeach
