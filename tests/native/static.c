// A reverse shell's shape in a static program, which has only system calls to go by. Inert.
#if defined(__x86_64__)
#define CALL(x64, arm, arm64, a, b) \
  ({ long r; __asm__ volatile("syscall" : "=a"(r) : "a"(x64), "D"(a), "S"(b) : "rcx", "r11"); r; })
#else
#if defined(__aarch64__)
#define REGISTERS(arm, arm64) register long n __asm__("x8") = arm64, r __asm__("x0"), s __asm__("x1")
#else
#define REGISTERS(arm, arm64) register long n __asm__("r7") = arm, r __asm__("r0"), s __asm__("r1")
#endif
#define CALL(x64, arm, arm64, a, b) \
  ({ REGISTERS(arm, arm64); r = (long)(a); s = b; __asm__ volatile("svc 0" : "+r"(r) : "r"(n), "r"(s)); r; })
#endif

__attribute__((noinline)) static long open_socket(long kind) { return CALL(41, 281, 198, kind, 1); }
__attribute__((noinline)) static long redirect(long fd) { return CALL(292, 358, 24, fd, 0); }

int main(int count) {
  redirect(open_socket(count));
  return CALL(59, 11, 221, "/invalid/bin/sh", 0);
}
