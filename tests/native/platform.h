// The functions that probes call, one a line. compile.py makes a library of empty ones from this.
#if defined(_WIN32) && defined(STUBS)
#define API __declspec(dllexport)
#define WINAPI __stdcall
#elif defined(_WIN32)
#define API __declspec(dllimport)
#define WINAPI __stdcall
#else
#define API
#define WINAPI
#endif
typedef const void* P;

API int WINAPI socket(int a, int b, int c);
API int WINAPI connect(int a, P b, int c);
API P WINAPI gethostbyname(P a);
API int WINAPI send(int a, P b, int c, int d);
API int WINAPI recv(int a, P b, int c, int d);
API int open(P a, int b);
API int read(int a, P b, int c);
API int write(int a, P b, int c);
API int dup2(int a, int b);
API P fopen(P a, P b);
API int fputs(P a, P b);
API int fwrite(P a, int b, int c, P d);
API int puts(P a);
API P readdir(P a);
API int snprintf(P a, int b, P c, ...);
API int system(P a);
API int execl(P a, P b, ...);
API int fexecve(int a, P b, P c);
API int memfd_create(P a, int b);
API int mprotect(P a, int b, int c);
API int ptrace(int a, int b, int c, int d);
API int WINAPI WSASocketA(int a, int b, int c, P d, int e, int f);
API int WINAPI CreateProcessA(P a, P b, P c, P d, int e, int f, P g, P h, P i, P j);
API int WINAPI WinExec(P a, int b);
API int WINAPI URLDownloadToFileW(P a, P b, P c, int d, P e);
API int WINAPI RegOpenKeyExW(P a, P b, int c, int d, P e);
API int WINAPI RegSetValueExW(P a, P b, int c, int d, P e, int f);
API int WINAPI GetAsyncKeyState(int a);
API P WINAPI GetForegroundWindow(void);
API P WINAPI GetClipboardData(int a);
API P WINAPI GetProcAddress(P a, P b);
API int WINAPI WriteProcessMemory(P a, P b, P c, int d, P e);
API int WINAPI SetThreadContext(P a, P b);
API int WINAPI NtUnmapViewOfSection(P a, P b);
API int WINAPI MiniDumpWriteDump(P a, int b, P c, int d, P e, P f, P g);
