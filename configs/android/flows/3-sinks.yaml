models:
  - methods:
      - Landroid/util/Log;->v
      - Landroid/util/Log;->d
      - Landroid/util/Log;->i
      - Landroid/util/Log;->w
      - Landroid/util/Log;->e
      - Landroid/util/Log;->wtf
      - Landroid/util/Log;->println
      - Ljava/util/logging/Logger;->log
      - Ljava/util/logging/Logger;->info
      - Ljava/util/logging/Logger;->warning
      - Ljava/util/logging/Logger;->severe
    moves: ["args ~> !log.write"]
  - methods: [Landroid/telephony/SmsManager;->send*, Landroid/telephony/gsm/SmsManager;->send*]
    moves: ["args ~> !sms.send"]
  - methods: [Landroid/telecom/TelecomManager;->placeCall, Landroid/telephony/TelephonyManager;->sendUssdRequest]
    moves: ["0 ~> !phone.call"]

  # The network. What is written to a channel's stream, however it is wrapped, reaches the sink.
  - channel: network.send
    methods: [Ljava/net/URLConnection;->getOutputStream, Ljava/net/Socket;->getOutputStream,
              Landroid/os/ParcelFileDescriptor;->fromSocket]
  - methods:
      - Ljava/net/URL;->openConnection
      - Ljava/net/URL;->openStream
      - Ljava/net/URL;->getContent
    moves: ["this ~> !network.send"]
  - methods:
      - Ljava/net/URLConnection;->setRequestProperty
      - Ljava/net/URLConnection;->addRequestProperty
      - Ljava/net/DatagramSocket;->send
      - Ljava/nio/channels/SocketChannel;->write
      - Ljava/nio/channels/AsynchronousSocketChannel;->write
      - Landroid/system/Os;->sendto
      - Ljava/nio/channels/DatagramChannel;->send
      - Ljava/nio/channels/DatagramChannel;->write
      - Ljava/net/InetAddress;->getByName
      - Ljava/net/InetAddress;->getAllByName
      - Landroid/net/Network;->openConnection
      - Landroid/webkit/WebView;->postUrl
      - Landroid/app/DownloadManager;->enqueue
      - Lorg/apache/http/client/HttpClient;->execute
      - Lorg/apache/http/impl/client/DefaultHttpClient;->execute
      - Landroid/net/http/AndroidHttpClient;->execute
      - Lkotlin/io/TextStreamsKt;->readText(Ljava/net/URL;
      - Lkotlin/io/TextStreamsKt;->readBytes(Ljava/net/URL;
      - Landroid/webkit/WebView;->loadUrl
    moves: ["args ~> !network.send"]
  - methods:
      - Lokhttp3/Request$Builder;->*
      - Lokhttp3/WebSocket;->send
      - Lcom/squareup/okhttp/Request$Builder;->*
      - Lcom/android/volley/RequestQueue;->add
      - Lcom/android/volley/Request;-><init>
      - Lcom/android/volley/toolbox/StringRequest;-><init>
      - Lcom/android/volley/toolbox/JsonObjectRequest;-><init>
      - Lcom/google/firebase/database/DatabaseReference;->setValue
      - Lcom/google/firebase/database/DatabaseReference;->updateChildren
      - Lcom/google/firebase/firestore/DocumentReference;->set
      - Lcom/google/firebase/firestore/CollectionReference;->add
      - Lcom/google/firebase/storage/StorageReference;->put*
      - Lio/socket/client/Socket;->emit
      - Lorg/java_websocket/client/WebSocketClient;->send
      - Lorg/eclipse/paho/client/mqttv3/MqttClient;->publish
      - Lorg/apache/commons/net/ftp/FTPClient;->storeFile
      - Ljavax/mail/Transport;->send*
    moves: ["args => !network.send"]
  # OkHttp's Request.Builder under any name, and the interfaces that Retrofit implements.
  - class_with: " must have a request body."
    methods: ["*(L"]
    moves: ["args => !network.send"]
  - annotated_as_in: "Only one HTTP method is allowed. Found: %s and %s."
    moves: ["args => !network.send"]
    source: network.receive
    into: result[all]

  - methods: [Ljava/net/Socket;-><init>, Ljava/net/Socket;->connect, Ljavax/net/SocketFactory;->createSocket(Ljava/lang/String;]
    moves: ["0 ~> !network.socket"]

  - methods: [Landroid/webkit/WebView;->evaluateJavascript]
    moves: ["0 ~> !web.bridge"]

  - methods: [Landroid/widget/TextView;->setText]
    moves: ["0 ~> !text.show", "0 -> this[=Text]"]
  - methods: [Landroid/widget/Toast;->makeText, Landroid/speech/tts/TextToSpeech;->speak,
              Landroid/app/Notification$Builder;->setContentText]
    moves: ["args ~> !text.show"]

  - channel: socket.local
    methods: [Landroid/net/LocalSocket;->getOutputStream]

  - channel: file.write
    methods:
      - Landroid/content/Context;->openFileOutput
      - Landroid/content/ContentResolver;->openOutputStream
      - Ljava/io/PrintWriter;-><init>(Ljava/io/File;
      - Ljava/io/PrintWriter;-><init>(Ljava/lang/String;
      - Ljava/nio/file/Files;->newOutputStream
      - Ljava/nio/file/Files;->newBufferedWriter
    moves: ["result writes $file[0]"]
  - channel: file.write
    methods: [Ljava/io/FileOutputStream;-><init>, Ljava/io/FileWriter;-><init>]
    moves: ["result writes $file[0]", "0 ~> !file.replace"]
  - channel: file.write
    methods: [Ljava/io/RandomAccessFile;-><init>]
    moves: ["result writes $file[0]", "$file[0] ~> result", "0[*] ~> result", "0 ~> !file.replace"]
  - methods: [Ljava/io/File;->renameTo]
    moves: ["this ~> !file.replace", "this[*] ~> $file[0]"]
  - methods:
      - Ljava/nio/file/Files;->write*
      - Lkotlin/io/FilesKt;->write*
      - Lkotlin/io/FilesKt;->append*
    moves: ["1 ~> !file.write", "1 ~> $file[0]", "0 ~> !file.replace"]
  - methods: [Ljava/nio/file/Files;->copy]
    moves: ["0 ~> !file.write", "0 ~> $file[1]", "$file[0] ~> 1[*]", "0 ~> 1[*]"]
  - methods: [Ljava/nio/file/Files;->move]
    moves: ["0 ~> !file.replace", "0[*] ~> $file[1]"]

  - methods: [Ljava/io/File;->delete*]
    moves: ["this ~> !file.delete"]
  - methods: [Ljava/nio/file/Files;->delete*]
    moves: ["0 ~> !file.delete"]
  - methods: [Landroid/content/ContentResolver;->delete]
    moves: ["args ~> !content.delete"]

  # These pass the data on, too.
  - methods: [Ljavax/crypto/Cipher;->doFinal, Ljavax/crypto/Cipher;->update]
    moves: ["0 ~> !crypto.cipher", "0 ~> result", "0 ~> this[*]", "this ~> result", "0 ~> 3[*]"]
  - methods: [Ljavax/crypto/CipherInputStream;-><init>]
    moves: ["0 ~> !crypto.cipher", "0 ~> result"]
  - channel: crypto.cipher
    methods: [Ljavax/crypto/CipherOutputStream;-><init>]
    moves: ["0 -> result"]
  - channel: archive.write
    methods: [Ljava/util/zip/GZIPOutputStream;-><init>, Ljava/util/zip/ZipOutputStream;-><init>,
              Ljava/util/zip/DeflaterOutputStream;-><init>]
    moves: ["0 -> result"]

  # Other apps. An intent goes to the app's own components where it can be seen to.
  - methods:
      - Landroid/content/Context;->startActivity
      - Landroid/app/Activity;->startActivityForResult
      - Landroid/app/Activity;->startActivityIfNeeded
      - Landroid/app/Fragment;->startActivity*
      - Landroidx/fragment/app/Fragment;->startActivity*
      - Landroidx/activity/ComponentActivity;->startActivityForResult
    moves: ["0 -> @activity"]
  - methods:
      - Landroid/content/Context;->startService
      - Landroid/content/Context;->startForegroundService
      - Landroid/content/Context;->bindService
    moves: ["0 -> @service"]
  - methods:
      - Landroid/content/Context;->sendBroadcast*
      - Landroid/content/Context;->sendOrderedBroadcast*
      - Landroid/content/Context;->sendSticky*
      - Landroidx/localbroadcastmanager/content/LocalBroadcastManager;->sendBroadcast*
      - Landroid/support/v4/content/LocalBroadcastManager;->sendBroadcast*
    moves: ["0 -> @receiver"]
  - methods: [Landroidx/core/content/ContextCompat;->startForegroundService]
    moves: ["1 -> @service"]
  - methods: [Landroid/app/PendingIntent;->getActivity]
    moves: ["2 -> @activity"]
  - methods: [Landroid/app/PendingIntent;->getService, Landroid/app/PendingIntent;->getForegroundService]
    moves: ["2 -> @service"]
  - methods: [Landroid/app/PendingIntent;->getBroadcast]
    moves: ["2 -> @receiver"]
  - methods: [Landroidx/core/app/JobIntentService;->enqueueWork]
    callbacks: [{from: "3", to: "Landroidx/core/app/JobIntentService;->onHandleWork"}]
  - methods:
      - Landroid/app/Activity;->setResult
      - Landroid/content/BroadcastReceiver;->setResult*
      - Landroid/content/BroadcastReceiver$PendingResult;->setResult*
    moves: ["args ~> !ipc.send"]
  - methods: [Landroid/content/ClipboardManager;->setPrimaryClip, Landroid/text/ClipboardManager;->setText]
    moves: ["0 ~> !ipc.send", "0 ~> !clipboard.write"]
  - methods: [Landroid/content/ContentResolver;->insert, Landroid/content/ContentResolver;->update]
    moves: ["args ~> !ipc.send", "1 ~> $provided[0]"]
    callbacks:
      - {from: "1", to: Landroid/content/ContentProvider;->insert, parameter: 1}
      - {from: "1", to: Landroid/content/ContentProvider;->update, parameter: 1}
  - methods: [Landroid/content/ContentResolver;->call]
    moves: ["args ~> !ipc.send"]
    callbacks:
      - {from: "2", to: Landroid/content/ContentProvider;->call, parameter: 1}
      - {from: "3", to: Landroid/content/ContentProvider;->call, parameter: 2}

  # Commands.
  - methods: [Ljava/lang/Runtime;->exec]
    moves: ["0 ~> !command.exec", "$file[0] ~> !command.exec"]
  - methods: [Ljava/lang/ProcessBuilder;-><init>, Ljava/lang/ProcessBuilder;->command]
    moves: ["0 ~> !command.exec", "$file[0] ~> !command.exec"]
  - channel: command.exec
    methods: [Ljava/lang/Process;->getOutputStream]
  - methods:
      - Ldalvik/system/DexClassLoader;-><init>
      - Ldalvik/system/PathClassLoader;-><init>
      - Ldalvik/system/BaseDexClassLoader;-><init>
      - Ldalvik/system/DelegateLastClassLoader;-><init>
      - Ldalvik/system/InMemoryDexClassLoader;-><init>
      - Ldalvik/system/DexFile;-><init>
      - Ldalvik/system/DexFile;->loadDex
      - Ljava/lang/System;->load
      - Ljava/lang/Runtime;->load
    moves: ["0 ~> !code.load", "0[*] ~> !code.load", "$file[0] ~> !code.load"]
  - channel: package.install
    methods: [Landroid/content/pm/PackageInstaller$Session;->openWrite]
  - methods:
      - Landroid/accessibilityservice/AccessibilityService;->dispatchGesture
      - Landroid/accessibilityservice/AccessibilityService;->performGlobalAction
    moves: ["0 ~> !accessibility.act"]
  - methods: [Landroid/view/accessibility/AccessibilityNodeInfo;->performAction]
    moves: ["this ~> !accessibility.act", "args ~> !accessibility.act"]
  - methods: [Landroid/app/admin/DevicePolicyManager;->resetPassword*]
    moves: ["args ~> !admin.password"]
  - methods: [Landroid/content/pm/PackageInstaller;->uninstall]
    moves: ["0 ~> !package.uninstall"]
  - methods: [Landroid/app/ActivityManager;->killBackgroundProcesses]
    moves: ["0 ~> !apps.kill"]
  - methods: [Landroid/app/Instrumentation;->send*, Landroid/app/UiAutomation;->injectInputEvent]
    moves: ["0 ~> !input.inject"]
  - methods: [Landroid/app/RemoteInput;->addResultsToIntent]
    moves: ["2 ~> !notification.reply"]
  - methods: [Landroid/app/PendingIntent;->send(Landroid/content/Context;]
    moves: ["2 ~> !notification.reply"]
  - methods: [Landroid/nfc/tech/IsoDep;->transceive]
    moves: ["0 ~> !nfc.read"]
  - methods: [Landroid/nfc/cardemulation/HostApduService;->sendResponseApdu]
    moves: ["0 ~> !nfc.emulate"]
  - methods: [Landroid/provider/Settings$Secure;->put*, Landroid/provider/Settings$Global;->put*,
              Landroid/provider/Settings$System;->put*]
    moves: ["args ~> !settings.write", "2 -> $settings[1]"]
