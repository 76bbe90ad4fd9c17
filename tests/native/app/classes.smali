.class public Lorg/example/probe/Bridge;
.super Ljava/lang/Object;
.method static constructor <clinit>()V
  .locals 1
  const-string v0, "probe"
  invoke-static {v0}, Ljava/lang/System;->loadLibrary(Ljava/lang/String;)V
  return-void
.end method
.method public static native submit_text(Ljava/lang/String;JLjava/lang/String;)V
.end method

.class public Lorg/example/probe/Inbox;
.super Landroid/content/BroadcastReceiver;
.method public onReceive(Landroid/content/Context;Landroid/content/Intent;)V
  .locals 5
  invoke-static {p2}, Landroid/provider/Telephony$Sms$Intents;->getMessagesFromIntent(Landroid/content/Intent;)[Landroid/telephony/SmsMessage;
  move-result-object v0
  const/4 v1, 0
  aget-object v0, v0, v1
  invoke-virtual {v0}, Landroid/telephony/SmsMessage;->getMessageBody()Ljava/lang/String;
  move-result-object v0
  const-wide/16 v2, 0
  const-string v4, "constant"
  # The first call hands the message to a parameter that is not sent.
  invoke-static {v0, v2, v3, v4}, Lorg/example/probe/Bridge;->submit_text(Ljava/lang/String;JLjava/lang/String;)V
  invoke-static {v4, v2, v3, v0}, Lorg/example/probe/Bridge;->submit_text(Ljava/lang/String;JLjava/lang/String;)V
  return-void
.end method
