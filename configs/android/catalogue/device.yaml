# What identifies the device, and what is installed on it.
capabilities:
  - id: device.id
    summary: reads identifiers of the device or SIM
    weight: 3
    behaviour: Privacy Stealing
    permissions:
      - android.permission.READ_PHONE_STATE
      - android.permission.READ_PHONE_NUMBERS
      - android.permission.READ_PRIVILEGED_PHONE_STATE
    methods:
      - Landroid/telephony/TelephonyManager;->getDeviceId
      - Landroid/telephony/TelephonyManager;->getImei
      - Landroid/telephony/TelephonyManager;->getMeid
      - Landroid/telephony/TelephonyManager;->getSubscriberId
      - Landroid/telephony/TelephonyManager;->getSimSerialNumber
      - Landroid/telephony/TelephonyManager;->getLine1Number
      - Landroid/telephony/TelephonyManager;->getVoiceMailNumber
      - Landroid/telephony/SubscriptionInfo;->getIccId
      - Landroid/telephony/SubscriptionInfo;->getNumber
      - Landroid/telephony/SubscriptionManager;->getPhoneNumber
      - Landroid/os/Build;->getSerial
      - Landroid/net/wifi/WifiInfo;->getMacAddress
      - Landroid/bluetooth/BluetoothAdapter;->getAddress
      - Ljava/net/NetworkInterface;->getHardwareAddress

  - id: device.info
    summary: reads the device's make and model
    weight: 0
    fields:
      - Landroid/os/Build;->MODEL
      - Landroid/os/Build;->MANUFACTURER
      - Landroid/os/Build;->BRAND
      - Landroid/os/Build;->FINGERPRINT
      - Landroid/os/Build;->HARDWARE
      - Landroid/os/Build;->PRODUCT
      - Landroid/os/Build;->DEVICE

  - id: device.operator
    summary: reads the mobile operator
    weight: 1
    behaviour: Premium Service
    methods:
      - Landroid/telephony/TelephonyManager;->getSimOperator
      - Landroid/telephony/TelephonyManager;->getSimOperatorName
      - Landroid/telephony/TelephonyManager;->getNetworkOperator
      - Landroid/telephony/TelephonyManager;->getNetworkOperatorName
      - Landroid/telephony/TelephonyManager;->getSimCountryIso
      - Landroid/telephony/TelephonyManager;->getNetworkCountryIso

  - id: wifi.read
    summary: reads nearby or saved Wi-Fi networks
    weight: 2
    behaviour: Privacy Stealing
    permissions:
      - android.permission.ACCESS_WIFI_STATE
    methods:
      - Landroid/net/wifi/WifiManager;->getScanResults
      - Landroid/net/wifi/WifiManager;->getConfiguredNetworks
      - Landroid/net/wifi/WifiInfo;->getSSID
      - Landroid/net/wifi/WifiInfo;->getBSSID

  - id: apps.list
    summary: lists the installed apps
    weight: 4
    behaviour: Privacy Stealing
    methods:
      - Landroid/content/pm/PackageManager;->getInstalledPackages
      - Landroid/content/pm/PackageManager;->getInstalledApplications
      - Landroid/content/pm/PackageManager;->getPackagesHoldingPermissions
      - Landroid/content/pm/LauncherApps;->getActivityList

  - id: apps.foreground
    summary: finds which app is in front
    weight: 5
    behaviour: Bank Stealing
    permissions:
      - android.permission.PACKAGE_USAGE_STATS
      - android.permission.GET_TASKS
    methods:
      - Landroid/app/ActivityManager;->getRunningTasks
      - Landroid/app/ActivityManager;->getRecentTasks
      - Landroid/app/usage/UsageStatsManager;->queryUsageStats
      - Landroid/app/usage/UsageStatsManager;->queryEvents
      - Landroid/app/usage/UsageStatsManager;->queryAndAggregateUsageStats

  - id: apps.processes
    summary: lists running processes
    weight: 1
    methods:
      - Landroid/app/ActivityManager;->getRunningAppProcesses
      - Landroid/app/ActivityManager;->getRunningServices

  - id: apps.finance
    summary: names a bank's or wallet's app
    weight: 6
    behaviour: Bank Stealing
    patterns:
      - '^(com|org|net|io|[a-z]{2})\.([a-z0-9_]+\.)*[a-z0-9_]*(bank|wallet|finance|paypal|coinbase|binance|metamask|trustapp|revolut|wellsfargo|santander|bbva|barclays|hsbc|chase\.sig|bofa)[a-z0-9_]*(\.[a-z0-9_]+)*$'

  - id: apps.security
    summary: names a security app
    weight: 6
    behaviour: Tricky Behavior
    patterns:
      - '^(package:)?com\.(avast|kms\.free|kaspersky|eset|drweb|bitdefender|lookout|symantec|wsandroid|avira|antivirus|qihoo\.security|sophos|trendmicro)(\.[a-z0-9_.]+)?$'
      - '^(package:)?[a-z]+\.([a-z0-9_]+\.)*[a-z0-9_]*(antivirus|antimalware|mobilesecurity|malwarebytes)[a-z0-9_]*(\.[a-z0-9_]+)*$'
      - '^([a-z]+[,|])*(antivirus|antimalware|mobilesecurity)([,|][a-z]+)*$'

  - id: network.state
    summary: reads the kind of connection
    weight: 0
    methods:
      - Landroid/net/NetworkInfo;->getTypeName
      - Landroid/net/NetworkInfo;->getSubtypeName
      - Landroid/net/NetworkInfo;->getExtraInfo
      - Landroid/telephony/TelephonyManager;->getNetworkType
      - Landroid/telephony/TelephonyManager;->getDataNetworkType

  - id: network.peers
    summary: lists paired devices or open connections
    weight: 2
    behaviour: Privacy Stealing
    methods:
      - Landroid/bluetooth/BluetoothAdapter;->getBondedDevices
    strings:
      - /proc/net/tcp
      - /proc/net/arp
      - netstat
