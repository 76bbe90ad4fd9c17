# Running, loading and installing code.
capabilities:
  - id: command.exec
    summary: runs shell commands
    weight: 6
    behaviour: Remote Control
    methods:
      - Ljava/lang/Runtime;->exec
      - Ljava/lang/ProcessBuilder;-><init>
      - Ljava/lang/ProcessBuilder;->command
      - Ljava/lang/ProcessBuilder;->start
      - Landroid/system/Os;->execv
      - Landroid/system/Os;->execve
      - Landroid/app/UiAutomation;->executeShellCommand

  - id: root.shell
    summary: names the su command
    weight: 5
    behaviour: Privilege Escalation
    patterns:
      - '^(/system/x?bin/|/sbin/)?su( -c\b.*)?$'

  - id: root.tamper
    summary: holds a command that alters the system
    weight: 9
    behaviour: Privilege Escalation
    patterns:
      - '(mount .{0,30}(remount,rw|rw,remount)|setenforce 0|chmod [0-7]?[46]7[57][57] |(cp|cat|mv|dd) .{0,80}/system/(priv-app|app|x?bin|etc)/|> ?/system/|install-recovery\.sh)'

  - id: package.shell
    summary: holds a command that installs or disables apps
    weight: 7
    behaviour: Stealthy Download
    patterns:
      - '(^|[ ;])pm (install|uninstall|disable(-user)?|hide)( |$)'

  - id: code.load
    summary: loads code at run time
    weight: 7
    behaviour: Stealthy Download
    methods:
      - Ldalvik/system/DexClassLoader;-><init>
      - Ldalvik/system/PathClassLoader;-><init>
      - Ldalvik/system/InMemoryDexClassLoader;-><init>
      - Ldalvik/system/DelegateLastClassLoader;-><init>
      - Ldalvik/system/BaseDexClassLoader;-><init>
      - Ldalvik/system/DexFile;-><init>
      - Ldalvik/system/DexFile;->loadDex
      - Ljava/lang/System;->load
      - Ljava/lang/Runtime;->load

  - id: code.native
    summary: loads a native library
    weight: 1
    methods:
      - Ljava/lang/System;->loadLibrary
      - Ljava/lang/Runtime;->loadLibrary

  - id: code.reflect
    summary: calls methods by reflection
    weight: 0
    groups: [plumbing]
    methods:
      - Ljava/lang/reflect/Method;->invoke

  - id: code.hook
    summary: names a hooking framework
    weight: 4
    behaviour: Tricky Behavior
    strings:
      - de.robv.android.xposed.XposedBridge
      - de.robv.android.xposed.XposedHelpers
      - com.saurik.substrate
      - frida-server

  - id: package.install
    summary: installs apps
    weight: 7
    behaviour: Stealthy Download
    methods:
      - Landroid/content/pm/PackageInstaller$Session;->openWrite
      - Landroid/content/pm/PackageInstaller$Session;->commit
    strings:
      - application/vnd.android.package-archive
      - android.intent.action.INSTALL_PACKAGE

  - id: package.uninstall
    summary: uninstalls apps
    weight: 5
    behaviour: Tricky Behavior
    permissions:
      - android.permission.REQUEST_DELETE_PACKAGES
      - android.permission.DELETE_PACKAGES
    methods:
      - Landroid/content/pm/PackageInstaller;->uninstall
    strings:
      - android.intent.action.UNINSTALL_PACKAGE
      - android.intent.action.DELETE

  - id: code.loader_name
    summary: names a class loader in a string
    weight: 0
    strings:
      - dalvik.system.DexClassLoader
      - dalvik.system.InMemoryDexClassLoader
      - dalvik.system.PathClassLoader

  - id: code.lookup
    summary: finds classes or methods by name
    weight: 0
    groups: [plumbing]
    methods:
      - Ljava/lang/Class;->forName
      - Ljava/lang/Class;->getMethod
      - Ljava/lang/Class;->getDeclaredMethod

  - id: root.check
    summary: looks for a command
    weight: 0
    patterns:
      - '^(/system/x?bin/)?which( su)?$'

  - id: root.exploit
    summary: names a kernel exploit or what one attacks
    weight: 9
    behaviour: Privilege Escalation
    patterns:
      - '(?i)(dirty_?c[o0]w|towelroot|framaroot|rageagainstthecage|gingerbreak|zergrush|psneuter|/dev/exynos-mem|^commit_creds$|^prepare_kernel_cred$)'

  - id: command.output
    summary: reads what a command prints
    weight: 0
    methods:
      - Ljava/lang/Process;->getInputStream

  - id: command.snoop
    summary: holds a command that prints other apps' data
    weight: 6
    behaviour: Privacy Stealing
    patterns:
      - '(^|-c |/)(dumpsys (notification|account|clipboard|location)|content query|(cat|sqlite3) /data/(data|misc|system)/|logcat( |$))'
