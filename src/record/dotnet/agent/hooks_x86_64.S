/*
 * The JIT compiler calls these with its own convention: the method is in r14 on entry and in rdi on
 * leaving, and every register that holds an argument or a result must be kept.
 */
#ifdef __x86_64__

.macro thunk name, method
    .globl thunk_\name
    .hidden thunk_\name
    .type thunk_\name, @function
    .p2align 5
thunk_\name:
    .cfi_startproc
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    .irp register, %rdi, %rax, %rcx, %rdx, %rsi, %r8, %r9, %r10, %r11
    push \register
    .endr
    mov \method, %rdi
    call hook_\name\()_quickly
    test %al, %al
    jz 2f
    .cfi_remember_state
1:  .irp register, %r11, %r10, %r9, %r8, %rsi, %rdx, %rcx, %rax, %rdi, %rbp
    pop \register
    .endr
    .cfi_def_cfa %rsp, 8
    .cfi_restore %rbp
    ret
    .cfi_restore_state
2:  and $-16, %rsp
    sub $16 * 16, %rsp
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\i, \i * 16(%rsp)
    .endr
    mov \method, %rdi
    mov 8(%rbp), %rsi
    call hook_\name
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps \i * 16(%rsp), %xmm\i
    .endr
    lea -9 * 8(%rbp), %rsp
    jmp 1b
    .cfi_endproc
    .size thunk_\name, . - thunk_\name
.endm

    .text
    thunk enter, %r14
    thunk leave, -8(%rbp)

#endif

    .section .note.GNU-stack, "", %progbits
