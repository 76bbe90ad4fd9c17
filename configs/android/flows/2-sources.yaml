parameter_sources:
  - source: location.read
    methods: [Landroid/location/LocationListener;->onLocationChanged]
  - source: camera.capture
    methods: [Landroid/hardware/Camera$PictureCallback;->onPictureTaken, Landroid/hardware/Camera$PreviewCallback;->onPreviewFrame]
  - source: screen.capture
    methods: [Landroid/accessibilityservice/AccessibilityService$TakeScreenshotCallback;->onSuccess]
  - source: nfc.read
    methods: [Landroid/nfc/cardemulation/HostApduService;->processCommandApdu]
  - source: calllog.read
    methods: [Landroid/telephony/PhoneStateListener;->onCallStateChanged]
    parameter: 1
  - source: keyboard.input
    methods: [Landroid/inputmethodservice/KeyboardView$OnKeyboardActionListener;->onKey,
              Landroid/inputmethodservice/KeyboardView$OnKeyboardActionListener;->onText]
  - source: keyboard.input
    methods: [Landroid/inputmethodservice/InputMethodService;->onKeyDown,
              Landroid/inputmethodservice/InputMethodService;->onKeyUp]
  - source: accessibility.read
    methods: [Landroid/accessibilityservice/AccessibilityService;->onKeyEvent]
  - source: text.field
    methods: [Landroid/text/TextWatcher;->afterTextChanged, Landroid/text/TextWatcher;->onTextChanged]
  - source: web.bridge
    methods: [Landroid/webkit/WebChromeClient;->onJsPrompt, Landroid/webkit/WebChromeClient;->onJsAlert]
    parameter: 2
  - source: web.bridge
    methods: [Landroid/webkit/ValueCallback;->onReceiveValue]
  - source: web.bridge
    methods: [Landroid/webkit/WebViewClient;->shouldOverrideUrlLoading]
    parameter: 1
  - source: network.receive
    methods: [Lorg/java_websocket/client/WebSocketClient;->onMessage, Lio/socket/emitter/Emitter$Listener;->call]
  - source: network.receive
    methods: [Lcom/android/volley/Response$Listener;->onResponse]
  - source: network.receive
    methods: [Lokhttp3/WebSocketListener;->onMessage, Lorg/eclipse/paho/client/mqttv3/MqttCallback;->messageArrived]
    parameter: 1

field_sources:
  - source: device.id
    fields: [Landroid/os/Build;->SERIAL]
  - source: notification.read
    fields: [Landroid/app/Notification;->tickerText]

models:
  - source: device.id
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
      - Lcom/google/android/gms/ads/identifier/AdvertisingIdClient$Info;->getId
  - source: location.read
    methods:
      - Landroid/location/LocationManager;->getLastKnownLocation
      - Landroid/location/Location;->getLatitude
      - Landroid/location/Location;->getLongitude
      - Landroid/telephony/TelephonyManager;->getCellLocation
      - Landroid/telephony/TelephonyManager;->getAllCellInfo
      - Landroid/telephony/TelephonyManager;->getNeighboringCellInfo
      - Landroid/telephony/gsm/GsmCellLocation;->getCid
      - Landroid/telephony/gsm/GsmCellLocation;->getLac
      - Landroid/net/wifi/WifiManager;->getScanResults
  - source: sms.read
    methods:
      - Landroid/telephony/SmsMessage;->getMessageBody
      - Landroid/telephony/SmsMessage;->getDisplayMessageBody
      - Landroid/telephony/SmsMessage;->getOriginatingAddress
      - Landroid/telephony/SmsMessage;->getDisplayOriginatingAddress
      - Landroid/telephony/SmsMessage;->getUserData
      - Landroid/telephony/SmsMessage;->getPdu
      - Landroid/telephony/SmsMessage;->getEmailBody
      - Landroid/telephony/gsm/SmsMessage;->getMessageBody
      - Landroid/telephony/gsm/SmsMessage;->getDisplayMessageBody
      - Landroid/telephony/gsm/SmsMessage;->getOriginatingAddress
  - source: accounts.read
    methods:
      - Landroid/accounts/AccountManager;->getAccounts*
      - Landroid/accounts/AccountManager;->getPassword
      - Landroid/accounts/AccountManager;->getAuthToken
      - Landroid/accounts/AccountManager;->peekAuthToken
      - Landroid/accounts/AccountManager;->blockingGetAuthToken
  - source: clipboard.read
    methods:
      - Landroid/content/ClipboardManager;->getPrimaryClip
      - Landroid/text/ClipboardManager;->getText
  - source: accessibility.read
    methods:
      - Landroid/view/accessibility/AccessibilityRecord;->getText
      - Landroid/view/accessibility/AccessibilityRecord;->getBeforeText
      - Landroid/view/accessibility/AccessibilityRecord;->getContentDescription
      - Landroid/view/accessibility/AccessibilityRecord;->getParcelableData
      - Landroid/view/accessibility/AccessibilityEvent;->toString
      - Landroid/view/accessibility/AccessibilityNodeInfo;->toString
      - Landroid/view/accessibility/AccessibilityNodeInfo;->getText
      - Landroid/view/accessibility/AccessibilityNodeInfo;->getContentDescription
  - source: notification.read
    methods:
      - Landroid/service/notification/StatusBarNotification;->getNotification
  - source: apps.list
    methods:
      - Landroid/content/pm/PackageManager;->getInstalledPackages
      - Landroid/content/pm/PackageManager;->getInstalledApplications
      - Landroid/content/pm/PackageManager;->getPackagesHoldingPermissions
      - Landroid/content/pm/LauncherApps;->getActivityList
      - Landroid/app/usage/UsageStatsManager;->query*
      - Landroid/app/ActivityManager;->getRunningTasks
  - source: audio.record
    methods: [Landroid/media/AudioRecord;->read]
    into: 0[*]
  - source: audio.record
    methods: [Landroid/media/MediaRecorder;->setOutputFile]
    into: $file[0]
  - source: screen.capture
    methods:
      - Landroid/app/UiAutomation;->takeScreenshot
  - source: calllog.read
    methods: [Landroid/provider/CallLog$Calls;->getLastOutgoingCall, Landroid/telecom/Call$Details;->getHandle]
  - source: calendar.read
    methods: [Landroid/provider/CalendarContract$Instances;->query]
  - source: media.read
    methods: [Landroid/provider/MediaStore$Files;->getContentUri, Landroid/provider/MediaStore$Images$Media;->getContentUri]
  - source: socket.read
    methods: [Ljava/net/Socket;->getInputStream]
  - source: storage.shared
    methods: [Landroid/os/Environment;->getExternalStorageDirectory, Landroid/os/Environment;->getExternalStoragePublicDirectory]
  - source: cookies.read
    methods: [Landroid/webkit/CookieManager;->getCookie]
  - source: asset.read
    methods: [Landroid/content/res/AssetManager;->open, Landroid/content/res/AssetManager;->openFd,
              Landroid/content/res/Resources;->openRawResource]
  - source: nfc.read
    methods: [Landroid/nfc/tech/IsoDep;->transceive, Landroid/nfc/tech/NfcA;->transceive, Landroid/nfc/tech/NfcB;->transceive,
              Landroid/nfc/tech/NfcF;->transceive, Landroid/nfc/tech/NfcV;->transceive]
  - source: command.output if command.snoop
    methods: [Ljava/lang/Process;->getInputStream]

  # These sources depend on a constant. `uri` is whichever capability the catalogue gives the URI.
  - source: uri
    methods:
      - Landroid/content/ContentResolver;->query
      - Landroid/content/ContentResolver;->openInputStream
      - Landroid/content/ContentResolver;->openFileDescriptor
      - Landroid/content/ContentProviderClient;->query
      - Landroid/app/Activity;->managedQuery
  - source: uri
    methods: [Landroid/content/AsyncQueryHandler;->startQuery]
    callbacks: [{from: result, to: Landroid/content/AsyncQueryHandler;->onQueryComplete, parameter: 2, on: this}]
  - source: uri
    methods: [Landroid/content/CursorLoader;-><init>(Landroid/content/Context;L,
              Landroidx/loader/content/CursorLoader;-><init>(Landroid/content/Context;L]
    callbacks:
      - {from: result, to: Landroid/app/LoaderManager$LoaderCallbacks;->onLoadFinished, parameter: 1}
      - {from: result, to: Landroidx/loader/app/LoaderManager$LoaderCallbacks;->onLoadFinished, parameter: 1}
  - source: uri
    methods: [Ljava/io/File;-><init>(Ljava/lang/String;]
    moves: ["args ~> result", "0 -> result"]
  - source: uri
    methods: [Ljava/io/FileInputStream;-><init>(Ljava/lang/String;, Ljava/io/FileReader;-><init>(Ljava/lang/String;]
  - source: sms.read if pdus
    methods: [Landroid/os/BaseBundle;->get, Landroid/os/Bundle;->getSerializable, Landroid/content/Intent;->getSerializableExtra]
  - source: calllog.read if PHONE_NUMBER
    methods: [Landroid/content/Intent;->getStringExtra]
  - source: calllog.read if incoming_number
    methods: [Landroid/os/BaseBundle;->getString]
  - source: calllog.read if incoming_number
    methods: [Landroid/content/Intent;->getStringExtra]
    moves: ["this[0] -> result"]
  - source: password.field
    methods: [Landroid/widget/TextView;->getText, Landroid/widget/TextView;->getEditableText]
    moves: ["this[=Text] -> result"]
  - source: >-
      text.field if android.accessibilityservice.AccessibilityService or android.app.usage.UsageStatsManager
      or android.app.ActivityManager$RunningTaskInfo or android.app.ActivityManager$RunningAppProcessInfo
      or text.secret
    methods: [Landroid/widget/EditText;->getText]
    moves: ["this[=Text] -> result"]
  - source: keyboard.input if android.inputmethodservice.InputMethodService
    methods:
      - Landroid/view/inputmethod/InputConnection;->getText*
      - Landroid/view/inputmethod/InputConnection;->getExtractedText
      - Landroid/view/inputmethod/InputConnection;->getSurroundingText
      - Landroid/view/inputmethod/InputConnection;->getSelectedText
  - source: keyboard.input if android.inputmethodservice.InputMethodService
    methods: [Landroid/view/inputmethod/InputConnection;->commitText]
    into: "0"
  - source: device.id if android_id
    methods: [Landroid/provider/Settings$Secure;->getString, Landroid/provider/Settings$System;->getString]
  - source: screen.capture if android.media.projection.MediaProjection
    methods: [Landroid/media/ImageReader;->acquireLatestImage, Landroid/media/ImageReader;->acquireNextImage]
  - source: camera.capture if android.hardware.camera2.CameraDevice
    methods: [Landroid/media/ImageReader;->acquireLatestImage, Landroid/media/ImageReader;->acquireNextImage]

  - source: network.receive
    methods:
      - Ljava/net/URLConnection;->getInputStream
      - Ljava/net/URLConnection;->getContent(
      - Ljava/net/URLConnection;->getHeaderField*
      - Ljava/net/Socket;->getInputStream
      - Ljava/net/URL;->openStream
      - Ljava/net/URL;->getContent
      - Lorg/apache/http/HttpResponse;->getEntity
      - Lokhttp3/ResponseBody;->string
      - Lokhttp3/ResponseBody;->bytes
      - Lokhttp3/ResponseBody;->byteStream
      - Lokhttp3/ResponseBody;->charStream
      - Lcom/google/firebase/messaging/RemoteMessage;->getData
      - Lkotlin/io/TextStreamsKt;->readText(Ljava/net/URL;
      - Lkotlin/io/TextStreamsKt;->readBytes(Ljava/net/URL;
  - source: network.receive
    methods: [Lretrofit2/Response;->body, Lcom/google/firebase/database/DataSnapshot;->getValue]
    into: result[all]
  - source: network.receive
    methods: [Ljava/net/DatagramSocket;->receive, Ljava/nio/channels/SocketChannel;->read,
              Ljava/nio/channels/DatagramChannel;->receive, Ljava/nio/channels/DatagramChannel;->read]
    into: 0[*]
  # OkHttp's ResponseBody under any name. Shrinkers keep the text of its error messages.
  - source: network.receive
    class_with: "Cannot buffer entire body for content length: "
    methods: ["*()Ljava/lang/String;", "*()[B", "*()Ljava/io/"]
