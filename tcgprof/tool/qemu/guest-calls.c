/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/guest-calls.h"

#include "pub_tool_seqmatch.h"

#include "base/table.h"
#include "qemu/program.h"
#include "valgrind/core.h"

/* ELF's numbers for them, and one of our own. */
typedef enum {
    NO_MACHINE,
    SPARC = 2,
    I386 = 3,
    M68K = 4,
    MIPS = 8,
    HPPA = 15,
    SPARC32PLUS = 18,
    PPC = 20,
    PPC64 = 21,
    S390 = 22,
    ARM = 40,
    SH = 42,
    SPARCV9 = 43,
    X86_64 = 62,
    AARCH64 = 183,
    RISCV = 243,
    ALPHA = 0x9026,
    THUMB,
} Machine;

/* From a ppc64 function's global entry to its local one. */
#define PPC64_TOC_SETUP_BYTES 8

/* The instruction's first `bytes`, read as one number, have `value` under `mask`. */
static const struct {
    Machine machine;
    UChar bytes;
    UInt mask;
    UInt value;
    GuestTransferKind kind;
} patterns[] = {
    {AARCH64, 4, 0xfc000000, 0x94000000, GUEST_CALL},   /* bl */
    {AARCH64, 4, 0xfeff0000, 0xd63f0000, GUEST_CALL},   /* blr, with or without authentication */
    {AARCH64, 4, 0xffff0000, 0xd65f0000, GUEST_RETURN}, /* ret */
    {ARM, 4, 0x0f000000, 0x0b000000, GUEST_CALL},       /* bl */
    {ARM, 4, 0xfe000000, 0xfa000000, GUEST_CALL},       /* blx */
    {ARM, 4, 0x0ffffff0, 0x012fff30, GUEST_CALL},       /* blx to a register */
    {ARM, 4, 0x0fffffff, 0x012fff1e, GUEST_RETURN},     /* bx lr */
    {ARM, 4, 0x0fff8000, 0x08bd8000, GUEST_RETURN},     /* pop with pc */
    {ARM, 4, 0x0fffffff, 0x049df004, GUEST_RETURN},     /* pop pc alone */
    {THUMB, 4, 0xc000f800, 0xc000f000, GUEST_CALL},     /* bl and blx */
    {THUMB, 4, 0x8000ffff, 0x8000e8bd, GUEST_RETURN},   /* pop with pc */
    {THUMB, 4, 0xffffffff, 0xfb04f85d, GUEST_RETURN},   /* pop pc alone */
    {THUMB, 2, 0xff87, 0x4780, GUEST_CALL},             /* blx to a register */
    {THUMB, 2, 0xffff, 0x4770, GUEST_RETURN},           /* bx lr */
    {THUMB, 2, 0xff00, 0xbd00, GUEST_RETURN},           /* pop with pc */
    {RISCV, 4, 0x00000dff, 0x000000ef, GUEST_CALL},     /* jal ra or t0 */
    {RISCV, 4, 0x00007dff, 0x000000e7, GUEST_CALL},     /* jalr ra or t0 */
    {RISCV, 4, 0xfffdffff, 0x00008067, GUEST_RETURN},   /* jr ra or t0 */
    {RISCV, 2, 0xf07f, 0x9002, GUEST_CALL},             /* c.jalr */
    {RISCV, 2, 0xe003, 0x2001, GUEST_CALL},             /* c.jal */
    {RISCV, 2, 0xfdff, 0x8082, GUEST_RETURN},           /* c.jr ra or t0 */
    {PPC, 4, 0xf4000001, 0x40000001, GUEST_CALL},       /* bl and bcl */
    {PPC, 4, 0xfc0003ff, 0x4c000021, GUEST_CALL},       /* bclrl and bcctrl */
    {PPC, 4, 0xfc0007ff, 0x4c000020, GUEST_RETURN},     /* bclr */
    {S390, 2, 0xff0f, 0xc005, GUEST_CALL},              /* brasl */
    {S390, 2, 0xff0f, 0xa705, GUEST_CALL},              /* bras */
    {S390, 2, 0xbf00, 0x0d00, GUEST_CALL},              /* basr and bas */
    {S390, 2, 0xff0f, 0x070e, GUEST_RETURN},            /* bcr to r14 */
    {MIPS, 4, 0xfc000000, 0x0c000000, GUEST_CALL},      /* jal */
    {MIPS, 4, 0xfc00f83f, 0x0000f809, GUEST_CALL},      /* jalr ra */
    {MIPS, 4, 0xfc1c0000, 0x04100000, GUEST_CALL},      /* bal and its kin */
    {MIPS, 4, 0xffe0f83e, 0x03e00008, GUEST_RETURN},    /* jr ra */
    {ALPHA, 4, 0xfc000000, 0xd0000000, GUEST_CALL},     /* bsr */
    {ALPHA, 4, 0xfc00c000, 0x68004000, GUEST_CALL},     /* jsr */
    {ALPHA, 4, 0xfc00c000, 0x68008000, GUEST_RETURN},   /* ret */
    {M68K, 2, 0xffc0, 0x4e80, GUEST_CALL},              /* jsr */
    {M68K, 2, 0xff00, 0x6100, GUEST_CALL},              /* bsr */
    {M68K, 2, 0xffff, 0x4e75, GUEST_RETURN},            /* rts */
    {SH, 2, 0xf0ff, 0x400b, GUEST_CALL},                /* jsr */
    {SH, 2, 0xf000, 0xb000, GUEST_CALL},                /* bsr */
    {SH, 2, 0xf0ff, 0x0003, GUEST_CALL},                /* bsrf */
    {SH, 2, 0xffff, 0x000b, GUEST_RETURN},              /* rts */
    {SPARC, 4, 0xc0000000, 0x40000000, GUEST_CALL},     /* call */
    {SPARC, 4, 0xfff80000, 0x9fc00000, GUEST_CALL},     /* jmpl to o7 */
    {SPARC, 4, 0xfffbc000, 0x81c3c000, GUEST_RETURN},   /* ret and retl */
    {SPARC, 4, 0xc1f80000, 0x81c80000, GUEST_RETURN},   /* return */
    {HPPA, 4, 0xffe04000, 0xe8400000, GUEST_CALL},      /* b,l to rp */
    {HPPA, 4, 0xffe0e000, 0xebe00000, GUEST_CALL},      /* b,l to r31 */
    {HPPA, 4, 0xfc000000, 0xe4000000, GUEST_CALL},      /* be,l */
    {HPPA, 4, 0xffffe000, 0xe840c000, GUEST_RETURN},    /* bv to rp */
};

static Machine machine;
static Bool is_big_endian;

/* Code that is in no file is for the same machine as the program. */
static void find_machine(void)
{
    if (machine || program.mode != QEMU_USER || !array_size(guest_files())) {
        return;
    }

    const Image *image = &((const GuestFile *)list_at(guest_files(), 0))->image;
    machine = image->machine == PPC64                                      ? PPC
              : image->machine == SPARC32PLUS || image->machine == SPARCV9 ? SPARC
                                                                           : image->machine;
    is_big_endian = image->is_big_endian && machine != AARCH64 && machine != ARM;
}

static UInt delay_slot_bytes(void)
{
    return machine == SH ? 2 : machine == MIPS || machine == SPARC || machine == HPPA ? 4 : 0;
}

static GuestTransferKind classify_x86(const UChar *code, const UChar *end)
{
    /* The prefixes for sizes, segments, bnd and notrack, and REX. */
    while (code + 1 < end && (*code >> 2 == 0x19 || *code >> 1 == 0x79 || (*code & 0xe7) == 0x26 ||
                              *code >> 4 == 4)) {
        code++;
    }
    if (*code == 0xe8 || (*code == 0xff && code + 1 < end && (code[1] >> 3 & 7) == 2)) {
        return GUEST_CALL;
    }
    return *code == 0xc2 || *code == 0xc3 ? GUEST_RETURN : GUEST_PLAIN;
}

static GuestTransferKind classify(const UChar *code, UInt bytes, Machine wanted)
{
    GuestTransferKind otherwise = GUEST_UNKNOWN;

    if (!wanted || !bytes || !core_readable((Addr)code, bytes)) {
        return GUEST_UNKNOWN;
    }
    if (wanted == I386 || wanted == X86_64) {
        return classify_x86(code, code + bytes);
    }
    for (UInt i = 0; i < COUNT_OF(patterns); i++) {
        UInt word = 0;

        if (patterns[i].machine != wanted || patterns[i].bytes > bytes) {
            continue;
        }
        for (UInt j = 0; j < patterns[i].bytes; j++) {
            word = word << 8 | code[is_big_endian ? j : patterns[i].bytes - 1 - j];
        }
        if ((word & patterns[i].mask) == patterns[i].value) {
            return patterns[i].kind;
        }
        otherwise = GUEST_PLAIN;
    }
    return otherwise;
}

static Word transfers_differ(const void *a, const void *b)
{
    const GuestTransfer *left = a;
    const GuestTransfer *right = b;

    return left->place != right->place || left->kind != right->kind || left->bytes != right->bytes;
}

static Table transfers = {.differ = transfers_differ};

Int guest_transfer_id(ULong pc, UInt bytes, UInt from_end, Bool is_thumb, Addr base, Place *place)
{
    find_machine();

    GuestTransfer wanted = {{NULL, pc}, place, GUEST_PLAIN, 0, bytes, delay_slot_bytes()};

    if (from_end == 0 || (from_end == 1 && delay_slot_bytes())) {
        wanted.kind = classify((const UChar *)(pc + base), bytes,
                               is_thumb && machine == ARM ? THUMB : machine);
    }
    if (wanted.kind == GUEST_PLAIN) {
        return 0;
    }
    GuestTransfer *transfer = table_intern(&transfers, &wanted, sizeof wanted, 0);
    if (!transfer->id) {
        transfer->id = (Int)array_size(transfers.all) * (wanted.kind == GUEST_UNKNOWN ? -2 : 2) +
                       (wanted.kind == GUEST_RETURN);
    }
    return transfer->id;
}

const GuestTransfer *guest_transfer(Int id)
{
    return id ? list_at(transfers.all, (id < 0 ? -id : id) / 2 - 1) : NULL;
}

static GuestStub stub_at(const GuestPlace *place)
{
    const HChar *name = place->function->name;
    Range plt;

    for (Word i = 0; i < array_size(guest_files()); i++) {
        const GuestFile *file = list_at(guest_files(), i);

        if (file->name == place->file && image_in_plt(&file->image, place->address, &plt)) {
            return STUB_SURELY;
        }
    }
    /* The linker for ppc64 puts its stubs among the functions. */
    if (starts_with(name, "jit:_dl_runtime_resolve") || VG_(string_match)("*.plt_*", name) ||
        VG_STREQ(name, "jit:__glink_PLTresolve")) {
        return STUB_SURELY;
    }
    return VG_(string_match)("jit:ld*.so*+0x*", name) ? STUB_IF_AFTER_ONE : STUB_NOT;
}

GuestArrival guest_arrival(const GuestPlace *place, ULong pc, Addr base)
{
    GuestArrival arrival = {place->function, pc, place->is_entry,
                            place->function ? stub_at(place) : STUB_NOT};

    if (place->machine == PPC64 && !place->is_entry) {
        GuestPlace local = guest_locate(pc + PPC64_TOC_SETUP_BYTES, base, False);

        arrival.is_entry = local.is_entry && local.function == place->function;
    }
    return arrival;
}
