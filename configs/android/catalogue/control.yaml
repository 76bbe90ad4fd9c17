# Acting on the device and on other apps.
capabilities:
  - id: accessibility.read
    summary: reads other apps' screens through accessibility
    weight: 7
    groups: [private]
    behaviour: Abusing Accessibility
    permissions:
      - android.permission.BIND_ACCESSIBILITY_SERVICE
    methods:
      - Landroid/view/accessibility/AccessibilityRecord;->getText
      - Landroid/view/accessibility/AccessibilityRecord;->getBeforeText
      - Landroid/view/accessibility/AccessibilityRecord;->getContentDescription
      - Landroid/view/accessibility/AccessibilityRecord;->getSource
      - Landroid/view/accessibility/AccessibilityEvent;->getText
      - Landroid/view/accessibility/AccessibilityEvent;->getBeforeText
      - Landroid/view/accessibility/AccessibilityEvent;->getContentDescription
      - Landroid/view/accessibility/AccessibilityEvent;->getSource
      - Landroid/view/accessibility/AccessibilityNodeInfo;->getText
      - Landroid/view/accessibility/AccessibilityNodeInfo;->getContentDescription
      - Landroid/accessibilityservice/AccessibilityService;->getRootInActiveWindow
      - Landroid/accessibilityservice/AccessibilityService;->getWindows

  - id: accessibility.app
    summary: sees through accessibility which app is in front
    weight: 3
    behaviour: Abusing Accessibility
    permissions:
      - android.permission.BIND_ACCESSIBILITY_SERVICE
    methods:
      - Landroid/view/accessibility/AccessibilityEvent;->getPackageName

  - id: accessibility.find
    summary: searches other apps' screens
    weight: 6
    behaviour: Abusing Accessibility
    permissions:
      - android.permission.BIND_ACCESSIBILITY_SERVICE
    methods:
      - Landroid/view/accessibility/AccessibilityNodeInfo;->findAccessibilityNodeInfosByText
      - Landroid/view/accessibility/AccessibilityNodeInfo;->findAccessibilityNodeInfosByViewId

  - id: accessibility.act
    summary: acts in other apps through accessibility
    weight: 7
    behaviour: Abusing Accessibility
    permissions:
      - android.permission.BIND_ACCESSIBILITY_SERVICE
    methods:
      - Landroid/view/accessibility/AccessibilityNodeInfo;->performAction
      - Landroid/accessibilityservice/AccessibilityService;->performGlobalAction
      - Landroid/accessibilityservice/AccessibilityService;->dispatchGesture

  - id: screen.consent
    summary: names a permission or install prompt
    weight: 7
    behaviour: Abusing Accessibility
    patterns:
      - '^com\.(google\.)?android\.(packageinstaller|permissioncontroller)(:id/\w+)?$'

  - id: screen.removal
    summary: names a screen that removes or stops an app
    weight: 7
    behaviour: Abusing Accessibility
    patterns:
      - '(?i)(^uninstall$|^force stop$|^deactivate( this device admin.*)?$|^app info$|^device admin(istrator| app)?s?$|UninstallerActivity|DeviceAdminAdd$|InstalledAppDetails(Top)?$|settings:id/(force_stop|uninstall)_button)'

  - id: keyboard.input
    summary: types into and reads text fields as a keyboard
    weight: 4
    groups: [private]
    behaviour: Privacy Stealing
    permissions:
      - android.permission.BIND_INPUT_METHOD
    methods:
      - Landroid/inputmethodservice/InputMethodService;->getCurrentInputConnection

  - id: input.inject
    summary: injects touches or keys
    weight: 6
    behaviour: Remote Control
    permissions:
      - android.permission.INJECT_EVENTS
    methods:
      - Landroid/app/Instrumentation;->sendPointerSync
      - Landroid/app/Instrumentation;->sendKeySync
      - Landroid/app/Instrumentation;->sendKeyDownUpSync
      - Landroid/app/Instrumentation;->sendStringSync
      - Landroid/app/UiAutomation;->injectInputEvent
    strings:
      - injectInputEvent

  - id: admin.request
    summary: asks to be a device administrator
    weight: 5
    behaviour: Privilege Escalation
    strings:
      - android.app.action.ADD_DEVICE_ADMIN

  - id: admin.lock
    summary: locks the screen
    weight: 6
    behaviour: Ransom
    permissions:
      - android.permission.BIND_DEVICE_ADMIN
    methods:
      - Landroid/app/admin/DevicePolicyManager;->lockNow

  - id: admin.wipe
    summary: wipes the device
    weight: 9
    behaviour: Ransom
    permissions:
      - android.permission.BIND_DEVICE_ADMIN
    methods:
      - Landroid/app/admin/DevicePolicyManager;->wipeData
      - Landroid/app/admin/DevicePolicyManager;->wipeDevice
      - Landroid/os/RecoverySystem;->rebootWipeUserData

  - id: admin.password
    summary: changes the lock-screen password
    weight: 9
    behaviour: Ransom
    permissions:
      - android.permission.BIND_DEVICE_ADMIN
    methods:
      - Landroid/app/admin/DevicePolicyManager;->resetPassword
      - Landroid/app/admin/DevicePolicyManager;->resetPasswordWithToken

  - id: admin.restrict
    summary: restricts apps or hardware as an administrator
    weight: 4
    behaviour: Privilege Escalation
    permissions:
      - android.permission.BIND_DEVICE_ADMIN
    methods:
      - Landroid/app/admin/DevicePolicyManager;->setUninstallBlocked
      - Landroid/app/admin/DevicePolicyManager;->setApplicationHidden
      - Landroid/app/admin/DevicePolicyManager;->setPackagesSuspended
      - Landroid/app/admin/DevicePolicyManager;->setCameraDisabled
      - Landroid/app/admin/DevicePolicyManager;->setMaximumTimeToLock
      - Landroid/app/admin/DevicePolicyManager;->reboot
      - Landroid/app/admin/DevicePolicyManager;->addUserRestriction
      - Landroid/app/admin/DevicePolicyManager;->setPermissionGrantState
      - Landroid/app/admin/DevicePolicyManager;->setLockTaskPackages

  - id: keyguard.disable
    summary: dismisses the lock screen
    weight: 3
    behaviour: Tricky Behavior
    permissions:
      - android.permission.DISABLE_KEYGUARD
    methods:
      - Landroid/app/KeyguardManager$KeyguardLock;->disableKeyguard
      - Landroid/app/KeyguardManager;->requestDismissKeyguard

  - id: window.add
    summary: adds a window
    weight: 0
    permissions:
      - android.permission.SYSTEM_ALERT_WINDOW
    methods:
      - Landroid/view/WindowManager;->addView
      - Landroid/view/ViewManager;->addView

  - id: window.parameters
    summary: chooses a window's type
    weight: 0
    groups: [plumbing]
    methods:
      - Landroid/view/WindowManager$LayoutParams;-><init>

  - id: access.request
    summary: sends the user to grant special access
    weight: 3
    behaviour: Privilege Escalation
    strings:
      - android.settings.ACCESSIBILITY_SETTINGS
      - android.settings.ACTION_NOTIFICATION_LISTENER_SETTINGS
      - android.settings.action.MANAGE_OVERLAY_PERMISSION
      - android.settings.USAGE_ACCESS_SETTINGS
      - android.settings.MANAGE_UNKNOWN_APP_SOURCES
      - android.settings.MANAGE_APP_ALL_FILES_ACCESS_PERMISSION

  - id: settings.write
    summary: changes system settings
    weight: 3
    behaviour: Privilege Escalation
    permissions:
      - android.permission.WRITE_SETTINGS
      - android.permission.WRITE_SECURE_SETTINGS
    methods:
      - Landroid/provider/Settings$System;->putInt
      - Landroid/provider/Settings$System;->putString
      - Landroid/provider/Settings$Secure;->putInt
      - Landroid/provider/Settings$Secure;->putString
      - Landroid/provider/Settings$Global;->putInt
      - Landroid/provider/Settings$Global;->putString

  - id: settings.protection
    summary: names a setting that guards installs
    weight: 7
    behaviour: Privilege Escalation
    strings:
      - com.google.android.gms.security.settings.VerifyAppsSettingsActivity
    patterns:
      - '(^| )(package_verifier_(enable|user_consent)|verifier_verify_adb_installs)( |$)'
      - '(gms\.settings\.VERIFY_APPS_SETTINGS$|^Scan apps with Play Protect$)'

  - id: sound.mute
    summary: changes the ringer mode
    weight: 2
    behaviour: Tricky Behavior
    methods:
      - Landroid/media/AudioManager;->setRingerMode
      - Landroid/app/NotificationManager;->setInterruptionFilter
      - Landroid/media/AudioManager;->setStreamMute

  - id: apps.kill
    summary: stops other apps
    weight: 3
    behaviour: Tricky Behavior
    permissions:
      - android.permission.KILL_BACKGROUND_PROCESSES
    methods:
      - Landroid/app/ActivityManager;->killBackgroundProcesses
      - Landroid/app/ActivityManager;->restartPackage

  - id: screen.button
    summary: names a button that gives consent
    weight: 0
    patterns:
      - '(?i)^(allow|always allow|allow all the time|while using the app|grant|install|install anyway|activate|start now|.*:id/permission_allow\w*)$'
      - '(?i)^(turn on|enable|allow only while using the app|activate this device admin.*)$'

  - id: screen.settings
    summary: names the settings app
    weight: 0
    strings:
      - com.android.settings

  - id: screen.pin
    summary: pins its own screen
    weight: 2
    behaviour: Ransom
    methods:
      - Landroid/app/Activity;->startLockTask

  - id: settings.sources
    summary: names the setting that allows unknown apps
    weight: 5
    behaviour: Privilege Escalation
    patterns:
      - '(^| )install_non_market_apps( |$)'

  - id: input.made_up
    summary: makes up a touch
    weight: 0
    methods:
      - Landroid/view/MotionEvent;->obtain(JJ

  - id: input.dispatch
    summary: hands a touch to a view
    weight: 0
    methods:
      - Landroid/view/View;->dispatchTouchEvent
      - Landroid/view/View;->onTouchEvent
