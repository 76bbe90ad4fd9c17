# How data moves through native code. Arguments count from 0, and a pointer stands for what it
# points to.

# The flows that are reported. A capability that has `fragments` starts where code names the string.
interests:
  - {from: [network.receive], to: [command.exec, native.memory_exec]}
  - {from: [native.socket], to: [native.descriptor, command.exec]}
  - {from: [native.secrets, native.keys, clipboard.read], to: [network.send]}
  - {from: [native.keys], to: [native.write]}
  - {from: [native.cron, native.autostart, native.preload, native.ssh_keys], to: [native.write, command.exec]}
  - from: [native.shell_socket, native.fetch_command, native.hidden_script, native.recovery, native.defences,
           native.traces]
    to: [command.exec]

# reads         The arguments whose data it takes; `format` is one that names more, as in printf.
# writes        The argument into which it puts that data, and with `returns` its result has it.
# source, sink  The capability whose data it gives, and that to which it hands what it reads.
# on_socket     The function that it acts as when its first argument is a socket.
# looks_up      The argument that names the function which it returns.
# starts        The argument that is a function, to be run on the next argument.
# record_bytes  The size of the list or the structure that the last of `reads` points to.
# arity         How many arguments it has.
# A name that ends in * is a prefix. Any other function passes nothing on.
models:
  - {functions: [socket, WSASocket], source: native.socket, opens_socket: true, returns: true, arity: 3}
  - {functions: [accept, accept4, WSAAccept], source: native.socket, opens_socket: true, returns: true}
  - {functions: [send], reads: [1], sink: network.send, arity: 4}
  - {functions: [sendto, sendmsg, WSASend, WSASendTo, SSL_write, mbedtls_ssl_write, InternetWriteFile,
                 WinHttpWriteData, InternetOpenUrl], reads: [1], sink: network.send}
  - {functions: [HttpSendRequest, WinHttpSendRequest], reads: [1, 3], sink: network.send}
  - {functions: [curl_easy_setopt], reads: [2], sink: network.send, arity: 3}
  - {functions: [getaddrinfo, gethostbyname, inet_addr], reads: [0], returns: true, arity: 1}
  - {functions: [recv, recvfrom, SSL_read, mbedtls_ssl_read, InternetReadFile, WinHttpReadData],
     source: network.receive, writes: 1, arity: 3}
  - {functions: [dup2, dup3], on_socket: socket_dup, arity: 2}
  - {functions: [socket_dup], reads: [0], sink: native.descriptor}

  - {functions: [system, wsystem, popen, wpopen, WinExec], reads: [0], sink: command.exec, arity: 1}
  # What system and popen are called in a static program that has no symbols.
  - {functions: [shell_command], reads: [0, 1], sink: command.exec, arity: 2}
  - {functions: [execv, execve, execvp, execvpe], reads: [0, 1], record_bytes: 32, sink: command.exec, arity: 2}
  - {functions: [execl, execle, execlp], reads: [0, 1, 2, 3], sink: command.exec, arity: 4}
  - {functions: [posix_spawn, posix_spawnp], reads: [1, 4], record_bytes: 32, sink: command.exec, arity: 5}
  # Argument 8 holds the handles that become the new process's input and output.
  - {functions: [CreateProcess], reads: [0, 1, 8], record_bytes: 104, sink: command.exec, arity: 10}
  - {functions: [ShellExecute], reads: [2, 3], sink: command.exec, arity: 6}
  - {functions: [fexecve, execveat, NSCreateObjectFileImageFromMemory], reads: [0], sink: native.memory_exec}
  - {functions: [dlsym, GetProcAddress], looks_up: 1, arity: 2}
  - {functions: [pthread_create, CreateThread, beginthreadex], starts: 2}
  - {functions: [ptrace], arity: 2}
  - {functions: [SetWindowsHookEx], arity: 4}
  - {functions: [GetAsyncKeyState], source: native.keys, returns: true, arity: 1}
  - {functions: [GetClipboardData], source: clipboard.read, returns: true, arity: 1}

  # A file's handle stands for its name, and so does what is read through it.
  - {functions: [open, open64, open_2, fopen, fopen64, wfopen, creat, CreateFile], reads: [0], returns: true, arity: 2}
  - {functions: [openat], reads: [1], returns: true, arity: 3}
  - {functions: [RegOpenKeyEx], reads: [1], writes: 4, arity: 5}
  - {functions: [RegOpenKey, RegCreateKey], reads: [1], writes: 2, arity: 3}
  - {functions: [RegCreateKeyEx], reads: [1], writes: 7, arity: 9}
  - {functions: [RegSetValueEx], reads: [0], sink: native.write, arity: 6}
  - {functions: [RegSetKeyValue, CopyFile], reads: [1], sink: native.write}
  - {functions: [read, pread, pread64, ReadFile], reads: [0], writes: 1, on_socket: recv, arity: 3}
  - {functions: [fread], reads: [3], writes: 0, arity: 4}
  - {functions: [fgets], reads: [2], writes: 0, returns: true, arity: 3}
  - {functions: [mmap, mmap64], reads: [4], returns: true, arity: 6}
  - {functions: [write, WriteFile], reads: [0, 1], writes: 0, sink: native.write, on_socket: send, arity: 3}
  - {functions: [fwrite], reads: [0, 3], sink: native.write, arity: 4}
  - {functions: [fputs, fputc], reads: [0, 1], sink: native.write, arity: 2}
  - {functions: [fprintf], reads: [0], format: 1, sink: native.write}
  - {functions: [dprintf], reads: [0], format: 1, sink: native.write, on_socket: socket_printf}
  - {functions: [socket_printf], format: 1, sink: network.send}
  - {functions: [android_log_print], format: 2, sink: log.write}
  - {functions: [android_log_write], reads: [2], sink: log.write, arity: 3}

  - {functions: [memcpy, memmove, strcpy, strncpy, stpcpy, strcat, strncat, wcscpy, wcscat, lstrcpy, lstrcat,
                 aeabi_memcpy, aeabi_memcpy4, aeabi_memcpy8, aeabi_memmove], reads: [1], writes: 0, returns: true}
  - {functions: [strlcpy, strlcat], reads: [1], writes: 0}
  - {functions: [strcpy_s, strcat_s, memcpy_s, wcscpy_s, wcscat_s], reads: [2], writes: 0}
  - {functions: [strdup, strndup, strchr, strrchr, strstr, strtok, strtok_r, realloc, GlobalLock], reads: [0],
     returns: true}
  - {functions: [sprintf, wsprintf, asprintf], format: 1, writes: 0}
  - {functions: [snprintf, swprintf, sprintf_s], format: 2, writes: 0}
  - {functions: [sprintf_chk], format: 3, writes: 0}
  - {functions: [snprintf_chk], format: 4, writes: 0}
  - {functions: [fprintf_chk], reads: [0], format: 2, sink: native.write}
  - {functions: [ExpandEnvironmentStrings], reads: [0], writes: 1}
  - {functions: [EVP_EncryptUpdate], reads: [3], writes: 1}
  - {functions: [AES_cbc_encrypt, AES_encrypt], reads: [0], writes: 1}
  - {functions: [EVP_EncodeBlock], reads: [1], writes: 0}
  - {functions: [compress, compress2], reads: [2], writes: 0}
  # The members of std::string, in libc++ and in libstdc++.
  - {functions: [_ZNSt6__ndk112basic_string*, _ZNSt3__112basic_string*, _ZNSt7__cxx1112basic_string*],
     reads: [1], writes: 0, returns: true}

  - {functions: [JNIEnv.GetStringUTFChars, JNIEnv.GetStringChars, JNIEnv.GetStringCritical,
                 JNIEnv.GetByteArrayElements, JNIEnv.GetCharArrayElements, JNIEnv.GetIntArrayElements,
                 JNIEnv.GetPrimitiveArrayCritical, JNIEnv.GetObjectArrayElement, JNIEnv.GetObjectField,
                 JNIEnv.GetDirectBufferAddress, JNIEnv.NewGlobalRef, JNIEnv.NewStringUTF,
                 JNIEnv.CallObjectMethod, JNIEnv.CallObjectMethodV], reads: [1], returns: true, arity: 2}
  - {functions: [JNIEnv.GetByteArrayRegion, JNIEnv.GetStringUTFRegion, JNIEnv.GetStringRegion], reads: [1],
     writes: 4, arity: 5}

# Positions in the table of a JNIEnv.
jni:
  - {name: JNIEnv.FindClass, number: 6}
  - {name: JNIEnv.NewGlobalRef, number: 21}
  - {name: JNIEnv.GetObjectClass, number: 31}
  - {name: JNIEnv.GetMethodID, number: 33}
  - {name: JNIEnv.CallObjectMethod, number: 34}
  - {name: JNIEnv.CallObjectMethodV, number: 35}
  - {name: JNIEnv.CallVoidMethod, number: 61}
  - {name: JNIEnv.CallVoidMethodV, number: 62}
  - {name: JNIEnv.GetFieldID, number: 94}
  - {name: JNIEnv.GetObjectField, number: 95}
  - {name: JNIEnv.GetStaticMethodID, number: 113}
  - {name: JNIEnv.CallStaticObjectMethod, number: 114}
  - {name: JNIEnv.CallStaticObjectMethodV, number: 115}
  - {name: JNIEnv.CallStaticVoidMethod, number: 141}
  - {name: JNIEnv.CallStaticVoidMethodV, number: 142}
  - {name: JNIEnv.GetStringChars, number: 165}
  - {name: JNIEnv.NewStringUTF, number: 167}
  - {name: JNIEnv.GetStringUTFLength, number: 168}
  - {name: JNIEnv.GetStringUTFChars, number: 169}
  - {name: JNIEnv.ReleaseStringUTFChars, number: 170}
  - {name: JNIEnv.GetArrayLength, number: 171}
  - {name: JNIEnv.GetObjectArrayElement, number: 173}
  - {name: JNIEnv.GetByteArrayElements, number: 184}
  - {name: JNIEnv.GetCharArrayElements, number: 185}
  - {name: JNIEnv.GetIntArrayElements, number: 187}
  - {name: JNIEnv.ReleaseByteArrayElements, number: 192}
  - {name: JNIEnv.GetByteArrayRegion, number: 200}
  - {name: JNIEnv.RegisterNatives, number: 215}
  - {name: JNIEnv.GetStringRegion, number: 220}
  - {name: JNIEnv.GetStringUTFRegion, number: 221}
  - {name: JNIEnv.GetPrimitiveArrayCritical, number: 222}
  - {name: JNIEnv.GetStringCritical, number: 224}
  - {name: JNIEnv.GetDirectBufferAddress, number: 230}

# The ordinals by which programs import from ws2_32.dll and wsock32.dll.
winsock:
  - {name: accept, number: 1}
  - {name: bind, number: 2}
  - {name: closesocket, number: 3}
  - {name: connect, number: 4}
  - {name: listen, number: 13}
  - {name: recv, number: 16}
  - {name: recvfrom, number: 17}
  - {name: send, number: 19}
  - {name: sendto, number: 20}
  - {name: socket, number: 23}
  - {name: gethostbyname, number: 52}
  - {name: WSAStartup, number: 115}

# Of Linux.
system_calls:
  - {name: read, x86: 3, x64: 0, arm: 3, arm64: 63}
  - {name: write, x86: 4, x64: 1, arm: 4, arm64: 64}
  - {name: open, x86: 5, x64: 2, arm: 5}
  - {name: execve, x86: 11, x64: 59, arm: 11, arm64: 221}
  - {name: ptrace, x86: 26, x64: 101, arm: 26, arm64: 117}
  - {name: dup2, x86: 63, x64: 33, arm: 63}
  - {name: getdents64, x86: 220, x64: 217, arm: 217, arm64: 61}
  - {name: socket, x86: 359, x64: 41, arm: 281, arm64: 198}
  - {name: connect, x86: 362, x64: 42, arm: 283, arm64: 203}
  - {name: listen, x86: 363, x64: 50, arm: 284, arm64: 201}
  - {name: accept, x64: 43, arm: 285, arm64: 202}
  - {name: send, arm: 289}
  - {name: sendto, x86: 369, x64: 44, arm: 290, arm64: 206}
  - {name: recv, arm: 291}
  - {name: recvfrom, x86: 371, x64: 45, arm: 292, arm64: 207}
  - {name: sendmsg, x86: 370, x64: 46, arm: 296, arm64: 211}
  - {name: openat, x86: 295, x64: 257, arm: 322, arm64: 56}
  - {name: dup3, x86: 330, x64: 292, arm: 358, arm64: 24}
  - {name: accept4, x86: 364, x64: 288, arm: 366, arm64: 242}
  - {name: process_vm_writev, x86: 348, x64: 311, arm: 377, arm64: 271}
  - {name: memfd_create, x86: 356, x64: 319, arm: 385, arm64: 279}
  - {name: execveat, x86: 358, x64: 322, arm: 387, arm64: 281}
