test(
  'input',
  executable('test_input', 'test_input.c', dependencies: loading_dep),
  suite: 'readers',
)

test(
  'readers',
  executable(
    'test_readers',
    'test_csv.c',
    'test_graphs.c',
    'test_ninja.c',
    'test_properties.c',
    'test_public.c',
    'test_readers.c',
    'test_recording.c',
    'test_scenario.c',
    'test_wfformat.c',
    c_args: [
      '-DDOCS="@0@"'.format(meson.project_source_root() / 'docs'),
      '-DPUBLIC_WORKLOADS="@0@"'.format(public_workloads),
    ],
    dependencies: loading_dep,
  ),
  suite: 'readers',
  timeout: 120,
)

# Built on request, with clang. It compiles the readers again, so that the fuzzer sees their branches.
if cc.get_id() == 'clang' and get_option('b_sanitize') == 'none'
  fuzzer_args = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
  executable(
    'fuzz_readers',
    'fuzz.c',
    input_sources,
    reader_sources,
    c_args: fuzzer_args,
    link_args: fuzzer_args,
    dependencies: workload_dep,
    build_by_default: false,
  )
endif
