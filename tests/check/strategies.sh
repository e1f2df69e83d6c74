#!/usr/bin/env bash
# The search copes with a user's strategy that keeps static state, or uses <stdatomic.h> directly.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

# A fault that comes only once in a process is still a fault, though no seed replays it.
write_queue once.c 'static tl_tally pops;
    tl_tally_add(&pops, 1);
    if (tl_tally_read(&pops) == 3000) { abort(); }'
exits 1 check --queue once.c --json
holds '.verdict == "crash" and (.steps | length) > 0'
says 'the replay differs'

# Updates that the host does not offer give the right values.
write_queue updates.c 'atomic_uint flags = 6;
    uint8_t mask = 6;
    __asm__ volatile("" : : "r"(&flags), "r"(&mask) : "memory");
    if (atomic_fetch_xor(&flags, 3) != 6 || flags != 5) { abort(); }
    if (__atomic_fetch_nand(&mask, 3, __ATOMIC_SEQ_CST) != 6 || mask != 253) { abort(); }'
works check --queue updates.c --interleavings 300
