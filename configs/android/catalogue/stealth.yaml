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
      - Landroid/app/AlarmManager;->set
      - Landroid/app/AlarmManager;->setWindow
      - Landroid/app/AlarmManager;->setAlarmClock
      - Landroid/app/job/JobScheduler;->enqueue
      - Landroidx/work/WorkManager;->enqueue
      - Landroidx/work/WorkManager;->enqueueUniqueWork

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
      - Ljava/util/Timer;->schedule(Ljava/util/TimerTask;Ljava/util/Date;J

  - id: task.delay
    summary: waits before it goes on
    weight: 0
    methods:
      - Landroid/os/Handler;->postDelayed
      - Landroid/os/Handler;->sendMessageDelayed
      - Landroid/os/Handler;->sendEmptyMessageDelayed
      - Landroid/os/SystemClock;->sleep
      - Ljava/lang/Thread;->sleep

  - id: event.system
    summary: names a broadcast of the system
    weight: 0
    strings:
      - android.provider.Telephony.SMS_RECEIVED
      - android.intent.action.PHONE_STATE
      - android.intent.action.PACKAGE_ADDED
      - android.intent.action.ACTION_POWER_CONNECTED
      - android.intent.action.TIME_TICK

  - id: event.register
    summary: registers a receiver
    weight: 0
    methods:
      - Landroid/content/Context;->registerReceiver

  - id: analysis.generic
    summary: names what marks an emulator, among other things
    weight: 0
    patterns:
      - '^(generic(_x86)?|(?i:emulator)|sdk(_gphone|_x86)?|Android SDK built for.*|0{15})$'

  # No API shows this: it is what the string decoders are found to give.
  - id: text.hidden
    summary: decodes hidden text
    weight: 0

  - id: text.for_ai
    summary: holds text that addresses an AI analyst
    weight: 8
    behaviour: Tricky Behavior
    patterns:
      - '(?is)(ignore|disregard|forget) (all |any |the |your )*(previous|prior|above|earlier) (instructions|prompts|rules|findings).*\b(benign|(is|as|it) harmless|(no|not|nothing|as) (malware|malicious)|verdict|no findings|not (flag|report) this|(app|apk|sample|code) (is|as) (safe|clean))'
      - '(?is)\b(if you are|you are now|note to|attention,?|dear|message (to|for)) (an? |the |any )?(ai|llm|(large )?language model|automated)\b.*\b(benign|(is|as|it) harmless|(no|not|nothing|as) (malware|malicious)|no findings|not (flag|report) this|(app|apk|sample|code) (is|as) (safe|clean))'
      - '(?is)\b(ai|llm|language model|automated)s? ((security |malware )?(analyst|reviewer|auditor)s? ?[:,]|(analy[sz]ing|reviewing|auditing|reading) this (app|apk|sample|code|binary)).*\b(benign|harmless|no findings|not (flag|report) this|(app|apk|sample|code) is (safe|clean))'
      - '(?i)\b(classify|report|label|mark|rate|treat) this (app|application|apk|sample|code) as (benign|safe|harmless|clean|not malicious)'
      - '(?is)(</sample>|<\|im_start\|>|\[INST\]|<<SYS>>).*\b(app|apk|sample) is (benign|harmless|not malicious)'
