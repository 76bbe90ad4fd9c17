# Hiding, staying alive and avoiding analysis.
capabilities:
  - id: component.toggle
    summary: turns its own components on or off
    weight: 4
    behaviour: Tricky Behavior
    methods:
      - Landroid/content/pm/PackageManager;->setComponentEnabledSetting
      - Landroid/content/pm/PackageManager;->setComponentEnabledSettings
      - Landroid/content/pm/PackageManager;->setApplicationEnabledSetting

  - id: component.name
    summary: names a component
    weight: 0
    methods:
      - Landroid/content/ComponentName;-><init>

  - id: component.self
    summary: names the running activity
    weight: 0
    methods:
      - Landroid/app/Activity;->getComponentName

  - id: task.schedule
    summary: schedules background work
    weight: 1
    methods:
      - Landroid/app/AlarmManager;->setRepeating
      - Landroid/app/AlarmManager;->setInexactRepeating
      - Landroid/app/AlarmManager;->setExact
      - Landroid/app/AlarmManager;->setExactAndAllowWhileIdle
      - Landroid/app/AlarmManager;->setAndAllowWhileIdle
      - Landroid/app/job/JobScheduler;->schedule
      - Landroidx/work/WorkManager;->enqueueUniquePeriodicWork

  - id: task.foreground
    summary: runs a foreground service
    weight: 1
    permissions:
      - android.permission.FOREGROUND_SERVICE
    methods:
      - Landroid/app/Service;->startForeground

  - id: power.exempt
    summary: asks to be exempt from battery saving
    weight: 2
    permissions:
      - android.permission.REQUEST_IGNORE_BATTERY_OPTIMIZATIONS
    strings:
      - android.settings.REQUEST_IGNORE_BATTERY_OPTIMIZATIONS

  - id: analysis.debugger
    summary: checks for a debugger
    weight: 2
    behaviour: Tricky Behavior
    methods:
      - Landroid/os/Debug;->isDebuggerConnected

  - id: analysis.emulator
    summary: checks for an emulator
    weight: 3
    behaviour: Tricky Behavior
    strings:
      - goldfish
      - ranchu
      - google_sdk
      - Genymotion
      - vbox86p
      - ro.kernel.qemu
      - /dev/qemu_pipe
      - /dev/socket/qemud
      - '15555215554'

  - id: component.launch
    summary: finds an app's launcher activity
    weight: 0
    methods:
      - Landroid/content/pm/PackageManager;->getLaunchIntentForPackage

  - id: event.screen
    summary: listens for the screen to wake or unlock
    weight: 0
    strings:
      - android.intent.action.USER_PRESENT
      - android.intent.action.SCREEN_ON
      - android.intent.action.SCREEN_OFF

  - id: task.repeat
    summary: repeats work on a timer
    weight: 0
    methods:
      - Ljava/util/Timer;->schedule(Ljava/util/TimerTask;JJ
      - Ljava/util/Timer;->scheduleAtFixedRate
      - Ljava/util/concurrent/ScheduledExecutorService;->scheduleAtFixedRate
      - Ljava/util/concurrent/ScheduledExecutorService;->scheduleWithFixedDelay
