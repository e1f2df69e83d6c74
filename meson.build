project(
  'tasklab',
  'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: [
    'c_std=gnu11',
    'buildtype=debugoptimized',
    'warning_level=2',
    'pkgconfig.relocatable=true',
  ],
)

cc = meson.get_compiler('c')

# Fused multiply-adds round differently, and a simulation must give the same bytes on every CPU.
common_args = ['-D_GNU_SOURCE', '-ffp-contract=off']
add_project_arguments(common_args, language: 'c')

# For all but the tests.
strict_args = cc.get_supported_arguments(
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

root_include = include_directories('.')
runtime_include = include_directories('runtime/include')
simulated_args = ['-DTL_SIMULATED']

with_coroutines = get_option('coroutines')
harness = get_option('harness').disable_auto_if(meson.is_subproject())
with_harness = harness.require(with_coroutines, error_message: 'the harness needs coroutines').allowed()

# A parent project links the library into its own programs, and has no use for our files.
installs = with_harness or not meson.is_subproject()

# The core and the strategies are compiled once for each host.
host_args = {'native': []}
host_prefixes = {'native': 'tasklab-', 'simulated': 'tasklab-simulated-'}
if with_harness
  host_args += {'simulated': simulated_args}
endif

subdir('strategies')
subdir('runtime')

if with_harness
  subdir('sim')
  subdir('bench')
  subdir('docs/man')
  cmocka_dep = dependency('cmocka', required: get_option('tests'))
  if cmocka_dep.found()
    subdir('tests')
  endif
endif
