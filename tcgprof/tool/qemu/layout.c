/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/layout.h"

#include "base/names.h"
#include "qemu/program.h"
#include "host/tcg.h"
#include "symbols/objects.h"
#include "valgrind/core.h"

/* Offsets in QEMU's struct TranslationBlock. In system mode, pc is at 0 if it is there at all. */
typedef struct {
    UChar address_bytes; /* sizeof pc */
    UChar user_pc;       /* the TB's first byte in user mode: pc, or from 8.1 itree.start */
    UChar cs_base;
    UChar flags;
    UChar size;   /* icount follows it */
    UChar tc_ptr; /* tc.size follows it */
    UShort gap;   /* from the header to the code: the struct's size, in whole lines of 64 bytes */
    Bool is_unicorn;
} Layout;

/* The first TB is tried against each in turn. A release that moves a field needs a new row. */
static const Layout layouts[] = {
    /* Up to 8.0, 64-bit guests. */
    {.address_bytes = 8, .cs_base = 8, .flags = 16, .size = 28, .tc_ptr = 32, .gap = 192},
    /* 7.2, 32-bit guests in user mode. */
    {.address_bytes = 4, .cs_base = 4, .flags = 8, .size = 20, .tc_ptr = 24, .gap = 128},
    /* Up to 8.0, other 32-bit guests; and 7.2 in system mode without a pc, 64-bit. */
    {.address_bytes = 4, .cs_base = 4, .flags = 8, .size = 20, .tc_ptr = 24, .gap = 192},
    /* 7.2 in system mode without a pc, 32-bit. */
    {.address_bytes = 4, .cs_base = 0, .flags = 4, .size = 16, .tc_ptr = 24, .gap = 192},
    /* 8.1 to 11.1. */
    {.address_bytes = 8,
     .user_pc = 72,
     .cs_base = 8,
     .flags = 16,
     .size = 24,
     .tc_ptr = 32,
     .gap = 192},
    /* Unicorn 2, which is QEMU 5.0: 64-bit and 32-bit guests. */
    {.address_bytes = 8,
     .cs_base = 8,
     .flags = 16,
     .size = 20,
     .tc_ptr = 32,
     .gap = 192,
     .is_unicorn = True},
    {.address_bytes = 4,
     .cs_base = 4,
     .flags = 8,
     .size = 12,
     .tc_ptr = 24,
     .gap = 192,
     .is_unicorn = True},
};

enum {
    PAGE_ADDR_AFTER_TC = 32, /* in system mode: past tc and page_next[] */
    MAX_ROW_WORDS = 3,
    MAX_NUMBER_BYTES = 10,
    MAX_HOST_BYTES = 1 << 20,
};

/* What is known of one target's TBs. */
typedef struct {
    const Layout *layout;
    UInt wrong_row_words; /* bit N is set once rows cannot have N words before their host offset */
} Known;

static Known targets[MOST_TARGETS];

static UInt gap_of(const Layout *layout)
{
    return VG_ROUNDUP(layout->gap, tcg_line_bytes());
}

static const Layout *chosen_layout(void)
{
    return targets[program.target].layout;
}

static UInt possible_row_words(void)
{
    return ((2 << MAX_ROW_WORDS) - 2) & ~targets[program.target].wrong_row_words;
}

static const struct {
    const HChar *type;
    const HChar *path;
} member_names[MEMBER_KINDS] = {
    [MEMBER_TB_CFLAGS] = {"TranslationBlock", "cflags"},
    [MEMBER_REGION_NAME] = {"MemoryRegion", "name"},
    [MEMBER_REGION_SUBPAGE] = {"MemoryRegion", "subpage"},
    [MEMBER_EXCEPTION_INDEX] = {"CPUState", "exception_index"},
    [MEMBER_PAGE_SIZE] = {"CPUTLBEntryFull", "lg_page_size"},
};

static DwarfMember members[MEMBER_KINDS];
static XArray *facts;

void layout_note(const HChar *name, const HChar *source, Long value)
{
    LayoutFact fact = {name_intern(name), source, value};

    for (Word i = 0; i < array_size(facts); i++) {
        LayoutFact *known = VG_(indexXA)(facts, i);

        if (known->name == fact.name) {
            *known = fact;
            return;
        }
    }
    facts = facts ? facts : array_new("tcgprof.layout", sizeof fact);
    VG_(addToXA)(facts, &fact);
}

const XArray *layout_facts(void)
{
    return facts;
}

const HChar *layout_member_name(Member member)
{
    return name_printf("%s.%s", member_names[member].type, member_names[member].path);
}

static Bool find_member(Member member, const Function *user, DwarfMember *found)
{
    struct {
        DwarfMember member;
        Bool is_there;
    } *known = objects_memo(user, member, sizeof *known);

    if (known && __atomic_load_n(&known->is_there, __ATOMIC_ACQUIRE)) {
        *found = known->member;
        return True;
    }
    if (!dwarf_member(objects_unit_of(user), member_names[member].type, member_names[member].path,
                      found)) {
        return False;
    }
    if (known) {
        known->member = *found;
        __atomic_store_n(&known->is_there, True, __ATOMIC_RELEASE);
    }
    return True;
}

const DwarfMember *layout_member(Member member, const Function *user)
{
    DwarfMember *found = &members[member];

    if (!found->size && find_member(member, user, found)) {
        layout_note(layout_member_name(member), "debug-info", (Long)found->offset);
    }
    return found->size ? found : NULL;
}

static void choose_layout(const Layout *layout)
{
    targets[program.target].layout = layout;
    layout_note("TranslationBlock.cs_base", "probed", layout->cs_base);
    layout_note("TranslationBlock.flags", "probed", layout->flags);
    layout_note("TranslationBlock.size", "probed", layout->size);
    layout_note("TranslationBlock.tc.ptr", "probed", layout->tc_ptr);
    layout_note("tb-header-bytes", "probed", gap_of(layout));
    layout_note("guest-address-bytes", "probed", layout->address_bytes);
}

static ULong field(Addr header, UInt offset, UInt bytes)
{
    ULong value = 0;

    VG_(memcpy)(&value, (const void *)(header + offset), bytes);
    return value;
}

static Bool read_header(const Layout *with, Addr code, TbContents *tb)
{
    Addr header = code - gap_of(with);

    if (!core_readable(header, gap_of(with)) || field(header, with->tc_ptr, 8) != code ||
        field(header, with->tc_ptr + 8, 8) > MAX_HOST_BYTES) {
        return False;
    }
    tb->header = header;
    tb->code = code;
    tb->host_bytes = field(header, with->tc_ptr + 8, 8);
    tb->guest_bytes = field(header, with->size, 2);
    tb->insn_count = field(header, with->size + 2, 2);
    tb->pc = field(header, program.mode == QEMU_USER ? with->user_pc : 0, with->address_bytes);
    tb->cs_base = field(header, with->cs_base, with->address_bytes);
    tb->flags = field(header, with->flags, 4);
    for (UInt i = 0; i < COUNT_OF(tb->page_addr); i++) {
        /* QEMU 5.0 has orig_tb before page_next[]. */
        tb->page_addr[i] =
            field(header, with->tc_ptr + PAGE_ADDR_AFTER_TC + 8 * (with->is_unicorn + i), 8);
    }
    return tb->insn_count > 0 && tb->insn_count <= TB_MAX_INSNS && tb->host_bytes > 0 &&
           core_readable(code, tb->host_bytes);
}

/* A signed LEB128 number. */
static Bool read_number(Addr *at, Addr *readable_end, Long *number)
{
    ULong value = 0;

    for (UInt shift = 0; shift < 7 * MAX_NUMBER_BYTES; shift += 7) {
        if (*at >= *readable_end) {
            if (!core_readable(*at, 1)) {
                return False;
            }
            *readable_end = VG_PGROUNDUP(*at + 1);
        }

        UChar byte = *(const UChar *)(*at)++;

        value |= (ULong)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *number = (Long)(byte & 0x40 && shift + 7 < 64 ? value | ~0ULL << (shift + 7) : value);
            return True;
        }
    }
    return False;
}

/* Each value in a row is the difference from the row before. The first word is the guest's pc. */
static Bool read_table(TbContents *tb, UInt words)
{
    Addr at = tb->code + tb->host_bytes;
    Addr readable_end = 0;
    UShort guest_offset = 0;
    ULong host_end = 0;

    for (UInt row = 0; row < tb->insn_count; row++) {
        Long step = 0;

        for (UInt word = 0; word <= words; word++) {
            if (!read_number(&at, &readable_end, &step)) {
                return False;
            }
            guest_offset += word == 0 && row > 0 ? step : 0;
        }
        if (step < 0 || step > (Long)(tb->host_bytes - host_end)) {
            return False;
        }
        host_end += step;
        tb->insns[row].guest_offset = guest_offset;
        tb->insns[row].host_end = host_end;
    }
    return host_end > 0;
}

Bool layout_ends_in_stop(const TbContents *contents)
{
    return program.library &&
           contents->insns[contents->insn_count - 1].guest_offset == contents->guest_bytes;
}

/* True of nearly every TB, and seldom of a table that is read with the wrong row length. */
static Bool looks_typical(const TbContents *tb)
{
    for (UInt row = 1; row < tb->insn_count - layout_ends_in_stop(tb); row++) {
        if (tb->insns[row].guest_offset <= tb->insns[row - 1].guest_offset ||
            tb->insns[row].guest_offset >= tb->guest_bytes) {
            return False;
        }
    }
    return tcg_follows_jump(tb->code + tb->insns[tb->insn_count - 1].host_end);
}

static UInt fitting_row_words(TbContents *tb)
{
    UInt fitting = 0;

    for (UInt words = 1; words <= MAX_ROW_WORDS; words++) {
        if (possible_row_words() >> words & 1 && read_table(tb, words) && looks_typical(tb)) {
            fitting |= 1U << words;
        }
    }
    return fitting;
}

Addr layout_code_of(Addr header)
{
    static TbContents tb;

    for (UInt i = 0; !chosen_layout() && i < COUNT_OF(layouts); i++) {
        if (layouts[i].is_unicorn == (program.library != NULL) &&
            core_readable(header, gap_of(&layouts[i])) &&
            read_header(&layouts[i], field(header, layouts[i].tc_ptr, 8), &tb) &&
            fitting_row_words(&tb)) {
            choose_layout(&layouts[i]);
        }
    }

    const Layout *layout = chosen_layout();
    return layout && core_readable(header, gap_of(layout)) ? field(header, layout->tc_ptr, 8) : 0;
}

Bool layout_read(Addr code, TbContents *contents)
{
    if (!chosen_layout() || !read_header(chosen_layout(), code, contents)) {
        return False;
    }
    if (possible_row_words() & (possible_row_words() - 1)) {
        UInt fitting = fitting_row_words(contents);

        targets[program.target].wrong_row_words |= fitting ? ~fitting : 0;
        layout_note("insn-start-words", "probed", __builtin_ctz(possible_row_words()));
    }
    return read_table(contents, __builtin_ctz(possible_row_words()));
}

Bool layout_is_code_field(Addr address, Addr code)
{
    const Layout *layout = chosen_layout();

    /* With split-wx=on, the header is written through a second mapping. */
    return layout && VG_IS_PAGE_ALIGNED(code - gap_of(layout) + layout->tc_ptr - address);
}

Bool layout_known(void)
{
    return chosen_layout() != NULL;
}
