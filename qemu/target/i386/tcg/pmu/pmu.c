/*
 * x86 PMU model: life cycle, register access and diagnostics
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "migration/blocker.h"
#include "system/cpu-timers.h"
#include "system/reset.h"
#include "system/tcg.h"
#include "hw/boards.h"
#include "internal.h"

/*
 * No real CPU has this register.  It counts every kernel instruction, even
 * those that run while the driver has the counters stopped.
 */
#define MSR_KERNEL_ODOMETER 0x40000f00

static void G_GNUC_PRINTF(2, 0)
report_once(const char *kind, const char *fmt, va_list ap)
{
    static GHashTable *reported;
    g_autofree char *text = g_strdup_vprintf(fmt, ap);

    if (!reported) {
        reported = g_hash_table_new(g_str_hash, g_str_equal);
    }
    if (!g_hash_table_contains(reported, text)) {
        fprintf(stderr, "x86-pmu: %s: %s\n", kind, text);
        g_hash_table_add(reported, g_steal_pointer(&text));
    }
}

/* The guest did something that hardware takes in silence and gets wrong. */
void x86_pmu_violation(const char *fmt, ...)
{
    va_list ap;

    va_start(ap, fmt);
    report_once("violation", fmt, ap);
    va_end(ap);
}

/* The guest asked for something that hardware has and the model lacks. */
void x86_pmu_not_modelled(const char *fmt, ...)
{
    va_list ap;

    va_start(ap, fmt);
    report_once("not modelled", fmt, ap);
    va_end(ap);
}

static void reset_node(void *node)
{
    memset(node, 0, sizeof(X86PMUNode));
}

/* A reset of the machine comes here, and INIT does not. */
static void reset_registers(void *opaque)
{
    X86PMU *pmu = opaque;

    memset(&pmu->start_reset_fields, 0,
           sizeof(*pmu) - offsetof(X86PMU, start_reset_fields));
    if (pmu->vendor->power_on) {
        pmu->vendor->power_on(pmu);
    }
    if (env_archcpu(pmu->env)->pmu_odometer) {
        x86_pmu_set_event(pmu, KERNEL_ODOMETER, (X86PMUEvent) { SIG(INSN) });
        pmu->counter[KERNEL_ODOMETER].levels = LEVEL_KERNEL;
        pmu->running = BIT_ULL(KERNEL_ODOMETER);
    }
    pmu->level = LEVEL_KERNEL;
    x86_pmu_reconfigure(pmu);
}

/* A node outlives its CPUs: it keeps its state through INIT and unplugging. */
static X86PMUNode *get_node(MachineState *machine, int socket)
{
    static X86PMUNode **nodes;

    if (!nodes) {
        nodes = g_new0(X86PMUNode *, machine->smp.sockets);
    }
    if (!nodes[socket]) {
        nodes[socket] = g_new0(X86PMUNode, 1);
        qemu_register_reset(reset_node, nodes[socket]);
    }
    return nodes[socket];
}

static const X86PMUModel *find_model(const char *name, Error **errp)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (const X86PMUModel *model = x86_pmu_models; model->name; model++) {
        if (!g_ascii_strcasecmp(model->name, name)) {
            return model;
        }
        g_string_append_printf(names, " %s", model->name);
    }
    error_setg(errp, "unknown pmu-model '%s'; the models are:%s",
               name, names->str);
    return NULL;
}

bool x86_pmu_realize(X86CPU *cpu, Error **errp)
{
    MachineState *machine = MACHINE(qdev_get_machine());
    const X86PMUModel *model;
    g_autofree char *vendor = NULL;
    g_autofree X86PMU *pmu = NULL;

    if (!g_ascii_strcasecmp(cpu->pmu_model, "none")) {
        return true;
    }
    model = find_model(cpu->pmu_model, errp);
    if (!model) {
        return false;
    }
    vendor = object_property_get_str(OBJECT(cpu), "vendor", &error_abort);
    if (strcmp(vendor, model->vendor->cpuid_vendor)) {
        error_setg(errp, "pmu-model '%s' needs a CPU from %s, not %s",
                   model->name, model->vendor->cpuid_vendor, vendor);
        return false;
    }
    /* The cores of a node share state without a lock. */
    if (!tcg_enabled() || qemu_tcg_mttcg_enabled() || icount_enabled()) {
        error_setg(errp,
                   "pmu-model needs -accel tcg,thread=single and no -icount");
        return false;
    }

    if (cpu->pmu_counters && model->vendor != &x86_pmu_intel) {
        error_setg(errp, "pmu-counters is for Intel's models, not for '%s'",
                   model->name);
        return false;
    }

    pmu = g_new0(X86PMU, 1);
    error_setg(&pmu->migration_blocker, "pmu-model cannot be migrated");
    if (migrate_add_blocker(&pmu->migration_blocker, errp) < 0) {
        return false;
    }

    pmu->env = &cpu->env;
    pmu->vendor = model->vendor;
    pmu->node = get_node(machine, cpu->socket_id);
    pmu->core = model->core;
    if (model->efficient_core &&
        CPU(cpu)->cpu_index >= MAX(machine->smp.max_cpus / 2, 1)) {
        pmu->core = model->efficient_core;
    }
    pmu->present = pmu->core->counters;
    if (machine->smp.threads == 1) {
        pmu->present |= pmu->core->counters_if_unshared;
    }
    /* A hypervisor may keep the upper general counters from its guest. */
    if (cpu->pmu_counters && cpu->pmu_counters < FIRST_FIXED) {
        pmu->present &= ~GENERAL_COUNTERS |
                        MAKE_64BIT_MASK(0, cpu->pmu_counters);
    }
    x86_pmu_init_costs(pmu);
    pmu->vendor->realize(pmu);
    reset_registers(pmu);
    qemu_register_reset(reset_registers, pmu);
    cpu->env.pmu = g_steal_pointer(&pmu);
    return true;
}

void x86_pmu_unrealize(CPUX86State *env)
{
    qemu_unregister_reset(reset_registers, env->pmu);
    migrate_del_blocker(&env->pmu->migration_blocker);
    g_clear_pointer(&env->pmu, g_free);
}

/*
 * The CPU's own state was cleared, by INIT or by a reset.  INIT leaves the
 * counters, their controls and the LBR as they are: see the tables of the state
 * after INIT in Intel's SDM, Vol. 3A, and in AMD's APM, Vol. 2.
 */
void x86_pmu_reset(CPUX86State *env)
{
    X86PMU *pmu = env->pmu;

    if (!env_archcpu(env)->pmu_init_keeps_acr) {
        memset(&pmu->cfg, 0, sizeof(pmu->cfg));
    }
    if (pmu->vendor->reset) {
        pmu->vendor->reset(pmu);
    }
    x86_pmu_cancel_interrupt(pmu);
    pmu->level = LEVEL_KERNEL;
    x86_pmu_reconfigure(pmu);
}

void x86_pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf)
{
    if (env->pmu->vendor->cpuid) {
        env->pmu->vendor->cpuid(env->pmu, leaf, subleaf);
    }
}

X86PMUAccess x86_pmu_rdmsr(CPUX86State *env, uint32_t msr, uint64_t *val)
{
    x86_pmu_sync(env);
    if (msr == MSR_KERNEL_ODOMETER) {
        *val = env->pmu->counter[KERNEL_ODOMETER].value;
        return env_archcpu(env)->pmu_odometer ? PMU_MSR_DONE : PMU_MSR_FAULT;
    }
    return env->pmu->vendor->rdmsr(env->pmu, msr, val);
}

X86PMUAccess x86_pmu_wrmsr(CPUX86State *env, uint32_t msr, uint64_t val)
{
    bool block_counts = env->hflags & HF_PMU_COUNT_MASK;
    X86PMUAccess result;

    x86_pmu_sync(env);
    result = env->pmu->vendor->wrmsr(env->pmu, msr, val);
    if (result != PMU_MSR_DONE) {
        return result;
    }
    x86_pmu_reconfigure(env->pmu);

    /* WRMSR retires after its write, so a counter that it starts counts it. */
    if (!block_counts) {
        env->pmu_tally += TALLY(INSNS, 1);
    }
    return PMU_MSR_DONE;
}

bool x86_pmu_rdpmc(CPUX86State *env, uint32_t index, uint64_t *val)
{
    x86_pmu_sync(env);
    return env->pmu->vendor->rdpmc(env->pmu, index, val);
}
