calibrate_dependencies = [experiment_dep, report_dep, dependency('hwloc')]

calibrate_dep = declare_dependency(
  link_with: static_library(
    'calibrate',
    files(
      '../../runtime/host/native_compute.c',
      'calibration.c',
      'draft.c',
      'figures.c',
      'layout.c',
      'probe_kernel.c',
      'probe_memory.c',
      'probe_threads.c',
      'profile.c',
      'residue.c',
    ),
    c_args: strict_args,
    dependencies: calibrate_dependencies,
  ),
  dependencies: calibrate_dependencies,
)
