/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/channel.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_vkiscnums.h"

#include "base/names.h"
#include "base/options.h"
#include "valgrind/core.h"

static Int channel = -1;
static Bool carries_log;
static UInt births;

void channel_start(void)
{
    if (options.channel < 0) {
        return;
    }
    for (Word i = 0; i < array_size(VG_(args_for_valgrind)); i++) {
        const HChar *option = list_at(VG_(args_for_valgrind), i);

        if (starts_with(option, "--log-")) {
            carries_log = VG_STREQ(option, name_printf("--log-fd=%lld", options.channel));
        }
    }
    channel = core_hide_descriptor((Int)options.channel);
    if (channel < 0) {
        options_refuse("--tcgprof-channel",
                       "Valgrind has no descriptor to spare. Raise ulimit -n.");
    }
}

Bool channel_is_open(void)
{
    return channel >= 0;
}

static Long send(const HChar *kind, const HChar *process, const void *text, SizeT size)
{
    const HChar *start = name_printf("%s %s ", kind, process);
    struct vki_iovec parts[] = {{"", 1}, {(void *)start, VG_(strlen)(start)}, {(void *)text, size}};
    Long result = channel_is_open() ? -VKI_EINTR : 0;

    while (result == -VKI_EINTR) {
        result = core_syscall(__NR_writev, channel, (UWord)parts, COUNT_OF(parts), 0, 0, 0);
    }
    return MIN(result, 0);
}

Long channel_send(const HChar *kind, const void *text, SizeT size)
{
    return send(kind, options.process_id, text, size);
}

static const HChar *offspring(UInt number)
{
    return name_printf("%s.%u", options.process_id, number);
}

void channel_announce(const HChar *kind, const HChar *program_name)
{
    send(kind, offspring(++births), program_name, VG_(strlen)(program_name));
}

void channel_forked_child(void)
{
    options.process_id = offspring(births + 1);
    births = 0;
}

void channel_hand_down(void)
{
    if (!channel_is_open()) {
        return;
    }
    core_keep_across_exec(channel);
    options_pass_on(name_printf("--tcgprof-channel=%d", channel));
    options_pass_on(name_printf("--tcgprof-process=%s", offspring(births)));
    if (carries_log) {
        options_pass_on(name_printf("--log-fd=%d", channel));
    }
}
