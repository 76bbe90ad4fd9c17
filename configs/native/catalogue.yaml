# What native code can do. An id that the Android catalogue has too only gains functions here.
#
# functions  Imports and system calls, without leading underscores. NameA and NameW match Name.
# fragments  Parts of strings, of 7 characters or more, in any case.
capabilities:
  - id: network.socket
    functions: [connect, WSAConnect, WSAConnectByName]
  - id: network.listen
    functions: [listen]
  - id: network.send
    functions: [send, sendto, sendmsg, WSASend, WSASendTo, SSL_write, mbedtls_ssl_write, HttpSendRequest,
                InternetWriteFile, WinHttpSendRequest, WinHttpWriteData, FtpPutFile, curl_easy_perform]
  - id: network.receive
    functions: [recv, recvfrom, WSARecv, SSL_read, mbedtls_ssl_read, InternetReadFile, WinHttpReadData]
  - id: network.download
    functions: [URLDownloadToFile, URLDownloadToCacheFile]
  - id: command.exec
    functions: [system, wsystem, popen, wpopen, execl, execle, execlp, execv, execve, execvp, execvpe,
                posix_spawn, posix_spawnp, WinExec, CreateProcess, CreateProcessAsUser, ShellExecute,
                ShellExecuteEx, shell_command]
  - id: mining.pool
    fragments: ["stratum+tcp://", "stratum+ssl://", mining.subscribe, --donate-level]
  - id: ransom.note
    fragments: [files have been encrypted, files are encrypted!, files were encrypted, to decrypt your files,
                pay the ransom]
  - id: root.exploit
    fragments: [prepare_kernel_cred, /dev/exynos-mem]
  - id: root.tamper
    fragments: ["remount,rw /system", "rw,remount /system", install-recovery.sh]
  - id: network.bot
    fragments: [api.telegram.org/bot, discord.com/api/webhooks/, discordapp.com/api/webhooks/]
  - id: screen.capture
    functions: [CGDisplayCreateImage, CGWindowListCreateImage, XShmGetImage]
  - id: clipboard.read
    functions: [GetClipboardData]
  - id: audio.record
    functions: [waveInStart, AudioQueueNewInput]

  - id: native.descriptor
    summary: redirects standard input or output
    functions: [dup2, dup3]
  - id: native.socket
    summary: opens sockets
    functions: [socket, WSASocket, accept, accept4, WSAAccept]
  - id: native.shell
    summary: names a command shell
    weight: 1
    behaviour: Remote Control
    fragments: [/bin/sh, /bin/bash, /bin/zsh, /bin/dash, cmd.exe, powershell]
  - id: native.shell_socket
    summary: holds a command that joins a shell to a socket
    weight: 9
    behaviour: Remote Control
    fragments: [">& /dev/tcp/", ">&/dev/tcp/", "> /dev/tcp/", nc -e /bin/, ncat -e /bin/, "sh -i 2>&1|nc",
                "sh -i 2>&1 | nc"]
  - id: native.fetch_command
    summary: holds a command that downloads a file
    weight: 5
    behaviour: Stealthy Download
    fragments: [wget http, wget -q, wget -O, curl http, curl -s, curl -o, curl -fs, curl -L, curl -k, tftp -g,
                ".DownloadString(", ".DownloadFile(", certutil -urlcache, bitsadmin /transfer, mshta http]
  - id: native.hidden_script
    summary: holds a command that runs a hidden or encoded script
    weight: 7
    behaviour: Tricky Behavior
    fragments: [-windowstyle hidden, -w hidden, " -encodedcommand ", "powershell -enc ", "powershell.exe -enc ",
                "base64 -d | sh", "base64 -d|sh", "base64 -d | bash"]
  - id: native.lookup
    summary: finds functions by name
    functions: [dlsym, GetProcAddress]
  - id: native.memory_exec
    summary: runs a program from memory
    weight: 4
    behaviour: Stealthy Download
    functions: [fexecve, execveat, NSCreateObjectFileImageFromMemory]
  - id: native.memory_file
    summary: makes a file in memory
    functions: [memfd_create]
  - id: native.remote_memory
    summary: writes to another process's memory
    weight: 6
    behaviour: Tricky Behavior
    functions: [WriteProcessMemory, NtWriteVirtualMemory, process_vm_writev, mach_vm_write, vm_write]
  - id: native.remote_thread
    summary: starts or steers a thread of another process
    weight: 6
    behaviour: Tricky Behavior
    functions: [CreateRemoteThread, CreateRemoteThreadEx, NtCreateThreadEx, RtlCreateUserThread,
                NtQueueApcThread, QueueUserAPC, SetThreadContext, thread_create_running]
  - id: native.unmap
    summary: unmaps a process's image
    weight: 5
    behaviour: Tricky Behavior
    functions: [NtUnmapViewOfSection, ZwUnmapViewOfSection]
  - id: native.trace
    summary: traces processes
    weight: 3
    behaviour: Tricky Behavior
    functions: [ptrace]
  - id: native.debugger
    summary: looks for a debugger
    weight: 2
    behaviour: Tricky Behavior
    functions: [CheckRemoteDebuggerPresent]
    fragments: [TracerPid]
  - id: native.keys
    summary: reads the keyboard outside its own windows
    weight: 4
    behaviour: Privacy Stealing
    functions: [GetAsyncKeyState, SetWindowsHookEx, CGEventTapCreate, XQueryKeymap]
  - id: native.foreground
    summary: asks which window is in front
    functions: [GetForegroundWindow]
  - id: native.secrets
    summary: names a store of passwords, keys or cookies
    weight: 5
    behaviour: Privacy Stealing
    fragments: [/etc/shadow, .ssh/id_rsa, .ssh/id_ed25519, .aws/credentials, Login Data, logins.json, key4.db,
                cookies.sqlite, '\Network\Cookies', wallet.dat, login.keychain, .docker/config.json,
                .git-credentials, .bash_history]
  - id: native.dump
    summary: dumps a process's memory
    weight: 3
    behaviour: Privacy Stealing
    functions: [MiniDumpWriteDump]
  - id: native.lsass
    summary: names the process that holds Windows credentials
    weight: 5
    behaviour: Privacy Stealing
    fragments: [lsass.exe]
  - id: native.cron
    summary: names the schedule of cron
    weight: 3
    fragments: [/etc/crontab, /etc/cron., /var/spool/cron, "| crontab -", "|crontab -"]
  - id: native.autostart
    summary: names a place from which programs start by themselves
    weight: 3
    fragments: ['\CurrentVersion\Run', '\Programs\Startup', /Library/LaunchAgents, /Library/LaunchDaemons,
                /etc/rc.local, /.config/autostart, /etc/systemd/system/, schtasks /create]
  - id: native.preload
    summary: names the list of libraries that every process loads
    weight: 5
    behaviour: Privilege Escalation
    fragments: [/etc/ld.so.preload]
  - id: native.ssh_keys
    summary: names the keys that may log in by SSH
    weight: 4
    behaviour: Remote Control
    fragments: [.ssh/authorized_keys]
  - id: native.recovery
    summary: holds a command that destroys backups
    weight: 9
    behaviour: Ransom
    fragments: [delete shadows, shadowcopy delete, wbadmin delete catalog, recoveryenabled no]
  - id: native.defences
    summary: holds a command that turns off security software
    weight: 7
    behaviour: Tricky Behavior
    fragments: [-DisableRealtimeMonitoring, DisableAntiSpyware, Add-MpPreference -Exclusion,
                allprofiles state off, spctl --master-disable, setenforce 0, ufw disable]
  - id: native.traces
    summary: holds a command that erases logs
    weight: 7
    behaviour: Tricky Behavior
    fragments: ["wevtutil cl ", rm -rf /var/log, rm -f /var/log/, "history -c;", unset HISTFILE]
  - id: native.flood
    summary: names kinds of flooding attack
    weight: 8
    behaviour: Remote Control
    fragments: [udp flood, udpflood, synflood, syn flood, http flood, httpflood, ack flood, slowloris]
  - id: native.encrypt
    summary: encrypts data
    weight: 1
    functions: [CryptEncrypt, BCryptEncrypt, EVP_EncryptUpdate, CCCrypt, AES_cbc_encrypt]
  - id: native.list_files
    summary: lists files
    functions: [readdir, readdir64, FindNextFile, nftw, fts_read, getdents64]
  - id: native.write
    summary: writes files or settings
    functions: [write, fwrite, fputs, fprintf, WriteFile, RegSetValueEx, RegSetKeyValue, CopyFile]
