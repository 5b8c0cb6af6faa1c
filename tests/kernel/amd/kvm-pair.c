// SPDX-License-Identifier: GPL-2.0
/*
 * Have a KVM guest count event 0x05F alone, then with Merge on the next counter, and then alone
 * again. Prints for each step whether the host's counter for it is "single" or a "pair".
 */
#include <fcntl.h>
#include <linux/kvm.h>
#include <sys/ioctl.h>

#include "model.h"

#define SELECT_MSR(n)	(0xc0010200U + 2 * (n))
#define COUNTERS	6
#define EVENT_AND_ON	0xf004000ffULL
#define MERGE		EVENT_AND_ON
#define IN_FLIGHT	0x40005f
#define BOTH_LEVELS	0x30000

#define MAX_LEAVES	128

static int vcpu;
static struct kvm_run *run;

static int control(int fd, unsigned long request, void *argument)
{
	int result = ioctl(fd, request, argument);

	if (result < 0)
		err(1, "KVM request %#lx", request);
	return result;
}

/* In real mode, and starting at address 0 */
static void create_guest(void)
{
	static const unsigned char wrmsr_and_halt[] = { 0x0f, 0x30, 0xf4 };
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
	struct kvm_sregs segments;

	memcpy(code, wrmsr_and_halt, sizeof(wrmsr_and_halt));
	control(vm, KVM_SET_USER_MEMORY_REGION, &memory);
	vcpu = control(vm, KVM_CREATE_VCPU, NULL);
	run = mmap(NULL, 4096, PROT_READ, MAP_SHARED, vcpu, 0);
	control(kvm, KVM_GET_SUPPORTED_CPUID, &cpuid);
	control(vcpu, KVM_SET_CPUID2, &cpuid);
	control(vcpu, KVM_GET_SREGS, &segments);
	segments.cs.base = 0;
	segments.cs.selector = 0;
	control(vcpu, KVM_SET_SREGS, &segments);
}

static void write_guest_select(int n, uint64_t value)
{
	struct kvm_regs registers = {
		.rflags = 2,
		.rcx = SELECT_MSR(n),
		.rax = (uint32_t)value,
		.rdx = value >> 32,
	};

	control(vcpu, KVM_SET_REGS, &registers);
	control(vcpu, KVM_RUN, NULL);
	if (run->exit_reason != KVM_EXIT_HLT)
		errx(1, "the guest left with reason %u", run->exit_reason);
}

static const char *on_the_host(void)
{
	int msrs = open("/dev/cpu/0/msr", O_RDONLY);
	uint64_t selects[COUNTERS + 1] = {};

	for (int n = 0; n < COUNTERS; n++) {
		if (pread(msrs, &selects[n], sizeof(*selects), SELECT_MSR(n)) < 0)
			err(1, "cannot read an MSR");
	}
	for (int n = 0; n < COUNTERS; n++) {
		if ((selects[n] & EVENT_AND_ON) == IN_FLIGHT)
			return n % 2 == 0 && (selects[n + 1] & MERGE) == MERGE ? "pair" : "single";
	}
	return "absent";
}

int main(void)
{
	create_guest();
	write_guest_select(2, IN_FLIGHT | BOTH_LEVELS);
	printf("%s ", on_the_host());
	write_guest_select(3, MERGE);
	printf("%s ", on_the_host());
	write_guest_select(3, 0);
	printf("%s\n", on_the_host());
	return 0;
}
