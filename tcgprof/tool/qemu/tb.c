/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/tb.h"

#include "base/names.h"
#include "base/options.h"
#include "qemu/buffer.h"
#include "qemu/guest-bytes.h"
#include "qemu/guest.h"
#include "qemu/program.h"
#include "qemu/target.h"
#include "host/tcg.h"
#include "symbols/objects.h"

/* On 32-bit Arm, the bit of cs_base that is set in Thumb state. */
#define THUMB_BIT 23

typedef struct {
    Range offsets; /* only the start is known */
    const InsnStart *row;
} SlowPath;

SizeT tb_bytes(const TbContents *contents)
{
    return sizeof(Tb) + contents->insn_count * sizeof(InsnStart);
}

ULong tb_identity(const TbContents *contents)
{
    return hash_word(hash_word(hash_word(contents->pc, contents->cs_base), contents->flags),
                     contents->insn_count);
}

/* `first` is the function of the TB's first instruction, or NULL if this is that one. */
static Function *function_of(const GuestPlace *guest, Function *first)
{
    if (options.jit_detail == DETAIL_FUNCTION && guest->function) {
        return guest->function;
    }
    if (first) {
        return first;
    }
    if (options.jit_detail == DETAIL_BUFFER) {
        return buffer_whole_function();
    }
    return function_in_jit(FUNCTION_TCG, guest->file,
                           guest->function
                               ? name_printf("%s@0x%llx", guest->function->name, guest->address)
                               : name_printf("jit:0x%llx", guest->address));
}

GuestArrival tb_arrival_at(ULong pc, Addr base)
{
    GuestPlace guest = guest_locate(pc, base, True);
    GuestArrival arrival = guest_arrival(&guest, pc, base);

    arrival.function = function_of(&guest, NULL);
    return arrival;
}

static void note_transfers(Tb *tb, const TbContents *contents, UInt index, const GuestPlace *guest,
                           Addr base)
{
    UInt from_end = tb->row_count - 1 - index;
    UInt offset = contents->insns[index].guest_offset;
    UInt end = from_end ? contents->insns[index + 1].guest_offset : contents->guest_bytes;

    if (index == 0) {
        tb->arrival = guest_arrival(guest, contents->pc, base);
        tb->arrival.function = tb->rows[0].place->key.function;
    }
    tb->rows[index].transfer =
        guest_transfer_id(contents->pc + offset, end - offset, from_end,
                          contents->cs_base >> THUMB_BIT & 1, base, tb->rows[index].place);
}

static void make_rows(Tb *tb, const TbContents *contents, Bool pc_is_known, Addr base)
{
    UInt privilege = program_has_soft_mmu() ? target_privilege(contents->flags) : 0;
    Bool is_in_process = program.mode == QEMU_SYSTEM && privilege == PRIVILEGE_USER;
    const HChar *page = is_in_process ? guest_bytes_page_name(contents) : NULL;

    for (UInt i = 0; i < tb->row_count; i++) {
        ULong pc = contents->pc + contents->insns[i].guest_offset;
        GuestPlace guest =
            pc_is_known
                ? guest_locate(privilege == PRIVILEGE_KERNEL ? guest_virtual(pc) : pc, base, i == 0)
                : (GuestPlace){.function = guest_anonymous_function(), .file = name_unknown()};

        /* Two programs can have different code at one address. */
        guest.file = page && !guest.function ? page : guest.file;

        Function *function = function_of(&guest, i > 0 ? tb->rows[0].place->key.function : NULL);
        PlaceKey key = {.function = function, .file = function->file};

        if (options.dump_instr) {
            key.file = guest.file;
            key.address = guest.address;
            key.part = tb_row_is_insn(tb, &tb->rows[i]) ? PART_BODY : PART_EXIT;
            key.mode = guest.machine == ELF_MACHINE_ARM && contents->cs_base >> THUMB_BIT & 1;
            key.bytes = guest_bytes_of(contents, i, base);
        }
        if (privilege && (i == 0 || function != tb->rows[i - 1].place->key.function)) {
            target_note_privilege(function, privilege);
        }
        tb->rows[i] = (InsnStart){
            .place = place_intern(&key),
            .enters = guest.is_entry ? guest.function : NULL,
            .start = i > 0 ? contents->insns[i - 1].host_end : 0,
        };
        if (options.guest_stacks) {
            note_transfers(tb, contents, i, &guest, base);
        }
        tb->mixed |= function != tb->rows[0].place->key.function;
    }
}

/*
 * After an indirect branch, an aarch64 TB begins by asking a helper whether BTI allows it. QEMU
 * puts that call in the first guest instruction, though it is there because of how the TB was
 * entered.
 */
static UInt end_of_entry(const Tb *tb, const TbContents *contents)
{
    Addr end = tb->code.start + contents->insns[0].host_end;
    Insn insn = insn_decode(tb->code.start + tb->rows[0].start, end);
    Span callee;

    while (insn.kind == INSN_PLAIN) {
        insn = insn_decode(insn_end(&insn), end);
    }
    return insn.kind == INSN_CALL && tcg_callee(&insn) &&
                   objects_span(tcg_callee(&insn), &callee) &&
                   VG_STREQ(callee.function->name, "helper_guarded_page_check")
               ? insn_end(&insn) - tb->code.start
               : tb->rows[0].start;
}

void tb_init(Tb *tb, const TbContents *contents, Bool pc_is_known, Addr base)
{
    *tb = (Tb){
        .code = {contents->code, contents->code + contents->host_bytes},
        .identity = tb_identity(contents),
        .rows_end = contents->insns[contents->insn_count - 1].host_end,
        .row_count = contents->insn_count,
        .insn_count = contents->insn_count - layout_ends_in_stop(contents),
        .is_from_device = guest_bytes_are_from_device(contents),
    };
    make_rows(tb, contents, pc_is_known, base);

    /* The first guest instruction has not begun until the entry check has passed. */
    UInt check_end = tcg_entry_check_bytes(contents->header, contents->code, tb->rows_end);

    tb->rows[0].start = MIN(check_end, contents->insns[0].host_end);

    Int hint_row = program.library ? -1 : guest_bytes_find_hint(contents, base, &tb->hint);

    tb->hint_start = hint_row < 0 ? 0 : tb->rows[hint_row].start;

    if (options.dump_instr) {
        PlaceKey start = tb->rows[0].place->key;

        tb->entry_end = end_of_entry(tb, contents);
        /* Code that the guest rewrites is one block, translated many times. */
        start.bytes = NULL;
        tb->record = tb_record_for(place_intern(&start), contents);
    }
    if (options.keep_host_code) {
        tb->host_code = tb_record_keep_code(tb->record, contents);
    }
    for (UInt i = 0; tb->host_code && i < tb->row_count; i++) {
        tb->host_code->rows[i] =
            (HostRow){contents->insns[i].host_end, tb->rows[i].place->key.address};
    }
}

void tb_clear(Tb *tb)
{
    array_free(tb->slow_paths);
}

Bool tb_in_slow_path(const Tb *tb, Addr address)
{
    return address >= tb->code.start + tb->rows_end;
}

const InsnStart *tb_row_at(const Tb *tb, Addr address)
{
    UInt offset = address - tb->code.start;
    UInt low = 0;
    UInt high = tb->row_count;

    if (tb_in_slow_path(tb, address)) {
        Word index = ranges_search(tb->slow_paths, offset);

        if (index >= 0) {
            return ((const SlowPath *)VG_(indexXA)(tb->slow_paths, index))->row;
        }
    }
    while (high - low > 1) {
        UInt middle = (low + high) / 2;

        if (tb->rows[middle].start <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &tb->rows[low];
}

const InsnStart *tb_first_starting(const Tb *tb, const InsnStart *row, Addr address)
{
    const InsnStart *first = row + 1;

    while (first > tb->rows && tb->code.start + first[-1].start == address) {
        first--;
    }
    return first;
}

void tb_note_branch(Tb *tb, Addr from, Addr target)
{
    if (tb_in_slow_path(tb, from) || !tb_in_slow_path(tb, target) || target >= tb->code.end) {
        return;
    }

    UInt offset = target - tb->code.start;
    SlowPath path = {{offset, offset + 1}, tb_row_at(tb, from)};

    if (!tb->slow_paths) {
        tb->slow_paths = array_new("tcgprof.slow-paths", sizeof path);
    }
    if (!ranges_find(tb->slow_paths, offset)) {
        VG_(insertIndexXA)(tb->slow_paths, ranges_search(tb->slow_paths, offset) + 1, &path);
    }
}

/* Unchained, a goto_tb goes to its stub; chained, to the start of a TB. */
Bool tb_is_goto_tb(const Tb *tb, const Insn *insn)
{
    GotoTb jump;

    return !tb_in_slow_path(tb, insn->address) && tcg_read_goto_tb(insn, &jump) &&
           (jump.target == jump.stub || jump.target == tb->code.start ||
            !(buffer_prologue_holds(jump.target) || range_holds(tb->code, jump.target)));
}

void tb_note_goto_tb(Tb *tb, const Insn *insn)
{
    GotoTb jump;

    tcg_read_goto_tb(insn, &jump);

    UInt start = jump.stub - tb->code.start;
    Insn last = {.address = jump.stub};

    do {
        last = insn_decode(insn_end(&last), tb->code.end);
    } while (last.kind == INSN_PLAIN);
    tb->stubs[tb->stubs[0].start && tb->stubs[0].start != start] =
        (Stub){start, insn_end(&last) - tb->code.start};
}

static const Stub *stub_at(const Tb *tb, Addr address)
{
    UInt offset = address - tb->code.start;

    for (const Stub *stub = tb->stubs; stub < tb->stubs + COUNT_OF(tb->stubs); stub++) {
        if (offset >= stub->start && offset < stub->end) {
            return stub;
        }
    }
    return NULL;
}

Bool tb_starts_stub(const Tb *tb, Addr address)
{
    const Stub *stub = stub_at(tb, address);

    return stub && tb->code.start + stub->start == address;
}

Place *tb_place(const Tb *tb, const InsnStart *row, const Insn *insn)
{
    PlaceKey key = row->place->key;

    if (!options.dump_instr) {
        return row->place;
    }
    if (insn->address < tb->code.start + tb->entry_end) {
        key.part = PART_ENTRY;
    } else if (stub_at(tb, insn->address) || tb_is_goto_tb(tb, insn) ||
               tcg_is_exit(insn, tb->code.end, buffer_at(insn->address)->prologue)) {
        key.part = PART_EXIT;
    } else {
        return row->place;
    }
    key.bytes = NULL;
    return place_intern(&key);
}
