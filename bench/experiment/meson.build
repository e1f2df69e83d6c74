# The way from the installed command to the installed kit.
from_parts = (get_option('prefix') / get_option('bindir')).strip('/').split('/')
to_parts = (get_option('prefix') / get_option('libdir') / 'tasklab/kit').strip('/').split('/')
shared_parts = 0
foreach part : from_parts
  if part != to_parts.get(shared_parts, '')
    break
  endif
  shared_parts += 1
endforeach
installed_kit = '.'
foreach unused : range(shared_parts, from_parts.length())
  installed_kit = installed_kit / '..'
endforeach
foreach index : range(shared_parts, to_parts.length())
  installed_kit = installed_kit / to_parts[index]
endforeach

experiment_lib = static_library(
  'tasklab-experiment',
  files(
    'array_task.c',
    'cache.c',
    'catalogue.c',
    'choices.c',
    'configure.c',
    'custom.c',
    'definition.c',
    'execute.c',
    'experiment.c',
    'failure.c',
    'files.c',
    'folder.c',
    'here.c',
    'inputs.c',
    'job.c',
    'journal.c',
    'keys.c',
    'kit.c',
    'linker.c',
    'machines.c',
    'plan.c',
    'progress.c',
    'run.c',
    'slurm.c',
    'solo.c',
    'spreadsheet.c',
    'subject.c',
    'sweep.c',
    'vet.c',
  ),
  c_args: strict_args + ['-DTL_INSTALLED_KIT="@0@"'.format(installed_kit)],
  dependencies: workload_dep,
)

# Of the native host it takes the count of CPUs, and of the simulator the list of machines.
experiment_dep = declare_dependency(
  link_with: [experiment_lib, core_libs['native'], machine_lib],
  dependencies: [protocol_dep, threads_dep],
)
