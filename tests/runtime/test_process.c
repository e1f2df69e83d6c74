/* The runtime as a guest in a real process. */
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/host/topology.h"
#include "tests/support/hosted.h"
#include "tests/support/remove.h"

static int inspect_own_thread(void *unused)
{
    (void)unused;
    char name[16];
    CHECK_OK(pthread_getname_np(pthread_self(), name, sizeof name));
    CHECK_OK(strcmp(name, "tasklab-worker"));

    sigset_t blocked;
    CHECK_OK(pthread_sigmask(SIG_BLOCK, NULL, &blocked));
    CHECK(sigismember(&blocked, SIGINT) && sigismember(&blocked, SIGTERM));
    CHECK(!sigismember(&blocked, SIGSEGV));

    cpu_set_t cpus;
    CHECK_OK(sched_getaffinity(0, sizeof cpus, &cpus));
    CHECK_EQUAL(CPU_COUNT(&cpus), 1);

    pthread_attr_t attributes;
    size_t stack_bytes = 0;
    CHECK_OK(pthread_getattr_np(pthread_self(), &attributes));
    CHECK_OK(pthread_attr_getstacksize(&attributes, &stack_bytes));
    CHECK_OK(pthread_attr_destroy(&attributes));
    CHECK_THAT(stack_bytes, >=, 40 << 20);
    return 0;
}

static void workers_are_named_pinned_and_deaf_to_signals(void)
{
    tl_runtime *runtime =
        start_runtime_with((tl_options){.threads = 2, .pin = true, .stack_bytes = 40 << 20});
    CHECK_OK(tl_run(runtime, inspect_own_thread, NULL));
    sigset_t blocked;
    CHECK_OK(pthread_sigmask(SIG_BLOCK, NULL, &blocked));
    CHECK(!sigismember(&blocked, SIGTERM));
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void read_own_cpus(void *cpus)
{
    CHECK_OK(sched_getaffinity(0, sizeof(cpu_set_t), cpus));
}

static int read_cpus_of_new_thread(void *cpus)
{
    tl_host_thread_join(start_thread(read_own_cpus, cpus, true));
    return 0;
}

/* The timer's thread is started so, by the first task that needs it. */
static void a_pinned_worker_does_not_pass_its_pin_on(void)
{
    cpu_set_t all;
    cpu_set_t inherited;
    read_own_cpus(&all);
    tl_runtime *runtime = start_runtime_with((tl_options){.threads = 1, .pin = true});
    CHECK_OK(tl_run(runtime, read_cpus_of_new_thread, &inherited));
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK(CPU_EQUAL(&all, &inherited));
}

static void no_signal_handler_is_installed(void)
{
    struct sigaction before[NSIG] = {0};
    for (int number = 1; number < NSIG; number++) {
        (void)sigaction(number, NULL, &before[number]); /* libc keeps a few numbers to itself. */
    }
    tl_runtime *runtime = start_runtime(2);
    tl_future *delay = NULL;
    CHECK_OK(tl_delay(&delay, runtime, 1));
    CHECK_OK(tl_sync_wait(delay, NULL));
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now = {0};
        (void)sigaction(number, NULL, &now);
        CHECK(now.sa_handler == before[number].sa_handler);
    }
    CHECK_OK(tl_runtime_destroy(runtime));
}

static int read_below_own_stack(void *stack_bytes, tl_value *value)
{
    const volatile char *frame = __builtin_frame_address(0);
    value->integer = *(const volatile unsigned char *)(frame - (intptr_t)stack_bytes);
    return 0;
}

static void a_coroutines_stack_ends_in_a_guard(void)
{
    enum {
        STACK_BYTES = 64 << 10
    };
    pid_t child = fork();
    if (child == 0) {
        CHECK(signal(SIGSEGV, SIG_DFL) != SIG_ERR);
        CHECK_OK(setrlimit(RLIMIT_CORE, &(struct rlimit){0}));
        tl_runtime *runtime =
            start_runtime_with((tl_options){.threads = 1, .coroutine_stack_bytes = STACK_BYTES});
        CHECK_OK(tl_coroutine_start(NULL, runtime, read_below_own_stack, AS_POINTER(STACK_BYTES)));
        _exit(tl_runtime_destroy(runtime));
    }
    int status = 0;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

static void the_child_of_a_fork_gets_errors_and_the_parent_goes_on(void)
{
    tl_runtime *runtime = start_runtime(1);
    plug stopper;
    plug_worker(runtime, &stopper);
    tl_group group;
    tl_group_init(&group, runtime);
    CHECK_OK(tl_group_spawn(&group, return_argument, AS_POINTER(8)));

    tl_promise *promise = NULL;
    tl_future *future = NULL;
    tl_port *port = NULL;
    CHECK_OK(tl_promise_create(&promise, &future, runtime));
    CHECK_OK(tl_port_create(&port));

    pid_t child = fork();
    if (child == 0) {
        CHECK_EQUAL(tl_spawn(runtime, return_argument, NULL), TL_EFORKED);
        CHECK_EQUAL(tl_promise_reject(promise, 9), TL_EFORKED);
        CHECK_EQUAL(tl_sync_wait(future, NULL), TL_EFORKED);
        CHECK_EQUAL(tl_port_run(port), TL_EFORKED);
        CHECK_EQUAL(tl_group_wait(&group), TL_EFORKED);
        CHECK_EQUAL(tl_runtime_resize(runtime, 1), TL_EFORKED);
        CHECK_EQUAL(tl_runtime_drain(runtime, TL_FOREVER), TL_EFORKED);
        CHECK_EQUAL(tl_runtime_destroy(runtime), TL_EFORKED);
        _exit(0);
    }
    int status = -1;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK_OK(status);
    gate_open(&stopper.release);
    CHECK_EQUAL(tl_group_wait(&group), 8);
    CHECK_OK(tl_promise_reject(promise, 9));
    CHECK_EQUAL(tl_sync_wait(future, NULL), 9);
    CHECK_OK(tl_port_destroy(port));
    CHECK_OK(tl_runtime_destroy(runtime));
}

static void the_default_size_follows_the_affinity_mask(void)
{
    cpu_set_t before;
    CHECK_OK(sched_getaffinity(0, sizeof before, &before));
    tl_host_pin(0);
    tl_runtime *runtime = start_runtime(0);
    CHECK_EQUAL(tl_runtime_threads(runtime), 1);
    CHECK_OK(tl_runtime_destroy(runtime));
    CHECK_OK(sched_setaffinity(0, sizeof before, &before));
}

static void write_under(const char *root, const char *name, const char *text)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    CHECK(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void a_quota_is_rounded_up_and_the_tightest_counts(void)
{
    char root[] = "cgroup-XXXXXX";
    CHECK(mkdtemp(root) != NULL);
    CHECK_EQUAL(tl__cgroup_cpus(root), UINT_MAX);

    write_under(root, "proc/self/cgroup", "0::/pod/box\n");
    write_under(root, "sys/fs/cgroup/pod/box/cpu.max", "max 100000\n");
    CHECK_EQUAL(tl__cgroup_cpus(root), UINT_MAX);
    write_under(root, "sys/fs/cgroup/pod/box/cpu.max", "800000 100000\n");
    CHECK_EQUAL(tl__cgroup_cpus(root), 8);
    write_under(root, "sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
    CHECK_EQUAL(tl__cgroup_cpus(root), 2);
    write_under(root, "sys/fs/cgroup/cpu.max", "1000 100000\n");
    CHECK_EQUAL(tl__cgroup_cpus(root), 1);

    write_under(root, "proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/not/mounted/here\n");
    write_under(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    write_under(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    CHECK_EQUAL(tl__cgroup_cpus(root), UINT_MAX);
    write_under(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "250000\n");
    CHECK_EQUAL(tl__cgroup_cpus(root), 3);
    CHECK_OK(remove_tree(root));
}

static void every_code_has_its_own_text(void)
{
    for (int code = TL_EINVAL; code >= TL_EEND; code--) {
        CHECK(strcmp(tl_strerror(code), tl_strerror(code - 1)) != 0);
        CHECK(strcmp(tl_strerror(code), tl_strerror(1)) != 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_HOSTS(workers_are_named_pinned_and_deaf_to_signals),
        ON_BOTH_HOSTS(a_pinned_worker_does_not_pass_its_pin_on),
        ON_BOTH_HOSTS(no_signal_handler_is_installed),
        ON_BOTH_HOSTS(a_coroutines_stack_ends_in_a_guard),
        ON_BOTH_HOSTS(the_child_of_a_fork_gets_errors_and_the_parent_goes_on),
        ON_BOTH_HOSTS(the_default_size_follows_the_affinity_mask),
        ON_BOTH_HOSTS(a_quota_is_rounded_up_and_the_tightest_counts),
        ON_BOTH_HOSTS(every_code_has_its_own_text),
    };
    return cmocka_run_group_tests_name("process", tests, NULL, NULL);
}
