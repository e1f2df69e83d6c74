/* What the native topology offers beyond <tasklab/host.h>. */
#ifndef TASKLAB_HOST_TOPOLOGY_H
#define TASKLAB_HOST_TOPOLOGY_H

#include <pthread.h>

/* Keeps a new thread from inheriting the one CPU that tl_host_pin() gave its starter. */
void tl__withhold_pin(pthread_attr_t *attributes);

/* The tightest CPU quota on the process's cgroup and its ancestors, rounded up, or UINT_MAX for
 * none. `root` goes in front of /proc and /sys, for the tests. */
unsigned tl__cgroup_cpus(const char *root);

#endif
