/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/ops/state.h"

#include "base/names.h"
#include "qemu/ops/structures.h"

static VgHashTable *table;

StateField *state_field(Int offset)
{
    if (!table) {
        table = VG_(HT_construct)("tcgprof.state");
    }

    StateField *field = VG_(HT_lookup)(table, (UInt)offset);

    if (!field) {
        field = VG_(perm_malloc)(sizeof *field, vg_alignof(StateField));
        *field = (StateField){.node.key = (UInt)offset, .offset = offset};
        VG_(HT_add_node)(table, field);
    }
    return field;
}

void state_name_globals(Addr context)
{
    static Bool done;

    for (ULong i = 0; !done && i < dwarf_member_read(&tcg.context.nb_globals, context); i++) {
        Addr temp = context + tcg.context.temps.offset + i * tcg.context.temps.size;
        Addr base = dwarf_member_read(&tcg.temp.mem_base, temp);

        /* Some are reached through a pointer, such as SPARC's register window. */
        if (base && (Long)dwarf_member_read(&tcg.temp.kind, base) == tcg.kinds.fixed) {
            StateField *field = state_field((Int)dwarf_member_read(&tcg.temp.mem_offset, temp));

            if (!field->name) {
                field->name = name_intern((const HChar *)dwarf_member_read(&tcg.temp.name, temp));
            }
        }
    }
    done = True;
}

/* TCG itself may know no target, but the function that realizes the target's CPU does. */
static DwarfUnit *find_target(DwarfMember *env)
{
    for (Word i = 0; i < array_size(functions_all()); i++) {
        const Function *function = list_at(functions_all(), i);
        DwarfUnit *unit =
            function->kind == FUNCTION_HOST && VG_(strstr)(function->name, "_cpu_realize")
                ? objects_unit_of(function)
                : NULL;

        if (dwarf_member(unit, "ArchCPU", "env", env)) {
            return unit;
        }
    }
    return NULL;
}

static const HChar *without_prefix(const HChar *path, const HChar *prefix)
{
    return starts_with(path, prefix) ? name_intern(path + VG_(strlen)(prefix)) : path;
}

const HChar *state_field_name(StateField *field)
{
    static Bool sought;
    static DwarfUnit *target;
    static DwarfMember env;

    if (field->name) {
        return field->name;
    }
    if (!sought && !structures_lack()) {
        sought = True;
        target = find_target(&env);
    }

    const HChar *path = dwarf_member_at(target, "ArchCPU", (Long)env.offset + field->offset);

    field->name = path ? without_prefix(without_prefix(path, "env."), "parent_obj.")
                       : name_printf("env%c0x%x", field->offset < 0 ? '-' : '+',
                                     (UInt)MAX(field->offset, -field->offset));
    return field->name;
}
