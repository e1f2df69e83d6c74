/* The native host's CPUs: the affinity mask, the cgroup's quota, and the sockets. */
#include "topology.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tasklab/host.h>

/* Room for 8,192 CPUs, the most that Linux is built for. */
typedef struct cpu_mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
} cpu_mask;

static unsigned read_mask(pid_t thread, cpu_mask *mask)
{
    if (sched_getaffinity(thread, sizeof *mask, mask->sets) != 0) {
        return 0;
    }
    return (unsigned)CPU_COUNT_S(sizeof *mask, mask->sets);
}

/* The system's number for one of the process's CPUs. It goes by the first thread's mask, since the
 * caller may be pinned already. */
static size_t system_cpu(unsigned cpu)
{
    cpu_mask mask;
    unsigned count = read_mask(getpid(), &mask);
    unsigned to_skip = count > 0 ? cpu % count : 0;
    size_t number = 0;
    while (count > 0 && (!CPU_ISSET_S(number, sizeof mask, mask.sets) || to_skip-- > 0)) {
        number++;
    }
    return number;
}

static _Thread_local bool is_pinned;

void tl_host_pin(unsigned cpu)
{
    is_pinned = true;
    cpu_mask mask;
    CPU_ZERO_S(sizeof mask, mask.sets);
    size_t number = system_cpu(cpu);
    CPU_SET_S(number, sizeof mask, mask.sets);
    (void)sched_setaffinity(0, sizeof mask, mask.sets); /* Unpinned is slower, never wrong. */
}

void tl__withhold_pin(pthread_attr_t *attributes)
{
    cpu_mask mask;
    if (is_pinned && read_mask(getpid(), &mask) > 0) {
        (void)pthread_attr_setaffinity_np(attributes, sizeof mask, mask.sets);
    }
}

/* Reads up to two numbers from a small file. What is missing, or a word such as "max", gives 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2])
{
    char path[PATH_MAX + 64];
    char text[64] = "";
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file != NULL) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
    }
    char *rest = NULL;
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static long long socket_of(size_t number)
{
    char folder[64];
    long long package[2];
    (void)snprintf(folder, sizeof folder, "/sys/devices/system/cpu/cpu%zu/topology", number);
    read_numbers(folder, "physical_package_id", package);
    return package[0];
}

unsigned tl_host_distance(unsigned cpu, unsigned other)
{
    size_t first = system_cpu(cpu);
    size_t second = system_cpu(other);
    if (first == second) {
        return 0;
    }
    return socket_of(first) == socket_of(second) ? 1 : 2;
}

static unsigned quota_in(const char *folder, bool is_unified)
{
    long long quota[2];
    read_numbers(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
    long long period[2] = {quota[1]};
    if (!is_unified) {
        read_numbers(folder, "cpu.cfs_period_us", period);
    }
    if (quota[0] <= 0 || period[0] <= 0) {
        return UINT_MAX;
    }
    long long cpus = (quota[0] - 1) / period[0] + 1;
    return cpus < UINT_MAX ? (unsigned)cpus : UINT_MAX;
}

/* Walks up to the mount point, which in a container often is the process's own group. */
static unsigned quota_above(const char *root, const char *group, bool is_unified)
{
    char folder[PATH_MAX];
    int mount_length =
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, is_unified ? "" : "/cpu");
    if (mount_length < 0 || (size_t)mount_length + strlen(group) >= sizeof folder) {
        return UINT_MAX;
    }
    memcpy(folder + mount_length, group, strlen(group) + 1);
    unsigned least = UINT_MAX;
    for (;;) {
        unsigned cpus = quota_in(folder, is_unified);
        least = cpus < least ? cpus : least;
        char *slash = strrchr(folder + mount_length, '/');
        if (slash == NULL) {
            return least;
        }
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers)
{
    while (controllers != NULL) {
        if (strcmp(strsep(&controllers, ","), "cpu") == 0) {
            return true;
        }
    }
    return false;
}

unsigned tl__cgroup_cpus(const char *root)
{
    char line[PATH_MAX];
    (void)snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (file == NULL) {
        return UINT_MAX;
    }
    unsigned least = UINT_MAX;
    /* Each line is number:controllers:path, with no controllers in the unified hierarchy. */
    while (fgets(line, sizeof line, file) != NULL) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        bool is_unified = group != NULL && *controllers == '\0';
        if (is_unified || (group != NULL && lists_cpu(controllers))) {
            unsigned cpus = quota_above(root, group, is_unified);
            least = cpus < least ? cpus : least;
        }
    }
    (void)fclose(file);
    return least;
}

unsigned tl_host_cpu_count(void)
{
    cpu_mask mask;
    unsigned allowed = read_mask(0, &mask);
    unsigned quota = tl__cgroup_cpus("");
    unsigned count = allowed < quota ? allowed : quota;
    return count > 0 ? count : 1;
}
