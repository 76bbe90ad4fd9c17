# The techniques of MITRE ATT&CK Enterprise that a stand-alone binary can be shown to use. Ids, names
# and tactics are MITRE's, and the rest is ours. ../techniques.yaml explains the fields.
attack_version: "18.0"
techniques:
  - id: T1003.001
    name: LSASS Memory
    tactics: [credential-access]
    minimum: present
    shown_by: [native.dump]
    summary: Copies the memory of the Windows process that holds credentials.
  - id: T1027.002
    name: Software Packing
    tactics: [defense-evasion]
    minimum: present
    summary: Keeps its real code compressed or encrypted until it runs. Honest installers do too.
  - id: T1027.010
    name: Command Obfuscation
    tactics: [defense-evasion]
    minimum: present
    shown_by: [native.hidden_script]
    summary: Runs a command that is encoded so that it cannot be read.
  - id: T1041
    name: Exfiltration Over C2 Channel
    tactics: [exfiltration]
    minimum: flows
    shown_by: [network.send]
    summary: Sends what it has collected to its server. It takes a flow of that data, not a mere connection.
  - id: T1053.003
    name: Cron
    tactics: [execution, persistence, privilege-escalation]
    minimum: present
    shown_by: [native.cron]
    summary: Adds itself to the schedule of cron.
  - id: T1055
    name: Process Injection
    tactics: [defense-evasion, privilege-escalation]
    minimum: present
    shown_by: [native.remote_memory, native.remote_thread]
    summary: Writes code into another process and runs it there. Debuggers do too.
  - id: T1055.012
    name: Process Hollowing
    tactics: [defense-evasion, privilege-escalation]
    minimum: present
    shown_by: [native.unmap]
    summary: Starts a process, and replaces its image before it runs.
  - id: T1056.001
    name: Keylogging
    tactics: [collection, credential-access]
    minimum: present
    shown_by: [native.keys]
    summary: Records what is typed in other programs. Games and hot keys only test for keys.
  - id: T1059
    name: Command and Scripting Interpreter
    tactics: [execution]
    minimum: present
    shown_by: [command.exec, native.descriptor, native.shell, native.shell_socket]
    summary: Has a shell run commands that someone else chooses.
  - id: T1059.004
    name: Unix Shell
    tactics: [execution]
    minimum: present
    shown_by: [native.shell, native.shell_socket, command.exec]
    summary: Runs commands through sh, bash or another Unix shell.
  - id: T1068
    name: Exploitation for Privilege Escalation
    tactics: [privilege-escalation]
    minimum: present
    shown_by: [root.exploit]
    summary: Attacks a flaw in the kernel to become root.
  - id: T1070
    name: Indicator Removal
    tactics: [defense-evasion]
    minimum: present
    shown_by: [native.traces]
    summary: Erases logs or the history of commands.
  - id: T1095
    name: Non-Application Layer Protocol
    tactics: [command-and-control]
    minimum: present
    shown_by: [native.descriptor, native.socket, native.shell_socket, network.socket, network.receive]
    summary: Takes commands over a bare socket.
  - id: T1098.004
    name: SSH Authorized Keys
    tactics: [persistence, privilege-escalation]
    minimum: present
    shown_by: [native.ssh_keys]
    summary: Adds a key with which someone can log in later.
  - id: T1102
    name: Web Service
    tactics: [command-and-control]
    minimum: present
    shown_by: [network.bot]
    summary: Uses a public chat or storage service as its server.
  - id: T1105
    name: Ingress Tool Transfer
    tactics: [command-and-control]
    minimum: present
    shown_by: [network.download, native.fetch_command, network.receive]
    summary: Downloads another program. An updater does too.
  - id: T1113
    name: Screen Capture
    tactics: [collection]
    minimum: present
    shown_by: [screen.capture]
    summary: Takes pictures of the screen.
  - id: T1115
    name: Clipboard Data
    tactics: [collection]
    minimum: present
    shown_by: [clipboard.read]
    summary: Collects what the user has copied.
  - id: T1123
    name: Audio Capture
    tactics: [collection]
    minimum: present
    shown_by: [audio.record]
    summary: Records from the microphone.
  - id: T1486
    name: Data Encrypted for Impact
    tactics: [impact]
    minimum: present
    shown_by: [ransom.note]
    summary: Encrypts the user's files and asks for payment.
  - id: T1490
    name: Inhibit System Recovery
    tactics: [impact]
    minimum: present
    shown_by: [native.recovery]
    summary: Destroys shadow copies or backups.
  - id: T1496
    name: Resource Hijacking
    tactics: [impact]
    minimum: present
    shown_by: [mining.pool]
    summary: Mines a currency on its victim's processor.
  - id: T1498
    name: Network Denial of Service
    tactics: [impact]
    minimum: present
    shown_by: [native.flood]
    summary: Floods another host with traffic.
  - id: T1547
    name: Boot or Logon Autostart Execution
    tactics: [persistence, privilege-escalation]
    minimum: present
    shown_by: [native.autostart]
    summary: Has the system start it at each boot or login.
  - id: T1552
    name: Unsecured Credentials
    tactics: [credential-access]
    minimum: present
    shown_by: [native.secrets]
    summary: Takes passwords, keys or cookies from the files that hold them.
  - id: T1562.001
    name: Disable or Modify Tools
    tactics: [defense-evasion]
    minimum: present
    shown_by: [native.defences]
    summary: Turns off antivirus software or another protection.
  - id: T1574.006
    name: Dynamic Linker Hijacking
    tactics: [defense-evasion, persistence, privilege-escalation]
    minimum: present
    shown_by: [native.preload]
    summary: Has the loader put its library into every process.
  - id: T1620
    name: Reflective Code Loading
    tactics: [defense-evasion]
    minimum: present
    shown_by: [native.memory_exec]
    summary: Runs a program from memory, so that no file holds it.
  - id: T1622
    name: Debugger Evasion
    tactics: [defense-evasion, discovery]
    minimum: present
    shown_by: [native.debugger, native.trace]
    summary: Looks for a debugger, or keeps one from attaching.
