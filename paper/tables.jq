# The paper's tables, and the lists and values that its text shares with them.
include "data";
include "format";

def flagged(show): show + if is_saturated then "†" else "" end;

# Of a case: a strategy's figure. Bold marks those that the report ranks first.
def ranked($strategy; show):
  row($strategy) | if .rank == 1 then "**\(flagged(show))**" else flagged(show) end;

def spread(show): "\(.value | show) ±\((.high - .value) / .value | 100 * . | decimals(0))%";

def slots_table:
  [["`queue`", "`hybrid`, `fifo`, `heap`, `steal`, `multiqueue`, `partitioned`, `two-choices`"],
   ["`registry`", "`sharded`, `mutex`, `rwlock`"],
   ["`blocked`", "`park`, `scan`"],
   ["`priority`", "`aging`, `static`, `product`, `feedback`, `deadline`, `critical-path`, `shortest`"],
   ["`tuner`", "`fixed`, `trial`, `climb`, `demand`"],
   ["`idle`", "`adaptive`, `block`, `spin`"]]
  | table("slots"; "The slots and their strategies. The first of each is the default."; 2; ["Slot", "Strategies"]);

def crossover_table:
  def cell: (ratio("fifo"; "steal"; throughput) | decimals(2)) as $ratio
    | if row("fifo").rank == 1 then "**\($ratio)**" else $ratio end;
  [2, 4, 8, 16, 32, 64] as $cores
  | [("250ns", "1us", "4us", "16us", "64us") as $mean
     | [($mean | size), (case("forks"; {$mean, cores: $cores[]}) | cell),
        first((cases("forks-measured")[] | select(place.mean == $mean) | cell), "")]]
  | table("crossover";
          "Throughput of `fifo` over that of `steal`, simulated and measured. Bold: `fifo` is not clearly behind.";
          1; ["Mean task", "Simulated: 2 cores", $cores[1:][], "Measured: 2 cores"]);

def registry_table:
  [cases("lookups-measured")[]
   | [(place | .submitters, (if .churn == "0" then "reads only" else "with writes" end)),
      ranked("sharded", "rwlock", "mutex"; .throughput_per_s | spread(rate))]]
  | table("registry"; "Requests per second with 256 reads each, measured on two cores. Bold: first, or not clearly behind.";
          2; ["Threads", "Mix", "`sharded`", "`rwlock`", "`mutex`"]);

def formulas_table:
  def figures_of($experiment; $formula):
    case($experiment; {}) | row($formula)
    | (class_wait("control", "query", "batch") / 1e6 | if . < 1 then decimals(2) else figures(2) end),
      (missed | percent);
  [(["static", "`static`"], [slow_aging, "`aging`, 100 ms a level"], [fast_aging, "`aging`, 2 ms a level"],
    (("deadline", "shortest", "feedback", "product") | [., code])) as [$formula, $name]
   | [$name, figures_of("busy", "overload"; $formula)]]
  | table("formulas";
          "The p99 wait of each class in ms, and the share of all deadlines missed, at a load of 0.95 (left) and 1.14 (right). Simulated on four cores.";
          1; ["Formula", "Control", "Query", "Batch", "Missed", "\\qquad Control", "Query", "Batch", "Missed"]);

def tuners_table:
  def load_name:
    (if .workload | startswith("phases") then "shifting"
     elif .workload | contains("block") then "blocking" else "computing" end)
    + (if .measure == "throughput" then ", throughput" else ", mean response" end);
  def rows($experiment; $mode):
    data($experiment).tuners | "\($mode), \(.cores) cores" as $where | .cases | to_entries[]
    | [(if .key == 0 then $where else "" end),
       (.value | load_name, (tuner("fixed").mean_threads | round),
        (tuner("trial", "climb", "demand") | "\(.beside_fixed | decimals(2)) (\(.mean_threads | round))"))];
  [rows("hindsight"; "Simulated"), "rule", rows("hindsight-measured"; "Measured")]
  | table("tuners";
          "How well each tuner does beside the best fixed size: 1 is as well, and less is worse. Its mean pool is in brackets.";
          2; ["", "Load, and what counts", "Best size", "`trial`", "`climb`", "`demand`"]);

def plays_table:
  [cases("plays")[]
   | [(place | ({permits: "Stages", stencil: "Stencil", cholesky: "Cholesky"}[.workload]), (.mean | size)),
      ranked("nodes", "permits", "futures"; .throughput_per_s | spread(rate))]]
  | table("plays"; "Tasks per second when one graph is run in three ways. Simulated on 16 cores. Bold: first, or not clearly behind.";
          2; ["Graph", "Mean task", "Nodes", "Permit chain", "Futures"]);

def presets_table:
  def show($metric): if $metric == "throughput_per_s" then throughput | rate else p99 | duration end;
  def rows($suffix; $title):
    . as $all | cases("presets" + $suffix) | to_entries[]
    | [if .key == 0 then $title else "" end]
      + (.value | .ranked_by as $metric | place.workload as $workload
         | [({permits: "stages", fib: "fork-join"}[$workload] // $workload),
            (if $metric == "throughput_per_s" then "throughput" else "p99 response" end),
            ranked("pool", "permits", "manager"; show($metric)),
            ($all | case("defaults" + $suffix; {$workload}).ranking[0] | flagged(show($metric)))]);
  [rows(""; "Simulated, 16 cores"), "rule", rows("-measured"; "Measured, 2 cores")]
  | table("presets"; "The presets, whole. Bold: first of the three, or not clearly behind. †: could not keep up.";
          3; ["", "Workload", "Ranked by", "`pool`", "`permits`", "`manager`", "Defaults"]);

def spinning_table:
  [cases("stream-measured")[]
   | [place.rate, (row("block", "adaptive", "spin") | "\(.response_p50_ns | spread(duration))", (busy_cores | decimals(2)))]]
  | table("spinning";
          "Median response, and the cores kept busy by the worker and the submitter together. Measured, with 10 µs tasks.";
          0; ["Requests/s", "`block`", "Cores", "`adaptive`", "Cores", "`spin`", "Cores"]);

def allocator_table:
  [cases("allocator-measured")[]
   | [{fib: "Fork-join", wavefront: "A graph, built beforehand", requests: "Tasks from an outside thread",
       registry: "Registering and removing tasks"}[place.workload],
      ranked("system", "jemalloc"; .throughput_per_s | spread(rate)), (ratio("jemalloc"; "system"; throughput) | times)]]
  | table("allocator"; "Empty tasks per second on one worker, measured. Bold: first, or not clearly behind.";
          1; ["Workload", "glibc", "jemalloc", "Gain"]);

def criteria_table:
  [data("machine-measured").measured.criteria[]
   | [(.text | gsub(" us"; " µs")), .count, (.figure // "untested" | if type == "number" then percent else . end),
      (if .at_most then "at most \(100 * .at_most | round)%" else "at least \(100 * .at_least | round)%" end),
      (if .held then "held" else "**missed**" end)]]
  | table("criteria"; "The calibrated simulator against measurements on two cores."; 1;
          ["Criterion", "Of", "Found", "Wanted", ""]);

def speedup: {value: .speedup, low: .speedup_low, high: .speedup_high};
def cost_of($library): first(.libraries[] | select(.library == $library)).median;

def library_name:
  {glib: "GLib", onetbb: "oneTBB", taskflow: "Taskflow", simgrid: "SimGrid", libgomp: "OpenMP", libomp: "OpenMP"}[.] // .;

def shape_summary:
  {fib: "Recursive forks", flat: "Tasks from outside", chain: "A chain, built and run", wavefront: "A grid, built and run",
   rerun: "That grid, run again", priority: "Prioritised tasks", exclusive: "Tasks with keys", loop: "A whole empty loop",
   tree: "A lopsided tree", random: "A random graph", submitters: "Four submitters", bodies: "Tasks of mixed sizes",
   stencil: "Smallest efficient task", wake: "Latency from idle", memory: "Memory per node", fifo: "`flat` under `fifo`"}[.]
  // "Simulating a task";

def peers_table:
  def show($measure): if $measure == "bytes_per_node" then "\(round) B" else duration end;
  [raced[] | .measure as $measure
   | [(.shape | code, shape_summary), (.best_peer | library_name), (cost_of("tasklab", .best_peer) | show($measure)),
      (speedup | with_interval(bare_ratio)),
      (.target | if . == null then "", "" else
         (if .speedup then .speedup * 100 | round / 100 | "\(.)×" else .limit | show($measure) end),
         (.verdict | if . == "missed" then "**missed**" else sub("aim "; "") end) end)]]
  | table("peers";
          "Measured on two cores against the best peer for each shape. Times are for one task, unless the row says otherwise.";
          3; ["Shape", "", "Best peer", "tasklab", "Peer", "Speed-up", "Target", ""]);
