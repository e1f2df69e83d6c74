#include "support.h"

#include <stdio.h>
#include <string.h>

tl_task_id register_spec(tl_runtime *runtime, tl_task_spec spec)
{
    tl_task_id task = 0;
    CHECK_OK(tl_task_register(runtime, &spec, &task));
    CHECK(task != 0);
    return task;
}

tl_task_id register_function(tl_runtime *runtime, tl_function function, void *argument)
{
    return register_spec(runtime, (tl_task_spec){.function = function, .argument = argument});
}

tl_task_id register_with_key(tl_runtime *runtime, tl_function function, void *argument,
                             uint64_t key)
{
    return register_spec(
        runtime,
        (tl_task_spec){.function = function, .argument = argument, .keys = &key, .key_count = 1});
}

void request_options(tl_runtime *runtime, tl_task_id task, tl_request_options options)
{
    CHECK_OK(tl_task_request_with(runtime, task, &options, NULL));
}

tl_request *request_handle(tl_runtime *runtime, tl_task_id task, tl_request_options options)
{
    tl_request *request = NULL;
    CHECK_OK(tl_task_request_with(runtime, task, &options, &request));
    return request;
}

void request_times(tl_runtime *runtime, tl_task_id task, int count)
{
    for (int index = 0; index < count; index++) {
        CHECK_OK(tl_task_request(runtime, task));
    }
}

int finish_request(tl_request *request)
{
    int result = tl_request_wait(request);
    tl_request_release(request);
    return result;
}

tl_history history_of(tl_runtime *runtime, tl_task_id task)
{
    tl_history history;
    CHECK_OK(tl_task_history(runtime, task, &history));
    return history;
}

void settle(tl_runtime *runtime)
{
    CHECK_OK(tl_runtime_wait_idle(runtime, TL_FOREVER));
}

diary the_diary;

void clear_diary(void)
{
    memset(the_diary.letters, 0, sizeof the_diary.letters);
    the_diary.count = 0;
}

int write_letter(void *letter)
{
    int place = the_diary.count++;
    CHECK_THAT(place, <, DIARY_LENGTH);
    the_diary.letters[place] = (char)(intptr_t)letter;
    the_diary.times_ns[place] = tl_now_ns();
    return 0;
}

tl_task_id register_letter(tl_runtime *runtime, char letter, tl_attributes attributes)
{
    return register_spec(runtime, (tl_task_spec){.function = write_letter,
                                                 .argument = AS_POINTER(letter),
                                                 .attributes = attributes});
}

bool diary_reads(const char *expected)
{
    bool agrees = strcmp(the_diary.letters, expected) == 0;
    if (!agrees) {
        (void)fprintf(stderr, "the diary reads \"%s\"\n", the_diary.letters);
    }
    return agrees;
}

int count_run(void *self)
{
    return count_up(&((ends *)self)->runs);
}

void count_cancellation(void *self)
{
    count_up(&((ends *)self)->cancellations);
}

tl_task_spec counting_spec(ends *self)
{
    return (tl_task_spec){.function = count_run, .argument = self, .cancelled = count_cancellation};
}
