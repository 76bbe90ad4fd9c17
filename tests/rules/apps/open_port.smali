# A service writes the inbox to whoever connects.
#| <service android:name=".Server"/>

.class public Lapp/test/Server;
.super Landroid/app/Service;

.method public constructor <init>()V
  .locals 0
  invoke-direct {p0}, Landroid/app/Service;-><init>()V
  return-void
.end method

.method public onCreate()V
  .locals 5
  const/16 v1, 8080
  new-instance v4, Ljava/net/ServerSocket;
  invoke-direct {v4, v1}, Ljava/net/ServerSocket;-><init>(I)V
  invoke-virtual {v4}, Ljava/net/ServerSocket;->accept()Ljava/net/Socket;
  move-result-object v4
  invoke-virtual {v4}, Ljava/net/Socket;->getOutputStream()Ljava/io/OutputStream;
  move-result-object v4
  invoke-virtual {p0}, Landroid/content/Context;->getContentResolver()Landroid/content/ContentResolver;
  move-result-object v1
  const-string v2, "content://sms"
  invoke-static {v2}, Landroid/net/Uri;->parse(Ljava/lang/String;)Landroid/net/Uri;
  move-result-object v2
  const/16 v3, 0
  invoke-virtual {v1, v2, v3, v3, v3}, Landroid/content/ContentResolver;->query(Landroid/net/Uri;[Ljava/lang/String;Landroid/os/Bundle;Landroid/os/CancellationSignal;)Landroid/database/Cursor;
  move-result-object v0
  invoke-interface {v0, v3}, Landroid/database/Cursor;->getString(I)Ljava/lang/String;
  move-result-object v0
  invoke-virtual {v0}, Ljava/lang/String;->getBytes()[B
  move-result-object v0
  invoke-virtual {v4, v0}, Ljava/io/OutputStream;->write([B)V
  return-void
.end method
