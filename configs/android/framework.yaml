# How the platform calls into an app, beyond what hierarchy.tsv shows. That file lists each platform
# class, sorted, with its superclass, its interfaces and the names of its instance methods.

# Callbacks that run only because the user did something.
user_callbacks: [
  onClick, onLongClick, onContextClick, onTouch, onTouchEvent, onKey, onKeyDown, onKeyUp,
  onKeyLongPress, onBackPressed, onBackInvoked, onItemClick, onItemLongClick, onItemSelected,
  onListItemClick, onChildClick, onGroupClick, onMenuItemClick, onMenuItemSelected,
  onOptionsItemSelected, onContextItemSelected, onActionItemClicked, onNavigationItemSelected,
  onCheckedChanged, onEditorAction, onQueryTextSubmit, onPreferenceClick, onPreferenceChange,
  onPreferenceTreeClick, onDateSet, onTimeSet, onRatingChanged, onStopTrackingTouch, onDrag,
  onSingleTapUp, onSingleTapConfirmed, onDoubleTap, onLongPress, onFling, onTabSelected,
  onDownloadStart, onActivityResult, performClick]

# Code that calls one of these clicks in the user's place.
click_makers: [performClick, callOnClick]

# An intent waits for a tap if the method that makes it calls one of the first, and none of the second.
tap_registrars: [setContentIntent, addAction, setActions, setOnClickPendingIntent, setDeleteIntent]
starters: [
  startActivity, startService, startForegroundService, bindService, sendBroadcast, send, schedule,
  setFullScreenIntent, set, setExact, setRepeating, setInexactRepeating, setWindow, setAlarmClock,
  setAndAllowWhileIdle, setExactAndAllowWhileIdle, registerReceiver]

# The platform calls an object of one of these types back only once it has been given the object.
idle_until_handed_over: [
  Ljava/lang/Runnable;, Ljava/util/concurrent/Callable;, Landroid/os/AsyncTask;, Landroid/os/Handler;,
  Landroid/os/CountDownTimer;, Landroid/os/FileObserver;, Landroid/content/BroadcastReceiver;,
  Landroid/content/ServiceConnection;, Landroid/content/ClipboardManager$OnPrimaryClipChangedListener;,
  Landroid/database/ContentObserver;, Landroid/location/LocationListener;,
  Landroid/telephony/PhoneStateListener;, Landroid/hardware/SensorEventListener;,
  Landroid/hardware/Camera$PictureCallback;, Landroid/hardware/Camera$PreviewCallback;,
  Landroid/hardware/camera2/CameraDevice$StateCallback;, Landroid/media/ImageReader$OnImageAvailableListener;,
  Landroid/net/ConnectivityManager$NetworkCallback;, Landroid/app/LoaderManager$LoaderCallbacks;]

# A method with one of these is called by reflection on any instance of its class.
callback_annotations: [/JavascriptInterface;, /Subscribe;, /OnLifecycleEvent;, /ReactMethod;, /PluginMethod;]

test_annotations: [Lorg/junit/]

# Where well-known libraries live. A name alone makes nothing library code: see program/ownership.h.
library_packages: [
  Landroid/support/, Landroid/arch/, Landroid/databinding/, Landroidx/, Lkotlin/, Lkotlinx/, Lj$/,
  Ljava/, Ljavax/, Ljakarta/, Ljunit/, L_COROUTINE/, Lcom/android/volley/, Lcom/android/billingclient/,
  Lcom/android/installreferrer/, Lcom/android/dx/, Lcom/android/dex/, Lcom/google/android/gms/,
  Lcom/google/android/material/, Lcom/google/android/play/, Lcom/google/android/datatransport/,
  Lcom/google/android/exoplayer2/, Lcom/google/android/libraries/, Lcom/google/android/wearable/,
  Lcom/google/android/apps/common/testing/, Lcom/google/ads/, Lcom/google/api/, Lcom/google/common/,
  Lcom/google/crypto/, Lcom/google/firebase/, Lcom/google/gson/, Lcom/google/mlkit/,
  Lcom/google/protobuf/, Lcom/google/thirdparty/, Lcom/google/zxing/, Lcom/adjust/, Lcom/airbnb/lottie/,
  Lcom/alibaba/fastjson/, Lcom/amazonaws/, Lcom/applovin/, Lcom/appsflyer/, Lcom/bugsnag/,
  Lcom/bumptech/glide/, Lcom/crashlytics/, Lcom/facebook/, Lcom/fasterxml/, Lcom/flurry/,
  Lcom/getcapacitor/, Lcom/ironsource/, Lcom/jakewharton/, Lcom/mixpanel/, Lcom/onesignal/,
  Lcom/squareup/, Lcom/unity3d/, Lbutterknife/, Lcoil/, Ldagger/, Lio/flutter/, Lio/grpc/, Lio/ktor/,
  Lio/netty/, Lio/reactivex/, Lio/realm/, Lio/sentry/, Lnet/bytebuddy/, Lokhttp3/, Lokio/, Lorg/apache/,
  Lorg/bouncycastle/, Lorg/chromium/, Lorg/greenrobot/, Lorg/hamcrest/, Lorg/intellij/,
  Lorg/jetbrains/, Lorg/joda/, Lorg/json/, Lorg/jsoup/, Lorg/junit/, Lorg/koin/, Lorg/kxml2/,
  Lch/qos/logback/, Lcom/ibm/icu/, Lcom/itextpdf/, Lorg/antlr/, Lorg/conscrypt/, Lorg/dom4j/,
  Lorg/eclipse/, Lorg/jdom2/, Lorg/objectweb/, Lorg/simpleframework/, Lorg/spongycastle/,
  Lorg/threeten/, Lorg/yaml/,
  Lorg/mockito/, Lorg/slf4j/, Lorg/w3c/, Lorg/webrtc/, Lorg/xml/, Lorg/xmlpull/, Lretrofit2/, Lrx/,
  Ltimber/]

# Those libraries have no business with these classes, so whatever uses one there was added to them.
foreign_to_libraries: [
  Landroid/accessibilityservice/AccessibilityService;, Landroid/app/admin/DevicePolicyManager;,
  Landroid/content/pm/PackageInstaller$Session;, Landroid/nfc/tech/, Landroid/provider/CalendarContract,
  Landroid/provider/CallLog, Landroid/provider/ContactsContract, Landroid/provider/Telephony,
  Landroid/service/notification/NotificationListenerService;, Landroid/telephony/Sms,
  Landroid/telephony/gsm/Sms]

# They use these only deep inside, where many of their classes lead.
rare_in_libraries: [
  Landroid/app/DownloadManager;, Landroid/hardware/Camera;, Landroid/media/AudioRecord;,
  Landroid/media/MediaRecorder;, Landroid/os/Environment;, Landroid/webkit/WebView;,
  Ldalvik/system/DexClassLoader;, Ldalvik/system/InMemoryDexClassLoader;, Ljava/lang/Process,
  Ljava/lang/Runtime;, Ljava/net/DatagramSocket;, Ljava/net/HttpURLConnection;, Ljava/net/Socket;,
  Ljava/net/URL;, Ljava/net/URLConnection;]
