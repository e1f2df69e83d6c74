# What both a runner and the command need.
protocol_lib = static_library(
  'tasklab-protocol',
  'protocol.c',
  c_args: strict_args,
  dependencies: workload_dep.partial_dependency(compile_args: true, includes: true),
)
protocol_dep = declare_dependency(link_with: protocol_lib, dependencies: workload_dep)

runner_sources = player_sources + files('main.c', 'result.c', 'strategies.c', 'timeline.c')

native_runner_sources = files('native.c', '../../runtime/host/native_compute.c')

# Each holds main(), and is linked with its host's core and one strategy for each slot.
runner_libs = {}
foreach host, own : {
  'native': [native_runner_sources, []],
  'simulated': [files('simulated.c'), simulated_args],
}
  runner_libs += {
    host: static_library(
      'tasklab-runner-' + host,
      runner_sources,
      own[0],
      c_args: strict_args + own[1],
      dependencies: workload_dep.partial_dependency(compile_args: true, includes: true),
    ),
  }
endforeach

# All of a simulated runner but its strategies. It is optimised as a whole here, once, so that
# linking a combination stays quick.
simulator_libs = [runner_libs['simulated'], core_libs['simulated'], machine_lib]
if is_variable('prelink_command')
  simulator_pieces = static_library(
    'tasklab-simulator-pieces',
    runner_sources + files('simulated.c') + workload_sources + core_sources + machine_sources,
    c_args: strict_args + simulated_args + lto_args,
    pic: false,
    dependencies: workload_dep.partial_dependency(compile_args: true, includes: true),
  )
  simulator_object = custom_target(
    input: simulator_pieces,
    output: 'simulator.o',
    command: prelink_command + common_args + '-fPIE',
  )
  simulator_libs = [static_library('tasklab-simulator', simulator_object)]
endif
