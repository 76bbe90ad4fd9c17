# Talking to other machines and other apps.
capabilities:
  - id: network.send
    summary: sends data over the network
    weight: 1
    groups: [outside]
    permissions:
      - android.permission.INTERNET
    methods:
      - Ljava/net/URL;->openConnection
      - Ljava/net/URL;->openStream
      - Ljava/net/URLConnection;->getOutputStream
      - Ljava/net/URLConnection;->connect
      - Ljava/net/URLConnection;->setRequestProperty
      - Ljava/net/URLConnection;->addRequestProperty
      - Ljava/net/Socket;->getOutputStream
      - Ljava/net/DatagramSocket;->send
      - Ljava/nio/channels/SocketChannel;->write
      - Ljava/nio/channels/AsynchronousSocketChannel;->write
      - Landroid/system/Os;->sendto
      - Ljava/nio/channels/DatagramChannel;->send
      - Ljava/nio/channels/DatagramChannel;->write
      - Lorg/apache/http/client/HttpClient;->execute
      - Lorg/apache/http/impl/client/DefaultHttpClient;->execute
      - Lokhttp3/OkHttpClient;->newCall
      - Lokhttp3/WebSocket;->send
      - Lcom/android/volley/RequestQueue;->add
      - Ljavax/mail/Transport;->send
      - Ljavax/mail/Transport;->sendMessage
      - Landroid/webkit/WebView;->postUrl
      - Landroid/net/Network;->openConnection
      - Landroid/os/ParcelFileDescriptor;->fromSocket

  - id: network.receive
    summary: receives data from the network
    weight: 1
    groups: [remote]
    permissions:
      - android.permission.INTERNET
    methods:
      - Ljava/net/URL;->openStream
      - Ljava/net/URL;->getContent
      - Ljava/net/URLConnection;->getInputStream
      - Ljava/net/URLConnection;->getContent
      - Ljava/net/URLConnection;->getHeaderField
      - Ljava/net/Socket;->getInputStream
      - Ljava/net/DatagramSocket;->receive
      - Ljava/nio/channels/SocketChannel;->read
      - Ljava/nio/channels/DatagramChannel;->receive
      - Ljava/nio/channels/DatagramChannel;->read
      - Lorg/apache/http/HttpResponse;->getEntity
      - Lokhttp3/ResponseBody;->string
      - Lokhttp3/ResponseBody;->bytes
      - Lokhttp3/ResponseBody;->byteStream
      - Lokhttp3/ResponseBody;->charStream
      - Lokhttp3/ResponseBody;->source
      - Lcom/google/firebase/messaging/RemoteMessage;->getData

  - id: network.http
    summary: uses HTTP
    weight: 0
    permissions:
      - android.permission.INTERNET
    methods:
      - Ljava/net/HttpURLConnection;->setRequestMethod
      - Ljava/net/HttpURLConnection;->getResponseCode
      - Ljava/net/URL;-><init>
      - Lokhttp3/OkHttpClient;->newCall
      - Lorg/apache/http/client/HttpClient;->execute
      - Landroid/app/DownloadManager;->enqueue
      - Ljava/net/URI;->toURL

  - id: network.socket
    summary: opens raw sockets
    weight: 2
    behaviour: Remote Control
    permissions:
      - android.permission.INTERNET
    methods:
      - Ljava/net/Socket;-><init>
      - Ljava/net/Socket;->connect
      - Ljavax/net/SocketFactory;->createSocket
      - Ljava/net/InetSocketAddress;-><init>(Ljava/
      - Ljava/nio/channels/SocketChannel;->connect
      - Ljava/net/DatagramPacket;-><init>([BILjava/net/InetAddress;

  - id: network.listen
    summary: listens on a network port
    weight: 4
    behaviour: Remote Control
    permissions:
      - android.permission.INTERNET
    methods:
      - Ljava/net/ServerSocket;->accept
      - Ljava/nio/channels/ServerSocketChannel;->accept

  - id: network.download
    summary: downloads files
    weight: 2
    behaviour: Stealthy Download
    permissions:
      - android.permission.INTERNET
    methods:
      - Landroid/app/DownloadManager;->enqueue

  - id: network.cellular
    summary: switches or picks the network
    weight: 3
    behaviour: Premium Service
    permissions:
      - android.permission.CHANGE_NETWORK_STATE
      - android.permission.CHANGE_WIFI_STATE
    methods:
      - Landroid/net/ConnectivityManager;->bindProcessToNetwork
      - Landroid/net/ConnectivityManager;->requestNetwork
      - Landroid/net/ConnectivityManager;->setProcessDefaultNetwork
      - Landroid/net/wifi/WifiManager;->setWifiEnabled
      - Landroid/net/wifi/WifiManager;->disconnect
    strings:
      - setMobileDataEnabled

  - id: network.vpn
    summary: carries the device's traffic as a VPN
    weight: 4
    behaviour: Privacy Stealing
    permissions:
      - android.permission.BIND_VPN_SERVICE
    methods:
      - Landroid/net/VpnService$Builder;->establish

  - id: network.bot
    summary: names a chat bot's or webhook's endpoint
    weight: 8
    behaviour: Remote Control
    patterns:
      - '(api\.telegram\.org/bot|discord(app)?\.com/api/webhooks)'

  - id: network.hidden_host
    summary: names an onion, tunnel or paste address
    weight: 6
    behaviour: Remote Control
    patterns:
      - '([a-z2-7]{16}\.onion\b|\.ngrok(-free)?\.(io|app)\b|\.duckdns\.org\b|\.ddns\.net\b|\.portmap\.(io|host)\b|(paste|haste|ghost)bin\.[a-z.]+/raw|paste\.ee/r/|rentry\.(co|org)/)'

  - id: socket.local
    summary: talks over a local socket
    weight: 6
    behaviour: Remote Control
    methods:
      - Landroid/net/LocalSocket;->getOutputStream
      - Landroid/net/LocalSocket;->getInputStream
      - Landroid/net/LocalSocket;->connect
      - Landroid/net/LocalSocket;->getFileDescriptor
      - Landroid/net/LocalServerSocket;->accept

  - id: web.load
    summary: loads pages in a web view
    weight: 1
    methods:
      - Landroid/webkit/WebView;->loadUrl
      - Landroid/webkit/WebView;->loadData
      - Landroid/webkit/WebView;->loadDataWithBaseURL

  - id: web.script
    summary: runs scripts in a web view or bridges it to Java
    weight: 2
    methods:
      - Landroid/webkit/WebView;->evaluateJavascript
      - Landroid/webkit/WebView;->addJavascriptInterface

  - id: web.click
    summary: holds a script that clicks or submits
    weight: 6
    behaviour: Premium Service
    patterns:
      - '(getElement|querySelector|document\.|\$\().{0,120}\.(click|submit)\(\)'

  - id: ipc.send
    summary: passes data to other components or apps
    weight: 0
    methods:
      - Landroid/content/Context;->sendBroadcast
      - Landroid/content/Context;->sendOrderedBroadcast
      - Landroid/content/Context;->sendStickyBroadcast
      - Landroid/content/Context;->startActivity
      - Landroid/content/Context;->startActivities
      - Landroid/content/Context;->startService
      - Landroid/content/Context;->startForegroundService
      - Landroid/content/Context;->bindService
      - Landroid/app/Activity;->startActivityForResult
      - Landroid/app/Activity;->setResult
      - Landroid/content/BroadcastReceiver;->setResultData
      - Landroid/content/BroadcastReceiver;->setResultExtras
      - Landroid/content/BroadcastReceiver;->setResult
      - Landroid/content/BroadcastReceiver$PendingResult;->setResultData
      - Landroid/content/BroadcastReceiver$PendingResult;->setResultExtras
      - Landroid/content/BroadcastReceiver$PendingResult;->setResult

  - id: log.write
    summary: writes to the log
    weight: 0
    groups: [plumbing]
    methods:
      - Landroid/util/Log;->v
      - Landroid/util/Log;->d
      - Landroid/util/Log;->i
      - Landroid/util/Log;->w
      - Landroid/util/Log;->e
      - Landroid/util/Log;->wtf
      - Landroid/util/Log;->println

  # No API shows this: the data-flow analysis finds it from the annotation on a method.
  - id: web.bridge
    summary: lets a web page call its code
    weight: 3
    behaviour: Remote Control

  # Nor this: it is where a framework's script names a bridge that has a capability of weight 5 or more.
  - id: script.bridge
    summary: gives its scripts sensitive access through a plugin
    weight: 4

  - id: web.unseen
    summary: hides a web view
    weight: 0
    methods:
      - Landroid/webkit/WebView;->setVisibility

  - id: intent.address
    summary: puts an address in an intent
    weight: 0
    methods:
      - Landroid/content/Intent;-><init>(Ljava/lang/String;Landroid/net/Uri;
      - Landroid/content/Intent;->setData

  - id: network.download_notice
    summary: chooses whether a download is shown
    weight: 0
    methods:
      - Landroid/app/DownloadManager$Request;->setNotificationVisibility

  # No API shows these two: the data-flow analysis finds them.
  - id: link.open
    summary: opens a link in another app
    weight: 0

  - id: socket.read
    summary: reads from a raw socket
    weight: 0

  - id: web.scrape
    summary: holds a script that reads a page's password field
    weight: 7
    behaviour: Bank Stealing
    patterns:
      - '(?is)(getElement|querySelector).{0,60}(passw|pwd).*\.value\b *([^ =]|$)'

  - id: web.form
    summary: holds a page with a form
    weight: 0
    patterns:
      - '(?i)<(form|input)[ >]'
