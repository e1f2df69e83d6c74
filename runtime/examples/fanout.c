/* A price service in an epoll loop. For each order on standard input, a line with a quantity, it
 * asks three suppliers at once, gives each a timeout, and prints the best offer that came in time.
 *
 * The loop never blocks on a request: results come back through a completion port.
 *
 *     printf '5\n500\n' | fanout
 */
#include <ctype.h>
#include <inttypes.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "must.h"

#define TIMEOUT_NS (500 * TL_MILLISECOND)

enum {
    SUPPLIERS = 3,
    NO_OFFER = -1,
    MOST_ITEMS = 1000000,
};

typedef struct supplier {
    int64_t unit_price;
    intptr_t stock; /* It stalls on an order for more. */
} supplier;

static const supplier suppliers[SUPPLIERS] = {{7, 10}, {9, 100}, {12, 1000}};

typedef struct service {
    tl_runtime *runtime;
    tl_port *port;
    intptr_t quantity; /* The digits read so far. */
} service;

static int open_orders;

/* ---- On the workers ---- */

static int state_price(void *price, tl_value *offer)
{
    offer->integer = (intptr_t)price;
    return 0;
}

/* Stands for a call over the network, for which a real service would use a promise. */
static tl_future *ask(tl_runtime *runtime, const supplier *whom, intptr_t quantity)
{
    tl_future *offer = NULL;
    must(tl_delay(&offer, runtime, quantity <= whom->stock ? TL_MILLISECOND : 60 * TL_SECOND));
    must(tl_then(&offer, offer, state_price, (void *)(intptr_t)(quantity * whom->unit_price)));
    return offer;
}

static int forgive_lateness(void *unused, int error, tl_value *offer)
{
    (void)unused;
    if (error != TL_ETIMEDOUT) {
        return error;
    }
    offer->integer = NO_OFFER;
    return 0;
}

static int choose_best(void *unused, tl_value *value)
{
    (void)unused;
    const tl_values *offers = value->pointer;
    int64_t best = NO_OFFER;
    for (size_t index = 0; index < offers->count; index++) {
        int64_t price = offers->items[index].integer;
        if (price != NO_OFFER && (best == NO_OFFER || price < best)) {
            best = price;
        }
    }
    tl_value_release(value);
    value->integer = best;
    return 0;
}

/* ---- On the loop's thread ---- */

static void answer(void *quantity, int error, tl_value best)
{
    must(error);
    if (best.integer == NO_OFFER) {
        printf("%" PRIdPTR ": no offer in time\n", (intptr_t)quantity);
    } else {
        printf("%" PRIdPTR ": %" PRId64 "\n", (intptr_t)quantity, best.integer);
    }
    open_orders--;
}

static void take_order(const service *self)
{
    tl_future *offers[SUPPLIERS];
    for (int index = 0; index < SUPPLIERS; index++) {
        tl_future *offer = ask(self->runtime, &suppliers[index], self->quantity);
        must(tl_with_timeout(&offer, offer, TIMEOUT_NS, NULL));
        must(tl_finally(&offers[index], offer, forgive_lateness, NULL));
    }
    tl_future *best = NULL;
    must(tl_when_all(&best, self->runtime, offers, SUPPLIERS));
    must(tl_then(&best, best, choose_best, NULL));
    must(tl_port_add(self->port, best, answer, (void *)self->quantity));
    open_orders++;
}

/* Returns false at the end of the input. */
static bool read_orders(service *self)
{
    unsigned char text[256];
    ssize_t count = read(STDIN_FILENO, text, sizeof text);
    for (ssize_t index = 0; index < count; index++) {
        if (text[index] == '\n') {
            take_order(self);
            self->quantity = 0;
        } else {
            must(isdigit(text[index]) && self->quantity < MOST_ITEMS ? 0 : TL_EINVAL);
            self->quantity = 10 * self->quantity + (text[index] - '0');
        }
    }
    if (count == 0 && self->quantity > 0) {
        take_order(self); /* The last line had no end. */
    }
    return count > 0;
}

static void change_watch(int poller, int operation, int descriptor)
{
    struct epoll_event event = {.events = EPOLLIN, .data.fd = descriptor};
    if (epoll_ctl(poller, operation, descriptor, &event) != 0) {
        perror("epoll, which needs a pipe or a terminal as the input");
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    service self = {0};
    must(tl_runtime_create(&self.runtime, NULL));
    must(tl_port_create(&self.port));
    int poller = epoll_create1(EPOLL_CLOEXEC);
    change_watch(poller, EPOLL_CTL_ADD, STDIN_FILENO);
    change_watch(poller, EPOLL_CTL_ADD, tl_port_descriptor(self.port));

    bool has_input = true;
    while (has_input || open_orders > 0) {
        struct epoll_event event;
        if (epoll_wait(poller, &event, 1, -1) != 1) {
            continue; /* A signal came. */
        }
        if (event.data.fd != STDIN_FILENO) {
            tl_port_run(self.port);
        } else if (!read_orders(&self)) {
            has_input = false;
            change_watch(poller, EPOLL_CTL_DEL, STDIN_FILENO);
        }
    }
    close(poller);
    must(tl_port_destroy(self.port));
    must(tl_runtime_destroy(self.runtime));
}
