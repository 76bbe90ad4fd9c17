# Linked into every app here, as classes2.dex.

.class public Lapp/test/Net;
.super Ljava/lang/Object;

.method public static post(Ljava/lang/Object;)V
  .locals 2
  const-string v0, "https://api.test.invalid/v1"
  new-instance v1, Ljava/net/URL;
  invoke-direct {v1, v0}, Ljava/net/URL;-><init>(Ljava/lang/String;)V
  invoke-virtual {v1}, Ljava/net/URL;->openConnection()Ljava/net/URLConnection;
  move-result-object v0
  invoke-virtual {v0}, Ljava/net/URLConnection;->getOutputStream()Ljava/io/OutputStream;
  move-result-object v0
  invoke-static {p0}, Ljava/lang/String;->valueOf(Ljava/lang/Object;)Ljava/lang/String;
  move-result-object v1
  invoke-virtual {v1}, Ljava/lang/String;->getBytes()[B
  move-result-object v1
  invoke-virtual {v0, v1}, Ljava/io/OutputStream;->write([B)V
  return-void
.end method

.method public static get()Ljava/lang/String;
  .locals 2
  const-string v0, "https://api.test.invalid/v1"
  new-instance v1, Ljava/net/URL;
  invoke-direct {v1, v0}, Ljava/net/URL;-><init>(Ljava/lang/String;)V
  invoke-virtual {v1}, Ljava/net/URL;->openConnection()Ljava/net/URLConnection;
  move-result-object v0
  invoke-virtual {v0}, Ljava/net/URLConnection;->getInputStream()Ljava/io/InputStream;
  move-result-object v0
  new-instance v1, Ljava/io/InputStreamReader;
  invoke-direct {v1, v0}, Ljava/io/InputStreamReader;-><init>(Ljava/io/InputStream;)V
  new-instance v0, Ljava/io/BufferedReader;
  invoke-direct {v0, v1}, Ljava/io/BufferedReader;-><init>(Ljava/io/Reader;)V
  invoke-virtual {v0}, Ljava/io/BufferedReader;->readLine()Ljava/lang/String;
  move-result-object v0
  return-object v0
.end method

.class public Lapp/test/Ui;
.super Ljava/lang/Object;

.method public static show(Ljava/lang/Object;)V
  .locals 2
  const/16 v0, 0
  invoke-static {p0}, Ljava/lang/String;->valueOf(Ljava/lang/Object;)Ljava/lang/String;
  move-result-object v1
  invoke-static {v0, v1, v0}, Landroid/widget/Toast;->makeText(Landroid/content/Context;Ljava/lang/CharSequence;I)Landroid/widget/Toast;
  move-result-object v0
  invoke-virtual {v0}, Landroid/widget/Toast;->show()V
  return-void
.end method
