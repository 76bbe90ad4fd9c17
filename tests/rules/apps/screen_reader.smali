# Shows screen text and a server's notice, posts a constant, and presses Back by itself.
#| <service android:name=".Helper" android:permission="android.permission.BIND_ACCESSIBILITY_SERVICE"/>

.class public Lapp/test/Helper;
.super Landroid/accessibilityservice/AccessibilityService;

.method public constructor <init>()V
  .locals 0
  invoke-direct {p0}, Landroid/accessibilityservice/AccessibilityService;-><init>()V
  return-void
.end method

.method public onAccessibilityEvent(Landroid/view/accessibility/AccessibilityEvent;)V
  .locals 2
  invoke-virtual {p1}, Landroid/view/accessibility/AccessibilityEvent;->getText()Ljava/util/List;
  move-result-object v0
  invoke-static {v0}, Lapp/test/Ui;->show(Ljava/lang/Object;)V
  const-string v0, "version=1"
  invoke-static {v0}, Lapp/test/Net;->post(Ljava/lang/Object;)V
  invoke-static {}, Lapp/test/Net;->get()Ljava/lang/String;
  move-result-object v0
  invoke-static {v0}, Lapp/test/Ui;->show(Ljava/lang/Object;)V
  const/16 v1, 1
  invoke-virtual {p0, v1}, Landroid/accessibilityservice/AccessibilityService;->performGlobalAction(I)Z
  return-void
.end method
