/* SPDX-License-Identifier: GPL-2.0 */
/* A KVM guest on an AMD CPU that does nothing but write to its event selects. */
#ifndef KVM_GUEST_H
#define KVM_GUEST_H

#include <linux/kvm.h>
#include <sys/ioctl.h>

#include "model-msr.h"

#define MAX_LEAVES	128

static int vcpu;
static struct kvm_run *run;

static inline int control(int fd, unsigned long request, void *argument)
{
	int result = ioctl(fd, request, argument);

	if (result < 0)
		err(1, "KVM request %#lx", request);
	return result;
}

/* In real mode, and starting at address 0 */
static inline void create_guest(void)
{
	static const unsigned char wrmsr_and_out[] = { 0x0f, 0x30, 0xe6, 0x80 };
	static struct {
		struct kvm_cpuid2 header;
		struct kvm_cpuid_entry2 leaves[MAX_LEAVES];
	} cpuid = { .header.nent = MAX_LEAVES };
	void *code = map_memory(4096, 0);
	int kvm = open("/dev/kvm", O_RDWR), vm = control(kvm, KVM_CREATE_VM, NULL);
	struct kvm_userspace_memory_region memory = {
		.memory_size = 4096,
		.userspace_addr = (uint64_t)code,
	};
	/* KVM passes the PMU through only to a guest whose APIC it emulates. */
	struct kvm_enable_cap local_apic = { .cap = KVM_CAP_SPLIT_IRQCHIP };
	struct kvm_sregs segments;

	memcpy(code, wrmsr_and_out, sizeof(wrmsr_and_out));
	control(vm, KVM_SET_USER_MEMORY_REGION, &memory);
	control(vm, KVM_ENABLE_CAP, &local_apic);
	vcpu = control(vm, KVM_CREATE_VCPU, NULL);
	run = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, vcpu, 0);
	control(kvm, KVM_GET_SUPPORTED_CPUID, &cpuid);
	control(vcpu, KVM_SET_CPUID2, &cpuid);
	control(vcpu, KVM_GET_SREGS, &segments);
	segments.cs.base = 0;
	segments.cs.selector = 0;
	control(vcpu, KVM_SET_SREGS, &segments);
}

static inline void write_guest_select(int n, uint64_t value)
{
	struct kvm_regs registers = {
		.rflags = 2,
		.rcx = AMD_SELECT(n),
		.rax = (uint32_t)value,
		.rdx = value >> 32,
	};

	/* This completes the last OUT, which would otherwise move the new instruction pointer. */
	run->immediate_exit = 1;
	ioctl(vcpu, KVM_RUN, NULL);
	run->immediate_exit = 0;

	control(vcpu, KVM_SET_REGS, &registers);
	control(vcpu, KVM_RUN, NULL);
	if (run->exit_reason != KVM_EXIT_IO)
		errx(1, "the guest left with reason %u", run->exit_reason);
}

#endif
