# A machine's profile, written by tasklab calibrate.
version: 1
base: generic
summary: "AMD EPYC, under Linux 7.3.0-fc-v793 x86_64"
costs: measured
calibrated_cores: 2

cores: 2
cores_per_socket: 0  # 0 keeps any number in one socket
smt: 1

# Each figure is the median of up to 21 rounds, half of which lay in the range beside it.
owned_line_ns: 1           # 1 to 1              a load from this core's cache
atomic_ns: 4               # 4 to 4              extra, for a read-modify-write
near_line_ns: 26           # 26 to 26            a cache line from this socket
system_call_ns: 190        # 188 to 193          a futex call that wakes nobody
wake_call_ns: 6777         # 6740 to 6816        extra, to wake a thread on another core
wake_latency_ns: 15609     # 15487 to 15698      until that thread runs
deep_wake_ns: 2033         # 1793 to 2668        extra, on a core that has long been idle
deep_idle_ns: 999734       # 804154 to 1165118   how long that is
sleep_call_ns: 7567        # 7532 to 7873        CPU time to start a timed sleep
timer_latency_ns: 17191    # 17051 to 17291      how late it ends on an idle core
timer_interrupt_ns: 12539  # 12303 to 12721      CPU time to end it on a busy one
wake_preemption: 1         # 1 to 1              1 if a thread that wakes takes a busy core
context_switch_ns: 1272    # 1262 to 1284        from one thread to another
time_slice_ns: 4019325     # 4018304 to 4022710  a turn on a core that others want
clock_ns: 22               # 22 to 22            reading the clock
allocation_ns: 3           # 3 to 3              an allocation, or a free
task_ns: 113               # 108 to 122          plain instructions to queue and choose a task
player_ns: 64              # 63 to 64            the player's, for each task of a measured run

# What the runtime takes a wake-up to cost, whatever it does cost.
wake_estimate_ns: 20000

# Not to be measured here, and so assumed as on generic:
#   sibling_line_ns
#   far_line_ns
#   smt_speed_percent
