# The check runner. The core and the strategies are compiled with ThreadSanitizer's instrumentation
# but linked to hooks.c instead of its library, so no real sanitizer can be in the same program.
check_options = ['b_sanitize=none', 'b_lto=false', 'b_coverage=false', 'optimization=2', 'debug=true']

# A step is reported by its return address. addr2line 2.40 names the wrong files in DWARF 5.
check_place_args = ['-O2', '-gdwarf-4', '-fno-optimize-sibling-calls', '-fno-pie']

# The stage looks inside the runtime, so the two are compiled with the same definitions.
check_defines = simulated_args + ['-DTL_SIM_ALWAYS_OBSERVED']

# So small that a handful of tasks fills, grows and reuses each buffer.
check_defines += [
  '-DTL__BLOCK_BYTES=256',
  '-DTL__CHUNK_NODES=4',
  '-DTL__CREDIT_AFTER=1',
  '-DTL__GUESTS=2',
  '-DTL__MOST_FREE_BLOCKS=1',
  '-DTL__MOST_IDLE_STACKS=1',
  '-DTL__PATIENCE=1',
  '-DTL__READY_AT_ONCE=2',
  '-DTL__ROSTERS=2',
  '-DTL__RUNS_PER_SAMPLE=2',
  '-DTL__WAIT_LISTS=2',
  '-DTL_LANES=2',
  '-DTL_MAP_FEW=4',
  '-DTL_HEAP_FIRST_CAPACITY=2',
]

check_args = check_defines + check_place_args + ['-fsanitize=thread', '-U_FORTIFY_SOURCE']
if cc.get_id() == 'gcc'
  check_args += ['--param=tsan-instrument-func-entry-exit=0', '-Wno-tsan']
else
  check_args += ['-fno-sanitize-thread-func-entry-exit']
endif
foreach name : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'posix_memalign', 'free', 'memcpy', 'memmove', 'memset']
  check_args += '-D@0@=tl_check_@0@'.format(name)
endforeach
check_args += ['-Dtl__stack_create=tl_check_stack_create', '-Dtl__stack_destroy=tl_check_stack_destroy']

check_core_lib = static_library(
  'tasklab-check-core',
  core_sources,
  c_args: strict_args + check_args,
  include_directories: runtime_include,
  override_options: check_options,
  pic: false,
)

check_settings = {
  'c_args': strict_args + check_place_args + check_defines,
  'include_directories': [root_include, runtime_include],
  'override_options': check_options,
  'pic': false,
}

check_host_lib = static_library(
  'tasklab-check-host',
  files('atomics.c', 'heap.c', 'hooks.c', 'races.c', 'run.c', 'scheduler.c', 'stacks.c', 'threads.c'),
  context_sources,
  kwargs: check_settings,
)

check_runner_lib = static_library(
  'tasklab-check',
  files(
    'explain.c',
    'inspect.c',
    'main.c',
    'probe.c',
    'rival.c',
    'scenarios/bare_queue.c',
    'scenarios/cast.c',
    'scenarios/coroutines.c',
    'scenarios/forked.c',
    'scenarios/futures.c',
    'scenarios/keys.c',
    'scenarios/links.c',
    'scenarios/locks.c',
    'scenarios/ordered.c',
    'scenarios/posts.c',
    'scenarios/requests.c',
    'scenarios/spawned.c',
    'scenarios/table.c',
    'scenarios/trees.c',
    'search.c',
    'stage.c',
  ),
  dependencies: dependency('jansson'),
  kwargs: check_settings,
)

check_runner_kind = {
  'compile_flags': ['-std=' + get_option('c_std')] + common_args + check_args + ['-DTL_SIM_IN_STRATEGY'],
  'libraries': [check_runner_lib, check_core_lib, check_host_lib],
  'link_flags': ['-no-pie', '-ljansson', '-lm'] + context_link_args,
}

# For scripts/mutate.
static_library('tasklab-check-mutant', 'mutation/mutant.c', kwargs: check_settings)

# The command compiles these when asked. Here the compiler only sees that they keep up with their slots.
broken_strategies = files(
  'broken/check-outside-lock.c',
  'broken/deque-without-fence.c',
  'broken/lock-inversion.c',
  'broken/lost-wake-up.c',
  'broken/overlapping-steal.c',
  'broken/private-slot.c',
  'broken/reused-id.c',
)
static_library(
  'tasklab-broken',
  broken_strategies,
  c_args: strategy_args + ['-Wno-missing-prototypes'],
  include_directories: [runtime_include, strategy_include],
)
install_data(broken_strategies, install_dir: get_option('datadir') / 'tasklab' / 'broken')
