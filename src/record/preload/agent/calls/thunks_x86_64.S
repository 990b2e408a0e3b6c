/* See thunks.h. The probes are in patch_probes.h. */
#ifdef __x86_64__

#define RED_ZONE 128
#define PUSHED (10 * 8)
#define VECTOR_STATES 0xe6 /* xmm, ymm, the masks and zmm */
#define XSAVE_BYTES 2688
#define XSAVE_HEADER 512

.macro save register
    push \register
    .cfi_adjust_cfa_offset 8
.endm

.macro restore register
    pop \register
    .cfi_adjust_cfa_offset -8
.endm

/*
 * Only an unwinder inside the program knows the stubs (see stub_frames.h), so a thunk stands in for
 * the function wherever a return address is there to go by.
 */
.macro thunk name, kind, has_return_address
    .globl thunk_\name
    .hidden thunk_\name
    .type thunk_\name, @function
    .p2align 5
thunk_\name:
    .cfi_startproc
    .if \has_return_address
    .cfi_adjust_cfa_offset RED_ZONE + 8
    .endif
    save %rax
    lahf
    seto %al
    .irp register, %rax, %rcx, %rdx, %rsi, %rdi, %r8, %r9, %r10, %r11
    save \register
    .endr
    lea PUSHED + 8 + RED_ZONE(%rsp), %rdi
    mov PUSHED(%rsp), %rsi
    call patched_\name\()_quickly
    test %al, %al
    jz 2f
    .cfi_remember_state
1:  .irp register, %r11, %r10, %r9, %r8, %rdi, %rsi, %rdx, %rcx, %rax
    restore \register
    .endr
    add $127, %al /* sets the overflow flag if it was */
    sahf
    restore %rax
    ret $RED_ZONE
    .cfi_restore_state
2:  lea PUSHED + 8 + RED_ZONE(%rsp), %rdi
    mov PUSHED(%rsp), %rsi
    mov $\kind, %edx
    mov %rbp, %rcx
    call probe_keeping_vectors
    jmp 1b
    .cfi_endproc
    .size thunk_\name, . - thunk_\name
.endm

    .text
    thunk enter, 0, 1
    thunk leave, 1, 1
    thunk return, 2, 0
    thunk import, 3, 1

    .type probe_keeping_vectors, @function
probe_keeping_vectors:
    .cfi_startproc
    save %rbp
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    and $-64, %rsp
    cmpl $0, thunks_wide_states(%rip)
    je 3f
    cmpb $0, thunks_can_ask(%rip)
    je 1f
    mov %rcx, %r8
    mov %edx, %r9d
    mov $1, %ecx
    xgetbv
    mov %r8, %rcx
    mov %r9d, %edx
    test thunks_wide_states(%rip), %eax
    jnz 1f
3:  sub $16 * 16, %rsp
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\i, \i * 16(%rsp)
    .endr
    call patched_probe
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps \i * 16(%rsp), %xmm\i
    .endr
    jmp 2f
1:  sub $XSAVE_BYTES, %rsp
    mov %edx, %r8d
    xor %edx, %edx
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    mov %rdx, XSAVE_HEADER + \i * 8(%rsp)
    .endr
    mov $VECTOR_STATES, %eax
    xsave (%rsp)
    mov %r8d, %edx
    call patched_probe
    xor %edx, %edx
    mov $VECTOR_STATES, %eax
    xrstor (%rsp)
2:  leave
    .cfi_def_cfa %rsp, 8
    .cfi_restore %rbp
    ret
    .cfi_endproc
    .size probe_keeping_vectors, . - probe_keeping_vectors

#endif

    .section .note.GNU-stack, "", %progbits
