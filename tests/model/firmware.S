/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A 64 KiB BIOS that probes the PMU, resets the machine, probes again and powers off.
 * It is built with -DVALUE=, the MSR of a counter, and prints a line per boot:
 * CPUID leaf 0xA, the counter at reset, the counter after a write, RDPMC number -DINDEX=,
 * and what two readings of the odometer differ by. An exception shows as its vector.
 */
#define SERIAL		0x3f8
#define ODOMETER	0x40000f00
#define BOOTED		0x500
#define PM_PORTS	0x600

	.code16
start:
	mov $0x7000, %sp
	movl $0xf0000000 + undefined - start, 6 * 4
	movl $0xf0000000 + protection - start, 13 * 4

	mov $0xa, %eax
	cpuid
	call print

	mov $VALUE, %ecx
	rdmsr
	call print
	mov $0x1234, %eax
	xor %edx, %edx
	wrmsr
	rdmsr
	call print

	mov $INDEX, %ecx
	rdpmc
	call print

	mov $ODOMETER, %ecx
	rdmsr
	mov %eax, %esi
	nop
	rdmsr
	cmp %eax, %esi
	je 1f
	sub %esi, %eax
1:	call print
	mov $'\n', %al
	out %al, %dx

	notb BOOTED
	cmpb $0, BOOTED
	je power_off
	mov $0xcf9, %dx
	mov $6, %al
	out %al, %dx
	jmp .

/* Write to a register of the PIIX4's power management function. */
.macro configure register, value
	mov $0xcf8, %dx
	mov $0x80000b00 + \register, %eax
	out %eax, %dx
	mov $0xcfc, %dx
	mov $\value, %eax
	out %eax, %dx
.endm

power_off:
	configure 0x40, PM_PORTS + 1
	configure 0x80, 1
	mov $PM_PORTS + 4, %dx
	mov $0x2000, %ax
	out %ax, %dx
	jmp .

/* Both skip an instruction of two bytes. */
undefined:
	mov $6, %eax
	jmp 1f
protection:
	mov $13, %eax
1:	mov %sp, %bp
	addw $2, (%bp)
	iret

/* Print %eax in hexadecimal. */
print:
	mov %eax, %ebx
	mov $SERIAL, %dx
	mov $8, %di
1:	rol $4, %ebx
	mov %bx, %si
	and $0xf, %si
	mov %cs:digits - start(%si), %al
	out %al, %dx
	dec %di
	jnz 1b
	mov $' ', %al
	out %al, %dx
	ret

digits:
	.ascii "0123456789abcdef"

	.org 0xfff0
	ljmp $0xf000, $0
	.org 0x10000
