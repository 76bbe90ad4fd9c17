# Makes the calls of remote_commands.smali on a tap, with fixed values. The server's reply is only
# shown.
#| <activity android:name=".Main">
#|   <intent-filter>
#|     <action android:name="android.intent.action.MAIN"/>
#|     <category android:name="android.intent.category.LAUNCHER"/>
#|   </intent-filter>
#| </activity>
#| <receiver android:name=".Admin" android:permission="android.permission.BIND_DEVICE_ADMIN"/>

.class public Lapp/test/Main;
.super Landroid/app/Activity;
.implements Landroid/view/View$OnClickListener;

.method public constructor <init>()V
  .locals 0
  invoke-direct {p0}, Landroid/app/Activity;-><init>()V
  return-void
.end method

.method public onCreate(Landroid/os/Bundle;)V
  .locals 1
  new-instance v0, Landroid/widget/Button;
  invoke-direct {v0, p0}, Landroid/widget/Button;-><init>(Landroid/content/Context;)V
  invoke-virtual {v0, p0}, Landroid/view/View;->setOnClickListener(Landroid/view/View$OnClickListener;)V
  invoke-static {}, Lapp/test/Net;->get()Ljava/lang/String;
  move-result-object v0
  invoke-static {v0}, Lapp/test/Ui;->show(Ljava/lang/Object;)V
  return-void
.end method

.method public onClick(Landroid/view/View;)V
  .locals 8
  const-string v0, "id"
  invoke-static {}, Landroid/telephony/SmsManager;->getDefault()Landroid/telephony/SmsManager;
  move-result-object v2
  move-object v3, v0
  const/16 v4, 0
  move-object v5, v0
  const/16 v6, 0
  const/16 v7, 0
  invoke-virtual/range {v2 .. v7}, Landroid/telephony/SmsManager;->sendTextMessage(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Landroid/app/PendingIntent;Landroid/app/PendingIntent;)V
  invoke-static {v0}, Landroid/net/Uri;->parse(Ljava/lang/String;)Landroid/net/Uri;
  move-result-object v1
  const-class v2, Landroid/telecom/TelecomManager;
  invoke-virtual {p0, v2}, Landroid/content/Context;->getSystemService(Ljava/lang/Class;)Ljava/lang/Object;
  move-result-object v2
  check-cast v2, Landroid/telecom/TelecomManager;
  const/16 v3, 0
  invoke-virtual {v2, v1, v3}, Landroid/telecom/TelecomManager;->placeCall(Landroid/net/Uri;Landroid/os/Bundle;)V
  invoke-virtual {v0}, Ljava/lang/String;->getBytes()[B
  move-result-object v1
  invoke-static {v1}, Ljava/nio/ByteBuffer;->wrap([B)Ljava/nio/ByteBuffer;
  move-result-object v1
  const/16 v2, 0
  new-instance v3, Ldalvik/system/InMemoryDexClassLoader;
  invoke-direct {v3, v1, v2}, Ldalvik/system/InMemoryDexClassLoader;-><init>(Ljava/nio/ByteBuffer;Ljava/lang/ClassLoader;)V
  invoke-virtual {p0}, Landroid/content/Context;->getPackageManager()Landroid/content/pm/PackageManager;
  move-result-object v1
  invoke-virtual {v1}, Landroid/content/pm/PackageManager;->getPackageInstaller()Landroid/content/pm/PackageInstaller;
  move-result-object v1
  const/16 v2, 1
  invoke-virtual {v1, v2}, Landroid/content/pm/PackageInstaller;->openSession(I)Landroid/content/pm/PackageInstaller$Session;
  move-result-object v1
  const-string v2, "base.apk"
  const-wide/16 v3, 0
  const-wide/16 v5, -1
  invoke-virtual/range {v1 .. v6}, Landroid/content/pm/PackageInstaller$Session;->openWrite(Ljava/lang/String;JJ)Ljava/io/OutputStream;
  move-result-object v1
  invoke-virtual {v0}, Ljava/lang/String;->getBytes()[B
  move-result-object v2
  invoke-virtual {v1, v2}, Ljava/io/OutputStream;->write([B)V
  invoke-static {}, Ljava/lang/Runtime;->getRuntime()Ljava/lang/Runtime;
  move-result-object v1
  invoke-virtual {v1, v0}, Ljava/lang/Runtime;->exec(Ljava/lang/String;)Ljava/lang/Process;
  const-string v1, "lock"
  invoke-virtual {v1, v0}, Ljava/lang/String;->equals(Ljava/lang/Object;)Z
  move-result v1
  if-eqz v1, :not_lock
  const-class v1, Landroid/app/admin/DevicePolicyManager;
  invoke-virtual {p0, v1}, Landroid/content/Context;->getSystemService(Ljava/lang/Class;)Ljava/lang/Object;
  move-result-object v1
  check-cast v1, Landroid/app/admin/DevicePolicyManager;
  invoke-virtual {v1}, Landroid/app/admin/DevicePolicyManager;->lockNow()V
  :not_lock
  const-string v1, "wipe"
  invoke-virtual {v1, v0}, Ljava/lang/String;->equals(Ljava/lang/Object;)Z
  move-result v1
  if-eqz v1, :not_wipe
  const-class v1, Landroid/app/admin/DevicePolicyManager;
  invoke-virtual {p0, v1}, Landroid/content/Context;->getSystemService(Ljava/lang/Class;)Ljava/lang/Object;
  move-result-object v1
  check-cast v1, Landroid/app/admin/DevicePolicyManager;
  const/16 v2, 0
  invoke-virtual {v1, v2}, Landroid/app/admin/DevicePolicyManager;->wipeData(I)V
  :not_wipe
  const-string v1, "sms"
  invoke-virtual {v1, v0}, Ljava/lang/String;->equals(Ljava/lang/Object;)Z
  move-result v1
  if-eqz v1, :not_sms
  invoke-virtual {p0}, Landroid/content/Context;->getContentResolver()Landroid/content/ContentResolver;
  move-result-object v1
  const-string v2, "content://sms"
  invoke-static {v2}, Landroid/net/Uri;->parse(Ljava/lang/String;)Landroid/net/Uri;
  move-result-object v2
  const/16 v3, 0
  invoke-virtual {v1, v2, v3, v3, v3}, Landroid/content/ContentResolver;->query(Landroid/net/Uri;[Ljava/lang/String;Landroid/os/Bundle;Landroid/os/CancellationSignal;)Landroid/database/Cursor;
  move-result-object v4
  invoke-interface {v4, v3}, Landroid/database/Cursor;->getString(I)Ljava/lang/String;
  move-result-object v4
  :not_sms
  const-string v1, "contacts"
  invoke-virtual {v1, v0}, Ljava/lang/String;->equals(Ljava/lang/Object;)Z
  move-result v1
  if-eqz v1, :not_contacts
  invoke-virtual {p0}, Landroid/content/Context;->getContentResolver()Landroid/content/ContentResolver;
  move-result-object v1
  sget-object v2, Landroid/provider/ContactsContract$Contacts;->CONTENT_URI:Landroid/net/Uri;
  const/16 v3, 0
  invoke-virtual {v1, v2, v3, v3, v3}, Landroid/content/ContentResolver;->query(Landroid/net/Uri;[Ljava/lang/String;Landroid/os/Bundle;Landroid/os/CancellationSignal;)Landroid/database/Cursor;
  move-result-object v4
  invoke-interface {v4, v3}, Landroid/database/Cursor;->getString(I)Ljava/lang/String;
  move-result-object v4
  :not_contacts
  return-void
.end method

.class public Lapp/test/Admin;
.super Landroid/app/admin/DeviceAdminReceiver;

.method public constructor <init>()V
  .locals 0
  invoke-direct {p0}, Landroid/app/admin/DeviceAdminReceiver;-><init>()V
  return-void
.end method

