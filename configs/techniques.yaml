# The live Android techniques of MITRE ATT&CK Mobile. Ids, names and tactics are MITRE's:
# (c) The MITRE Corporation, reproduced with its permission (see docs/configuration.md). The rest is ours.
#
# replaces  Revoked ids that now mean this technique.
# minimum   The weakest evidence that can show the technique: present, reachable or flows. It is
#           never `declared`, since a permission alone shows nothing.
# shown_by  Capabilities of the catalogue. A citation of that grade must be a use of one of them, or a
#           flow from or to one. Without it, any code will do: no API marks the technique.
# summary   What the agents are told, with the mistake that is most often made.
# keywords  Only searched. getDeviceId also matches "device id".
attack_version: "18.0"
techniques:
  - id: T1398
    name: Boot or Logon Initialization Scripts
    tactics: [persistence]
    minimum: reachable
    shown_by: [root.tamper]
    summary: Writes itself into scripts that the system runs at start-up, which takes root.
    keywords: >-
      init.d init.rc install-recovery.sh boot script startup daemon system partition rooted survive
      factory reset persistence debuggerd ramdisk
  - id: T1404
    name: Exploitation for Privilege Escalation
    tactics: [privilege-escalation]
    minimum: reachable
    shown_by: [root.exploit, command.exec, code.native, code.load]
    summary: Attacks a flaw in the kernel or a system service to become root.
    keywords: >-
      exploit vulnerability CVE root rooting elevate escalate privileges kernel DirtyCow Towelroot
      Framaroot PingPong jailbreak superuser obtain gain
  - id: T1406
    name: Obfuscated Files or Information
    tactics: [defense-evasion]
    minimum: present
    summary: >-
      Disguises its own code, strings or files by encoding or encrypting them. Light XOR or Base64
      belongs here.
    keywords: >-
      obfuscate obfuscation encrypted encoded strings Base64 XOR decrypt decode payload assets
      hardcoded key configuration junk code class names reflection ProGuard DexGuard AES DES hinder
      analysis malformed manifest hidden embedded file
  - id: T1406.001
    name: Steganography
    tactics: [defense-evasion]
    minimum: present
    summary: Carries code or data inside a picture or other media file.
    keywords: steganography image PNG JPEG pixels Bitmap getPixel hidden embedded payload extract
  - id: T1406.002
    name: Software Packing
    tactics: [defense-evasion]
    minimum: present
    summary: Ships its real code wrapped by a packer and unwraps it when started.
    keywords: >-
      packer packed packing unpack protector stub Jiagu Bangcle Tencent Legu SecNeo commercial
      compressed encrypted dex attachBaseContext
  - id: T1407
    name: Download New Code at Runtime
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [code.load, code.loader_name, package.install, package.shell, web.script, command.exec]
    summary: Fetches code after installation and runs it.
    keywords: >-
      download load execute additional new code runtime dynamic DexClassLoader
      InMemoryDexClassLoader PathClassLoader loadClass dex jar apk module plugin second stage
      payload dropper update itself library JavaScript install components server
  - id: T1409
    name: Stored Application Data
    tactics: [collection]
    minimum: reachable
    shown_by: [apps.private_data, browser.read, cookies.read, accounts.read, storage.shared]
    summary: Takes what other apps have stored, such as chat databases or saved logins.
    keywords: >-
      steal collect extract application data database messages chat conversations WhatsApp Telegram
      Facebook Messenger Viber Skype WeChat Signal Line Gmail email browser history bookmarks
      cookies social media messaging apps /data/data shared_prefs credentials accounts
  - id: T1414
    name: Clipboard Data
    tactics: [collection, credential-access]
    minimum: reachable
    shown_by: [clipboard.read, clipboard.watch]
    summary: Reads or watches the clipboard.
    keywords: >-
      clipboard ClipboardManager getPrimaryClip addPrimaryClipChangedListener copied paste
      pasteboard contents steal monitor
  - id: T1417
    name: Input Capture
    tactics: [collection, credential-access]
    minimum: reachable
    shown_by: [accessibility.read, keyboard.input, password.field, text.field, window.add, web.load,
               web.script]
    summary: Captures what the user enters, by any means.
    keywords: input capture intercept user entry credentials password PIN pattern typed steal
  - id: T1417.001
    name: Keylogging
    tactics: [collection, credential-access]
    minimum: reachable
    shown_by: [accessibility.read, keyboard.input]
    summary: Records keystrokes or typed text, through a keyboard or an accessibility service.
    keywords: >-
      keylogger keylogging keystrokes log keys typed text fields InputMethodService keyboard
      AccessibilityEvent getText TYPE_VIEW_TEXT_CHANGED onKey capture record passwords input
  - id: T1417.002
    replaces: [T1411]
    name: GUI Input Capture
    tactics: [credential-access, collection]
    minimum: reachable
    shown_by: [password.field, text.field, window.add, web.load, web.script, web.scrape]
    summary: >-
      Shows a false screen or overlay that collects logins or card details. The overlay permission
      alone is not this.
    keywords: >-
      overlay phishing fake login screen window popup prompt form WebView injects banking
      credentials credit card details username password trick user enter display on top targeted
      legitimate apps TYPE_APPLICATION_OVERLAY WindowManager addView steal HTML
  - id: T1418
    name: Software Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [apps.list, apps.foreground, accessibility.app, apps.finance, apps.security]
    summary: Lists the apps that are installed.
    keywords: >-
      list installed applications apps packages enumerate getInstalledPackages
      getInstalledApplications queryIntentActivities PackageManager names check obtain collect
      targeted banking inventory
  - id: T1418.001
    name: Security Software Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [apps.security]
    summary: Looks for antivirus or other security apps.
    keywords: antivirus security products software installed detect check AV scanner package names
  - id: T1420
    name: File and Directory Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [file.list, media.read]
    summary: Walks storage to learn which files and folders exist.
    keywords: >-
      list files directories folders enumerate search listFiles walk tree external storage SD card
      file system browse extensions listing structure metadata
  - id: T1421
    replaces: [T1507]
    name: System Network Connections Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [network.peers, wifi.read]
    summary: Learns which networks, cell towers or devices are connected or near.
    keywords: >-
      network connections nearby cell towers base stations Bluetooth devices getAllCellInfo
      getNeighboringCellInfo getBondedDevices netstat Wi-Fi access points active
  - id: T1422
    name: System Network Configuration Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [device.id, device.operator, network.state, wifi.read]
    summary: >-
      Reads the device's network and SIM identity: numbers, addresses and carrier.
    keywords: >-
      IMEI IMSI ICCID phone number SIM card serial carrier mobile operator MCC MNC country code IP
      address MAC network configuration information type TelephonyManager getDeviceId
      getSubscriberId getLine1Number getSimOperator NetworkInterface cellular collect device
  - id: T1422.001
    name: Internet Connection Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [network.state, wifi.read]
    summary: Checks whether and how the device is online.
    keywords: >-
      internet connection connectivity status online check network information state type
      ConnectivityManager getActiveNetworkInfo isConnected mobile data Wi-Fi cellular IP address
      collect device
  - id: T1422.002
    name: Wi-Fi Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [wifi.read]
    summary: Reads details of Wi-Fi networks, joined or near.
    keywords: >-
      Wi-Fi wifi wireless SSID BSSID WifiManager getConnectionInfo getScanResults
      getConfiguredNetworks access points passwords network information MAC address collect
  - id: T1423
    name: Network Service Scanning
    tactics: [discovery]
    minimum: reachable
    shown_by: [network.socket, command.exec]
    summary: Probes other hosts for open ports and services.
    keywords: port scan scanning local network hosts subnet services probe isReachable nmap
  - id: T1424
    name: Process Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [apps.processes, apps.foreground, command.exec]
    summary: Lists running processes or finds the app in front.
    keywords: >-
      running processes list tasks services foreground application getRunningAppProcesses
      getRunningTasks UsageStatsManager queryUsageStats ps /proc currently
  - id: T1426
    replaces: [T1419]
    name: System Information Discovery
    tactics: [discovery]
    minimum: reachable
    shown_by: [device.id, device.info]
    summary: Reads the device's model, system version and other traits.
    keywords: >-
      device information system fingerprint model manufacturer brand OS Android version Build SDK
      hardware serial Android ID identifier battery level language locale memory CPU screen
      resolution rooted patch metadata collect gather details name
  - id: T1428
    name: Exploitation of Remote Services
    tactics: [lateral-movement]
    minimum: reachable
    shown_by: [network.socket, network.send]
    summary: Attacks servers or devices that the phone's network can reach.
    keywords: >-
      exploit remote services internal enterprise corporate network lateral movement router SMB ADB
      worm
  - id: T1429
    name: Audio Capture
    tactics: [collection]
    minimum: reachable
    shown_by: [audio.record]
    summary: Records sound from the microphone or from calls.
    keywords: >-
      record audio microphone sound voice ambient surroundings phone calls conversations eavesdrop
      listen MediaRecorder AudioRecord setAudioSource startRecording capture
  - id: T1430
    name: Location Tracking
    tactics: [collection, discovery]
    minimum: reachable
    shown_by: [location.read, location.watch]
    summary: Finds out where the device is.
    keywords: >-
      location GPS track tracking coordinates latitude longitude geolocation position
      LocationManager getLastKnownLocation requestLocationUpdates FusedLocationProviderClient cell
      ID collect device
  - id: T1430.001
    replaces: [T1468]
    name: Remote Device Management Services
    tactics: [collection, discovery]
    minimum: flows
    summary: Locates the device through a find-my-phone or management console, outside any app.
    keywords: MDM EMM console cloud find my device account locate
  - id: T1430.002
    replaces: [T1450]
    name: Impersonate SS7 Nodes
    tactics: [collection, discovery]
    minimum: flows
    summary: Locates a subscriber through the carriers' signalling network, outside any app.
    keywords: SS7 Diameter signalling node MSISDN subscriber
  - id: T1437
    name: Application Layer Protocol
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [network.send, network.receive, network.http, network.socket]
    summary: Talks to its operator over an everyday protocol such as mail, MQTT or push messages.
    keywords: >-
      command control C2 communicate protocol SMTP email MQTT XMPP IRC FTP DNS Firebase Cloud
      Messaging FCM GCM push
  - id: T1437.001
    name: Web Protocols
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [network.send, network.receive, network.http, web.load]
    summary: Talks to its operator over HTTP, HTTPS or WebSocket.
    keywords: >-
      HTTP HTTPS POST GET requests WebSocket web command control C2 server communicate communication
      HttpURLConnection OkHttp openConnection URL JSON REST Firebase Google Cloud Messaging push
      receive commands beacon
  - id: T1451
    name: SIM Card Swap
    tactics: [initial-access]
    minimum: flows
    summary: Moves the victim's number to another SIM by deceiving the carrier, outside any app.
    keywords: SIM swap swapping port-out carrier number takeover
  - id: T1453
    name: Abuse Accessibility Features
    tactics: [collection, credential-access]
    minimum: reachable
    shown_by: [accessibility.read, accessibility.app, accessibility.find, accessibility.act]
    summary: >-
      Uses an accessibility service to read the screen or act for the user. Declaring the service is
      not enough.
    keywords: >-
      accessibility service features abuse AccessibilityService onAccessibilityEvent
      AccessibilityNodeInfo getRootInActiveWindow screen content read permissions grant
  - id: T1456
    replaces: [T1457]
    name: Drive-By Compromise
    tactics: [initial-access]
    minimum: reachable
    summary: Infects a device when its browser opens a prepared page.
    keywords: >-
      drive-by watering hole compromised website malicious link visit browser distributed delivered
      redirect advertisement
  - id: T1458
    name: Replication Through Removable Media
    tactics: [initial-access, lateral-movement]
    minimum: reachable
    summary: Spreads or attacks over a USB cable.
    keywords: USB cable connected computer PC charging station ADB physical sideload removable
  - id: T1461
    replaces: [T1459, T1460]
    name: Lockscreen Bypass
    tactics: [initial-access]
    minimum: reachable
    shown_by: [keyguard.disable, admin.password, accessibility.act, input.inject]
    summary: Gets past the lock screen.
    keywords: >-
      lock screen lockscreen bypass unlock keyguard disableKeyguard requestDismissKeyguard PIN
      pattern passcode biometric fingerprint
  - id: T1464
    name: Network Denial of Service
    tactics: [impact]
    minimum: reachable
    shown_by: [network.send, network.socket]
    summary: Floods or jams a network so that others cannot use it.
    keywords: DDoS denial of service flood jam bandwidth UDP SYN attack
  - id: T1471
    name: Data Encrypted for Impact
    tactics: [impact]
    minimum: reachable
    shown_by: [crypto.cipher, file.replace]
    summary: Encrypts the user's files to hold them to ransom.
    keywords: >-
      ransomware encrypt files ransom payment Cipher CipherOutputStream AES storage SD card
      extension locked demand
  - id: T1474
    replaces: [T1425, T1462, T1473]
    name: Supply Chain Compromise
    tactics: [initial-access]
    minimum: present
    summary: Was tampered with somewhere between its maker and the user.
    keywords: supply chain tampered preinstalled distribution
  - id: T1474.001
    name: Compromise Software Dependencies and Development Tools
    tactics: [initial-access]
    minimum: present
    summary: Got its harmful code from a poisoned library, SDK or build tool.
    keywords: >-
      SDK library dependency third-party development tool compiler IDE poisoned supply chain
      developers
  - id: T1474.002
    name: Compromise Hardware Supply Chain
    tactics: [initial-access]
    minimum: flows
    summary: Arrives in altered hardware or firmware.
    keywords: hardware firmware chip factory manufacturing implant supply chain
  - id: T1474.003
    name: Compromise Software Supply Chain
    tactics: [initial-access]
    minimum: present
    summary: Was added to real software or a system image before it was delivered.
    keywords: >-
      preinstalled firmware system image trojanized repackaged backdoored legitimate update vendor
      supply chain injected
  - id: T1481
    name: Web Service
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [network.bot, network.hidden_host, network.send, network.receive, network.http]
    summary: Uses a public web service as its link to the operator.
    keywords: >-
      legitimate web service Telegram bot Discord Twitter Pastebin GitHub Dropbox Google Drive
      Firebase cloud command control C2
  - id: T1481.001
    name: Dead Drop Resolver
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [network.hidden_host, network.receive]
    summary: Reads its server's address from a public page or profile.
    keywords: >-
      dead drop resolver retrieve C2 address social media profile Twitter Telegram channel Pastebin
      blog account page encoded
  - id: T1481.002
    name: Bidirectional Communication
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [network.bot, network.receive]
    summary: Both takes orders and returns results through a public web service.
    keywords: >-
      bidirectional two-way Telegram bot API getUpdates sendMessage Firebase cloud storage Dropbox
      commands results C2
  - id: T1481.003
    name: One-Way Communication
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [network.bot, network.receive]
    summary: Takes orders from a public web service and answers nothing there.
    keywords: one-way receive commands Firebase push Twitter feed web service C2
  - id: T1509
    name: Non-Standard Port
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [network.socket, network.listen, network.http]
    summary: Connects on a port that its protocol does not normally use.
    keywords: >-
      non-standard unusual port ports TCP Socket InetSocketAddress raw custom high communicate C2
  - id: T1512
    name: Video Capture
    tactics: [collection]
    minimum: reachable
    shown_by: [camera.capture, video.record]
    summary: Takes photos or video with the camera.
    keywords: >-
      camera photos pictures video record take capture front rear images takePicture CameraManager
      openCamera setVideoSource stream
  - id: T1513
    name: Screen Capture
    tactics: [collection]
    minimum: reachable
    shown_by: [screen.capture, accessibility.read, command.exec]
    summary: Takes screenshots or records the display.
    keywords: >-
      screenshot screenshots screen capture record recording stream MediaProjection
      createVirtualDisplay takeScreenshot screencap VNC display contents
  - id: T1516
    name: Input Injection
    tactics: [defense-evasion, impact]
    minimum: reachable
    shown_by: [accessibility.act, input.inject, command.exec]
    summary: Taps, swipes or types as if it were the user.
    keywords: >-
      inject input clicks taps gestures swipe press buttons simulate mimic user performAction
      performGlobalAction dispatchGesture ACTION_CLICK ACTION_SET_TEXT accessibility automatically
      grant permissions fill text fields automated transfer interact UI
  - id: T1517
    name: Access Notifications
    tactics: [collection, credential-access]
    minimum: reachable
    shown_by: [notification.read, notification.dismiss, notification.reply]
    summary: Reads or dismisses other apps' notifications.
    keywords: >-
      notifications NotificationListenerService onNotificationPosted StatusBarNotification
      cancelNotification intercept read monitor one-time code OTP 2FA push incoming reply
  - id: T1521
    name: Encrypted Channel
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [crypto.cipher, crypto.algorithm]
    summary: Adds encryption of its own to its traffic. Base64 or XOR alone is obfuscation instead.
    keywords: encrypted channel encrypt C2 communication traffic TLS SSL custom
  - id: T1521.001
    name: Symmetric Cryptography
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [crypto.cipher, crypto.algorithm]
    summary: Encrypts its traffic with a shared key. Base64 or XOR alone is obfuscation instead.
    keywords: >-
      symmetric AES DES RC4 Blowfish CBC ECB SecretKeySpec Cipher encrypt decrypt C2 communication
      traffic channel key data sent
  - id: T1521.002
    name: Asymmetric Cryptography
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [crypto.cipher, crypto.algorithm]
    summary: Encrypts its traffic or session key with a public key.
    keywords: >-
      asymmetric RSA public key elliptic curve X509EncodedKeySpec encrypt C2 communication traffic
      channel TLS
  - id: T1521.003
    name: SSL Pinning
    tactics: [command-and-control]
    minimum: reachable
    summary: Trusts only its own server's certificate, which defeats interception.
    keywords: SSL TLS certificate pinning pinned CertificatePinner X509TrustManager C2 traffic
  - id: T1532
    name: Archive Collected Data
    tactics: [collection]
    minimum: reachable
    shown_by: [archive.write, crypto.cipher]
    summary: Compresses or encrypts what it has gathered before sending it.
    keywords: >-
      archive compress zip gzip encrypt collected stolen data before prior exfiltration upload
      ZipOutputStream GZIPOutputStream AES RSA staging password
  - id: T1533
    name: Data from Local System
    tactics: [collection]
    minimum: reachable
    shown_by: [storage.shared, media.read, browser.read, apps.private_data, file.list, file.read]
    summary: Takes files from the device, such as photos and documents.
    keywords: >-
      collect steal exfiltrate upload local files documents photos pictures images videos gallery
      media external storage SD card PDF DOC extensions MediaStore FileInputStream
      getExternalStorageDirectory stored device data browser history logs retrieve
  - id: T1541
    name: Foreground Persistence
    tactics: [defense-evasion, persistence]
    minimum: reachable
    shown_by: [task.foreground]
    summary: >-
      Holds a foreground service to stay alive or keep its sensors. A restart timer is not this.
    keywords: >-
      foreground service startForeground startForegroundService persistent notification keep alive
      killed background priority
  - id: T1544
    name: Ingress Tool Transfer
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [network.receive, network.download]
    summary: Brings further files or tools onto the device.
    keywords: >-
      download files additional tools payload transfer from C2 server to device DownloadManager
      FileOutputStream save fetch apk install attacker specified
  - id: T1575
    name: Native API
    tactics: [defense-evasion, execution]
    minimum: present
    summary: Does its work in native code.
    keywords: >-
      native code library libraries JNI NDK System.loadLibrary .so ELF C C++ shared object binary
      functions
  - id: T1577
    name: Compromise Application Executable
    tactics: [persistence]
    minimum: reachable
    shown_by: [package.install, package.shell, root.tamper]
    summary: Alters or replaces another installed app. Being a repackaged app is not this.
    keywords: >-
      modify replace patch infect other installed legitimate application APK executable inject Janus
      malicious version update
  - id: T1582
    name: SMS Control
    tactics: [impact]
    minimum: reachable
    shown_by: [sms.send, sms.default_app, broadcast.abort, content.delete, content.insert]
    summary: Sends, deletes or blocks text messages.
    keywords: >-
      send SMS text messages sendTextMessage sendMultipartTextMessage SmsManager delete block
      intercept suppress hide abortBroadcast default SMS handler app forward spread contacts number
      modify
  - id: T1603
    name: Scheduled Task/Job
    tactics: [execution, persistence]
    minimum: reachable
    shown_by: [task.schedule]
    summary: Has the system run it later or again and again.
    keywords: >-
      schedule scheduled task job periodic timer interval every minutes hours AlarmManager
      setRepeating JobScheduler WorkManager alarm recurring
  - id: T1604
    name: Proxy Through Victim
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [network.socket, network.listen, network.vpn, socket.read]
    summary: Relays other people's traffic through the device.
    keywords: >-
      proxy SOCKS SOCKS5 tunnel relay traffic residential ServerSocket SSH port forwarding victim
  - id: T1616
    name: Call Control
    tactics: [collection, impact, command-and-control]
    minimum: reachable
    shown_by: [phone.call, phone.control, phone.forwarding, broadcast.result]
    summary: Places, answers, blocks or forwards phone calls.
    keywords: >-
      make place phone calls dial answer block reject forward forwarding redirect incoming outgoing
      USSD ACTION_CALL TelecomManager endCall placeCall CallScreeningService mute number
  - id: T1617
    name: Hooking
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [code.hook]
    summary: Intercepts function calls in other code with a hooking framework.
    keywords: >-
      hook hooking Xposed LSPosed Frida Substrate Magisk framework findAndHookMethod functions API
  - id: T1623
    name: Command and Scripting Interpreter
    tactics: [execution]
    minimum: reachable
    shown_by: [command.exec, web.script]
    summary: Runs commands or scripts in an interpreter. A switch over its own actions is not this.
    keywords: execute commands scripts interpreter JavaScript Lua Python evaluateJavascript engine
  - id: T1623.001
    replaces: [T1605]
    name: Unix Shell
    tactics: [execution]
    minimum: reachable
    shown_by: [command.exec]
    summary: Runs shell commands, with Runtime.exec or ProcessBuilder.
    keywords: >-
      shell commands execute run Runtime exec ProcessBuilder sh su bash reverse remote terminal
      scripts chmod busybox root arbitrary
  - id: T1624
    name: Event Triggered Execution
    tactics: [persistence]
    minimum: reachable
    summary: Arranges to be run when something happens on the device.
    keywords: event triggered execution subscribe listener ContentObserver persistence
  - id: T1624.001
    replaces: [T1402]
    name: Broadcast Receivers
    tactics: [persistence]
    minimum: reachable
    summary: Is woken by system broadcasts such as boot or an incoming message.
    keywords: >-
      broadcast receiver receivers intents register BOOT_COMPLETED SMS_RECEIVED USER_PRESENT
      CONNECTIVITY_CHANGE SCREEN_ON onReceive registerReceiver boot reboot startup start
      automatically system events listen trigger persistence
  - id: T1625
    name: Hijack Execution Flow
    tactics: [persistence]
    minimum: reachable
    shown_by: [root.tamper, code.hook]
    summary: Diverts the way that the system starts or links programs so that its code runs.
    keywords: hijack execution flow LD_PRELOAD replace library path
  - id: T1625.001
    replaces: [T1400]
    name: System Runtime API Hijacking
    tactics: [persistence]
    minimum: reachable
    shown_by: [root.tamper, code.hook]
    summary: Replaces part of Android's runtime so that every app runs its code.
    keywords: >-
      replace patch system runtime library libandroid_runtime libdvm framework Zygote API hijack
      overwrite
  - id: T1626
    name: Abuse Elevation Control Mechanism
    tactics: [privilege-escalation]
    minimum: reachable
    shown_by: [admin.request, admin.lock, admin.wipe, admin.password, admin.restrict, root.shell]
    summary: Misuses a legitimate way of gaining higher rights.
    keywords: elevation elevated privileges su superuser request root access prompt
  - id: T1626.001
    replaces: [T1401]
    name: Device Administrator Permissions
    tactics: [privilege-escalation]
    minimum: reachable
    shown_by: [admin.request, admin.lock, admin.wipe, admin.password, admin.restrict]
    summary: >-
      Asks for or uses device-administrator rights. Ordinary dangerous permissions are not this.
    keywords: >-
      device administrator admin permissions privileges rights request DevicePolicyManager
      DeviceAdminReceiver ADD_DEVICE_ADMIN BIND_DEVICE_ADMIN isAdminActive activate lockNow wipeData
      resetPassword
  - id: T1627
    name: Execution Guardrails
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [location.read, device.operator, device.info]
    summary: Acts only on devices that meet its conditions.
    keywords: guardrails conditions only execute activate target check environment specific
  - id: T1627.001
    replaces: [T1581]
    name: Geofencing
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [location.read, location.watch, device.operator]
    summary: Acts only in, or never in, certain places.
    keywords: >-
      geofence geofencing country region location language locale SIM country code CIS only activate
      avoid addGeofences area
  - id: T1628
    name: Hide Artifacts
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [component.toggle, sound.mute, notification.dismiss, broadcast.abort,
               network.download_notice, file.write]
    summary: Keeps signs of itself from the user.
    keywords: hide conceal artifacts hidden invisible transparent excludeFromRecents
  - id: T1628.001
    replaces: [T1508]
    name: Suppress Application Icon
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [component.toggle]
    summary: Takes its own icon off the launcher.
    keywords: >-
      hide hides icon launcher app drawer home screen remove suppress setComponentEnabledSetting
      COMPONENT_ENABLED_STATE_DISABLED disable activity after first launch
  - id: T1628.002
    replaces: [T1618]
    name: User Evasion
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [sound.mute, notification.dismiss, broadcast.abort, network.download_notice,
               settings.write, event.screen]
    summary: Times or masks what it does so that the user does not notice.
    keywords: >-
      user evasion screen off locked idle motion sensor accelerometer mute silence volume dim
      brightness black screen unnoticed stop activity when in use setRingerMode
  - id: T1628.003
    name: Conceal Multimedia Files
    tactics: [defense-evasion]
    minimum: reachable
    summary: Keeps the media that it captures out of the gallery.
    keywords: .nomedia gallery conceal multimedia hidden folder photos recordings
  - id: T1629
    name: Impair Defenses
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [admin.request, admin.lock, admin.wipe, admin.password, admin.restrict,
               accessibility.act, apps.kill, settings.write, command.exec]
    summary: Weakens whatever would detect, stop or remove it.
    keywords: impair defenses battery optimization whitelist Doze kill processes block interfere
  - id: T1629.001
    name: Prevent Application Removal
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [accessibility.act, admin.lock, admin.password, admin.wipe, admin.restrict]
    summary: Stops the user from uninstalling it.
    keywords: >-
      prevent uninstall uninstallation removal block settings screen back home button
      GLOBAL_ACTION_BACK accessibility onDisableRequested administrator deactivate close
  - id: T1629.002
    replaces: [T1446]
    name: Device Lockout
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [admin.lock, admin.password, window.add, screen.pin, accessibility.act, ransom.note]
    summary: Locks the user out of the device.
    keywords: >-
      lock device screen lockout lockNow locker overlay full-screen ransom note prevent user
      interaction unusable resetPassword
  - id: T1629.003
    name: Disable or Modify Tools
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [settings.protection, apps.security, root.tamper]
    summary: Turns off or alters security tools and settings.
    keywords: >-
      disable Google Play Protect antivirus security software SELinux setenforce uninstall kill
      modify settings remount system partition read-write package verifier
  - id: T1630
    name: Indicator Removal on Host
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [file.delete, content.delete, package.uninstall, admin.wipe]
    summary: Clears away traces of what it did.
    keywords: remove traces evidence indicators clean logs history cover tracks
  - id: T1630.001
    replaces: [T1576]
    name: Uninstall Malicious Application
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [package.uninstall, package.shell]
    summary: Uninstalls itself.
    keywords: >-
      uninstall itself self-destruct remove delete suicide kill switch ACTION_DELETE
      ACTION_UNINSTALL_PACKAGE malware command
  - id: T1630.002
    replaces: [T1447]
    name: File Deletion
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [file.delete, admin.wipe, command.exec, file.replace, content.delete]
    summary: Deletes files, or wipes the device, to leave nothing behind.
    keywords: >-
      delete files deletion remove wipe erase File.delete wipeData factory reset directories after
      exfiltration upload logs copies data storage
  - id: T1630.003
    replaces: [T1408]
    name: Disguise Root/Jailbreak Indicators
    tactics: [defense-evasion]
    minimum: reachable
    summary: Hides that the device is rooted.
    keywords: hide root jailbreak indicators rename su binary MagiskHide SafetyNet detection
  - id: T1631
    name: Process Injection
    tactics: [defense-evasion, privilege-escalation]
    minimum: reachable
    summary: Runs its code inside another process.
    keywords: process injection inject code library memory system_server Zygote
  - id: T1631.001
    replaces: [T1540]
    name: Ptrace System Calls
    tactics: [defense-evasion, privilege-escalation]
    minimum: present
    summary: Attaches to another process with ptrace to run code in it.
    keywords: ptrace attach inject process library system call
  - id: T1632
    name: Subvert Trust Controls
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [settings.sources, settings.protection]
    summary: Undermines the checks that decide which apps are trusted.
    keywords: subvert trust controls certificate warning bypass restricted settings
  - id: T1632.001
    replaces: [T1478]
    name: Code Signing Policy Modification
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [settings.sources, settings.protection]
    summary: Changes settings so that untrusted apps can be installed.
    keywords: >-
      unknown sources install_non_market_apps enable allow installation code signing policy
      certificate enterprise profile trusted sideload
  - id: T1633
    name: Virtualization/Sandbox Evasion
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [analysis.emulator, analysis.debugger, device.info]
    summary: Behaves differently when it thinks that it is being analysed.
    keywords: sandbox evasion anti-analysis delay sleep dormant wait before virtual
  - id: T1633.001
    replaces: [T1523]
    name: System Checks
    tactics: [defense-evasion]
    minimum: reachable
    shown_by: [analysis.emulator, analysis.debugger, device.info, root.check, analysis.generic]
    summary: Tests for an emulator, a debugger or a test device.
    keywords: >-
      emulator emulated detect check sandbox virtual machine analysis environment anti-emulation
      debugger isDebuggerConnected goldfish qemu Genymotion generic Build.FINGERPRINT sensors motion
      real device running rooted SIM avoid
  - id: T1635
    name: Steal Application Access Token
    tactics: [credential-access]
    minimum: reachable
    summary: Steals tokens that give access to online accounts.
    keywords: steal access token OAuth authentication session getAuthToken peekAuthToken cookies
  - id: T1635.001
    replaces: [T1415, T1416]
    name: URI Hijacking
    tactics: [credential-access]
    minimum: reachable
    summary: Claims another app's links in order to catch the tokens in them.
    keywords: URI scheme hijack deep link redirect intent filter OAuth authorization code
  - id: T1636
    name: Protected User Data
    tactics: [collection]
    minimum: reachable
    shown_by: [sms.read, contacts.read, calllog.read, calendar.read, accounts.read]
    summary: Reads personal data that Android keeps behind a permission.
    keywords: protected personal user data content provider ContentResolver query
  - id: T1636.001
    replaces: [T1435]
    name: Calendar Entries
    tactics: [collection]
    minimum: reachable
    shown_by: [calendar.read]
    summary: Reads the calendar.
    keywords: >-
      calendar events entries appointments CalendarContract READ_CALENDAR
      content://com.android.calendar collect steal
  - id: T1636.002
    replaces: [T1433]
    name: Call Log
    tactics: [collection]
    minimum: reachable
    shown_by: [calllog.read]
    summary: Reads the history of calls.
    keywords: >-
      call log logs history records CallLog READ_CALL_LOG content://call_log phone incoming outgoing
      collect steal exfiltrate
  - id: T1636.003
    replaces: [T1432]
    name: Contact List
    tactics: [collection]
    minimum: reachable
    shown_by: [contacts.read]
    summary: Reads the address book.
    keywords: >-
      contacts contact list address book phonebook ContactsContract READ_CONTACTS
      content://com.android.contacts names numbers collect steal exfiltrate
  - id: T1636.004
    replaces: [T1412]
    name: SMS Messages
    tactics: [collection]
    minimum: reachable
    shown_by: [sms.read, sms.parse]
    summary: Reads stored or arriving text messages.
    keywords: >-
      SMS MMS text messages inbox read intercept collect steal exfiltrate monitor incoming received
      SmsMessage getMessageBody createFromPdu content://sms READ_SMS RECEIVE_SMS one-time code OTP
      2FA
  - id: T1636.005
    name: Accounts
    tactics: [collection]
    minimum: reachable
    shown_by: [accounts.read]
    summary: Lists the accounts that are set up on the device.
    keywords: >-
      accounts AccountManager getAccounts GET_ACCOUNTS registered Google email names list collect
  - id: T1637
    name: Dynamic Resolution
    tactics: [command-and-control]
    minimum: reachable
    summary: Works out its server's address while running.
    keywords: dynamic resolution DNS DDNS compute server address rotate
  - id: T1637.001
    replaces: [T1520]
    name: Domain Generation Algorithms
    tactics: [command-and-control]
    minimum: reachable
    summary: Generates the domain names that it tries.
    keywords: domain generation algorithm DGA random seed date generated domains TLD
  - id: T1638
    replaces: [T1410, T1439, T1463, T1465, T1466, T1467]
    name: Adversary-in-the-Middle
    tactics: [collection]
    minimum: reachable
    shown_by: [network.vpn, nfc.read, nfc.emulate, settings.write]
    summary: Puts itself in the path of the device's traffic.
    keywords: >-
      man-in-the-middle MITM adversary intercept redirect network traffic VpnService VPN proxy
      settings DNS hijack root certificate sniff
  - id: T1639
    name: Exfiltration Over Alternative Protocol
    tactics: [exfiltration]
    minimum: flows
    shown_by: [network.send, sms.send]
    summary: Sends stolen data by another route than its command channel.
    keywords: >-
      exfiltrate alternative protocol separate server email SMTP FTP SFTP cloud storage upload
  - id: T1639.001
    name: Exfiltration Over Unencrypted Non-C2 Protocol
    tactics: [exfiltration]
    minimum: flows
    shown_by: [network.send]
    summary: Sends stolen data in the clear, by another route than its command channel.
    keywords: exfiltrate unencrypted plaintext cleartext HTTP FTP SMTP email upload data
  - id: T1640
    name: Account Access Removal
    tactics: [impact]
    minimum: reachable
    summary: Locks the user out of an account.
    keywords: account access removal change credentials delete logout removeAccount
  - id: T1641
    name: Data Manipulation
    tactics: [impact]
    minimum: reachable
    shown_by: [clipboard.write, accessibility.act]
    summary: Alters data to change an outcome.
    keywords: manipulate alter modify tamper data insert
  - id: T1641.001
    replaces: [T1510]
    name: Transmitted Data Manipulation
    tactics: [impact]
    minimum: reachable
    shown_by: [clipboard.write, accessibility.act]
    summary: Swaps data on its way, such as a wallet address in the clipboard.
    keywords: >-
      clipper replace swap clipboard cryptocurrency wallet address setPrimaryClip modify transaction
      recipient transmitted
  - id: T1642
    name: Endpoint Denial of Service
    tactics: [impact]
    minimum: reachable
    shown_by: [admin.password, admin.lock, window.add, screen.pin]
    summary: Makes the device unusable.
    keywords: >-
      denial of service unusable lock change reset password PIN passcode resetPassword brick freeze
      crash reboot drain
  - id: T1643
    replaces: [T1448, T1452, T1472]
    name: Generate Traffic from Victim
    tactics: [impact]
    minimum: reachable
    shown_by: [sms.send, phone.call, ads.show, web.load, web.click, web.script, intent.address, link.open, ipc.send,
               network.cellular]
    summary: >-
      Makes traffic that earns money: premium messages, subscriptions or false ad views.
    keywords: >-
      premium SMS numbers toll billing fraud subscribe subscription paid services WAP ads
      advertisements adware click fraudulent revenue generate traffic display hidden WebView fake
      installs ratings reviews
  - id: T1644
    replaces: [T1438]
    name: Out of Band Data
    tactics: [command-and-control]
    minimum: reachable
    shown_by: [sms.send, sms.read, notification.read, nfc.read]
    summary: >-
      Takes orders or sends data outside the internet link, by SMS, NFC or Bluetooth. Local staging
      is not this.
    keywords: >-
      out-of-band SMS commands receive control via text message binary C2 channel exfiltrate
      Bluetooth NFC push offline fallback
  - id: T1645
    name: Compromise Client Software Binary
    tactics: [persistence]
    minimum: reachable
    shown_by: [root.tamper]
    summary: Alters system programs in order to stay on the device.
    keywords: >-
      system partition /system/bin /system/app binary replace modify install itself remount
      persistence survive factory reset su root
  - id: T1646
    name: Exfiltration Over C2 Channel
    tactics: [exfiltration]
    minimum: flows
    shown_by: [network.send]
    summary: Sends stolen data to its operator's server, whether or not a command is seen to come back.
    keywords: >-
      exfiltrate exfiltration upload send collected stolen data C2 command control server channel
      HTTP POST socket getOutputStream leak transmit remote
  - id: T1655
    name: Masquerading
    tactics: [defense-evasion]
    minimum: present
    summary: Pretends to be something harmless.
    keywords: masquerade disguise pretend pose fake benign appear
  - id: T1655.001
    name: Match Legitimate Name or Location
    tactics: [defense-evasion]
    minimum: present
    summary: Borrows the name, icon or package of a trusted app.
    keywords: >-
      masquerade impersonate mimic disguise pose pretend legitimate popular application name icon
      logo package Google Play Chrome Flash Player system update fake trojanized repackaged embedded
      hidden within apps games VPN chat banking official
  - id: T1658
    name: Exploitation for Client Execution
    tactics: [execution]
    minimum: reachable
    summary: Attacks a flaw in another app to run code.
    keywords: exploit vulnerability CVE browser messenger client zero-click remote code execution
  - id: T1660
    name: Phishing
    tactics: [initial-access]
    minimum: reachable
    shown_by: [sms.send, web.load]
    summary: Sends or shows deceptive messages that lure people to a link or an install.
    keywords: >-
      phishing smishing SMS link messages lure distributed spread delivered email fake website
      social engineering QR code victims download
  - id: T1661
    name: Application Versioning
    tactics: [initial-access, defense-evasion]
    minimum: present
    summary: Starts harmless and turns harmful in a later update.
    keywords: versioning update later version benign initially store review added malicious code
  - id: T1662
    name: Data Destruction
    tactics: [impact]
    minimum: reachable
    shown_by: [admin.wipe, file.delete, content.delete, package.uninstall, command.exec, file.replace]
    summary: Destroys the user's data.
    keywords: >-
      destroy destruction wipe wiper erase delete data files contacts factory reset wipeData format
  - id: T1663
    name: Remote Access Software
    tactics: [command-and-control]
    minimum: reachable
    summary: Uses a remote-desktop tool to control the device.
    keywords: remote access software TeamViewer AnyDesk VNC AirDroid control session desktop
  - id: T1664
    name: Exploitation for Initial Access
    tactics: [initial-access]
    minimum: reachable
    summary: Gets onto the device through a flaw, with no help from the user.
    keywords: exploit initial access zero-click zero-day vulnerability baseband message
  - id: T1670
    name: Virtualization Solution
    tactics: [defense-evasion]
    minimum: reachable
    summary: Runs other apps inside a container that it controls.
    keywords: >-
      virtualization container VirtualApp DroidPlugin clone host guest virtual environment banking
      app
  - id: T1676
    name: Linked Devices
    tactics: [collection, persistence]
    minimum: reachable
    summary: Links the victim's messenger account to another device.
    keywords: linked devices link QR code Signal WhatsApp companion pairing account
