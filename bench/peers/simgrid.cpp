/* SimGrid, simulating a pool of 16 workers in the way that it runs fastest: one actor for each
 * host, sleep_for() in place of a computation, and no call to the kernel while work is waiting. */
#include <cmath>
#include <deque>
#include <functional>
#include <random>
#include <vector>

#include <simgrid/s4u.hpp>

#include "bench/micro/bounds.h"
#include "bench/micro/harness.h"

namespace s4u = simgrid::s4u;

constexpr uint32_t cores = BENCH_SIMULATED_CORES;
constexpr double mean_seconds = BENCH_SIMULATED_MEAN_US / 1e6;
constexpr double load = BENCH_SIMULATED_LOAD;

static std::vector<s4u::Host *> hosts; /* One more than the cores, for the arrivals. */

/* A process can have only one engine, and its platform cannot change. */
static s4u::Engine &engine()
{
    if (hosts.empty()) {
        xbt_log_control_set("root.thresh:warning");
        s4u::Engine::get_instance();
        s4u::NetZone *zone = s4u::create_full_zone("machine");
        for (uint32_t host = 0; host <= cores; host++) {
            hosts.push_back(zone->create_host("core" + std::to_string(host), 1e9)->seal());
        }
        zone->seal();
    }
    return *s4u::Engine::get_instance();
}

class pool
{
  public:
    explicit pool(uint32_t tasks) : left(tasks)
    {
    }

    void push(uint32_t task)
    {
        ready.push_back(task);
        if (sleepers > 0) {
            sleepers--;
            signal->release();
        }
    }

    double draw_seconds(double mean)
    {
        return mean * exponential(random);
    }

    /* Calls `ended` after each task, and returns when all have ended. */
    void simulate(const std::function<void(uint32_t)> &ended)
    {
        double start = s4u::Engine::get_clock();
        for (uint32_t core = 0; core < cores; core++) {
            s4u::Actor::create("worker", hosts[core], [&] { work(ended); });
        }
        engine().run();
        if ((s4u::Engine::get_clock() - start) * cores < 0.99 * work_seconds) {
            bench_fail("the simulated run was shorter than its work");
        }
    }

  private:
    void work(const std::function<void(uint32_t)> &ended)
    {
        while (left > 0) {
            if (ready.empty()) {
                sleepers++;
                signal->acquire();
                continue;
            }
            uint32_t task = ready.front();
            ready.pop_front();
            double seconds = draw_seconds(mean_seconds);
            work_seconds += seconds;
            s4u::this_actor::sleep_for(seconds);
            bench_task(task);
            left--;
            ended(task);
        }
        while (sleepers > 0) {
            sleepers--;
            signal->release();
        }
    }

    std::deque<uint32_t> ready;
    s4u::SemaphorePtr signal = s4u::Semaphore::create(0);
    uint32_t sleepers = 0;
    uint32_t left;
    double work_seconds = 0;
    std::mt19937_64 random;
    std::exponential_distribution<double> exponential;
};

/* Layers as wide as the machine; each task draws two parents from the layer before. */
static void layers(bench_run *run)
{
    engine();
    while (bench_next(run)) {
        std::vector<std::vector<uint32_t>> children(run->size);
        std::vector<int> parents_left(run->size, 2);
        pool workers(run->size);
        for (uint32_t task = 0; task < run->size; task++) {
            if (task < cores) {
                workers.push(task);
                continue;
            }
            for (uint32_t draw : {2 * task, 2 * task + 1}) {
                uint32_t parent = (task / cores - 1) * cores + (bench_scatter(draw) >> 16) % cores;
                children[parent].push_back(task);
            }
        }
        workers.simulate([&](uint32_t task) {
            for (uint32_t child : children[task]) {
                if (--parents_left[child] == 0) {
                    workers.push(child);
                }
            }
        });
        bench_stop(run);
    }
}

/* M/M/16. */
static void queue(bench_run *run)
{
    engine();
    while (bench_next(run)) {
        pool workers(run->size);
        s4u::Actor::create("arrivals", hosts[cores], [&] {
            for (uint32_t task = 0; task < run->size; task++) {
                s4u::this_actor::sleep_for(workers.draw_seconds(mean_seconds / cores / load));
                workers.push(task);
            }
        });
        workers.simulate([](uint32_t) {});
        bench_stop(run);
    }
}

int main(int argument_count, char **arguments)
{
    static const bench_offer offers[] = {{"sim-layers", layers}, {"sim-queue", queue}, {}};
    return bench_main(argument_count, arguments, offers);
}
